// A gadget preimage in machine words and vector code. Each half either gives what the exact route would, or
// says that it cannot. It needs rounding to nearest. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/coset/fast_digits.h"
#include "offcenter/peikert/gadget/plan.h"

#include "offcenter/ring/modular_product.h"

namespace offcenter::internal {

class FastPreimage {
 public:
  // What the perturbation p adds to the image. Both are dN residues.
  struct Shares {
    SecretArray<int64_t> outer;  // Ā·(p₁ - R·p₂)
    SecretArray<int64_t> inner;  // G·p₂
  };

  struct Workspace {
    explicit Workspace(const GadgetPublicKey& key);

    Shares shares;
    Product::Workspace trapdoor;
    ModularProduct::Workspace modular;
    FastDigits::State digits;
    Center center;
    IntegerVector drawn;
    SecretArray<double> sums;
    SecretArray<int64_t> top, v, term;
  };

  // Whether the widths keep every number within a word.
  static bool Serves(const PreimageWidths& widths);
  // The plan must outlive this.
  explicit FastPreimage(const PreimagePlan& plan);

  // Writes the mN integers of p.
  bool Perturb(const Key& key, std::span<int64_t> p, Shares& shares, Workspace& workspace) const;
  // `x` starts with p, and has room for the extension's part.
  bool Complete(const PreimageRequest& request, const Shares& shares, std::span<int64_t> x,
                Workspace& workspace) const;

  size_t table_bytes() const { return trapdoor_.table_bytes(); }

 private:
  void DrawBottom(const Key& key, std::span<int64_t> bottom, Shares& shares, Workspace& workspace) const;
  // R times what was loaded, into the workspace's `top`.
  bool FinishProduct(Precision precision, Workspace& workspace) const;
  // The dN residues whose digits are wanted.
  std::span<const int64_t> Syndrome(const PreimageRequest& request, const Shares& shares,
                                    std::span<int64_t> further, Workspace& workspace) const;

  const PreimagePlan& plan_;
  const GadgetPublicKey& key_;
  ModularRing ring_;  // its own, for the active instruction set
  Modulus modulus_;
  FastDigits digits_;
  Product trapdoor_;
  ModularProduct outer_;
  Precision bottom_precision_;
  Precision digit_precision_;
  // G·p₂ is summed in doubles, so many digits at a time. Each group has a power of b.
  size_t group_size_ = 1;
  std::vector<Modulus::Factor> group_powers_;
};

}  // namespace offcenter::internal
