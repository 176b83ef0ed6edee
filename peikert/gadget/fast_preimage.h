// Gadget preimages in machine words and vector code, which are those of the exact route. It needs rounding to
// nearest. Internal.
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
    SecretArray<double> sums;
    SecretArray<int64_t> top, v, term;
    // One for each preimage of a batch.
    std::vector<Center> centers{1};
    std::vector<IntegerVector> drawn{1}, bottoms, pulls, z;
    // Those of a batch, one after another.
    SecretArray<int64_t> differences, outers;
    IntegerVector further;
  };

  // Whether the digits are within the reach of doubles.
  static bool Serves(const PreimageWidths& widths);
  // The plan must outlive this.
  explicit FastPreimage(const PreimagePlan& plan);

  // For integers of any size, and up to batch_size() preimages.
  void DrawEach(std::span<const PreimageRequest> requests, std::span<IntegerVector> out,
                Workspace& workspace) const;
  size_t batch_size() const;

  // Whether the two halves below serve: every number then nearly always fits a word, and each polynomial goes
  // through the transform while it is in the cache. They return false for a number that does not fit.
  bool streams() const { return streams_; }
  // Writes the mN integers of p. It reads the request's first key alone.
  bool Perturb(const PreimageRequest& request, std::span<int64_t> p, Shares& shares,
               Workspace& workspace) const;
  // `x` starts with p, and has room for the extension's part.
  bool Complete(const PreimageRequest& request, const Shares& shares, std::span<int64_t> x,
                Workspace& workspace) const;

  size_t table_bytes() const { return table_bytes_; }

 private:
  void DrawBottom(const Key& key, std::span<int64_t> bottom, Shares& shares, Workspace& workspace) const;
  // R times what was loaded, into the workspace's `top`.
  bool FinishProduct(Precision precision, Workspace& workspace) const;
  // Draws the digits of the syndrome, and calls take(column, z) for each polynomial of z. `further` is
  // congruent to the extension's part.
  template <typename Take>
  void DrawDigits(const PreimageRequest& request, std::span<const int64_t> outer,
                  std::span<const int64_t> inner, std::span<const int64_t> further, Workspace& workspace,
                  const Take& take) const {
    FastDigits::State& state = workspace.digits;
    digits_.Start(Syndrome(request, outer, inner, further, workspace), state);
    const size_t k = key_.digits();
    const auto take_digit = [&](size_t digit, const double* z) {
      for (size_t row = 0; row < key_.rank(); ++row) take(row * k + digit, z + row * key_.degree());
    };
    Rng rng = request.DigitStream();
    for (size_t step = 0; step < k; ++step) {
      const FastDigits::Source source = {rng, rng.position(), sizeof(uint32_t)};
      rng.Fill({reinterpret_cast<uint8_t*>(state.leading.data()), state.size * sizeof(uint32_t)});
      const double* z = digits_.Step(step, source, state);
      if (step > 0) take_digit(k - step, z);
    }
    take_digit(0, digits_.Finish(state));
  }
  // The dN residues whose digits are wanted.
  std::span<const int64_t> Syndrome(const PreimageRequest& request, std::span<const int64_t> outer,
                                    std::span<const int64_t> inner, std::span<const int64_t> further,
                                    Workspace& workspace) const;

  // The steps of DrawEach.
  void PerturbEach(std::span<const PreimageRequest> requests, Workspace& workspace) const;
  void MultiplyEach(std::span<const IntegerVector> vectors, Workspace& workspace) const;
  void FindInner(const IntegerVector& bottom, std::span<int64_t> inner) const;

  const PreimagePlan& plan_;
  const GadgetPublicKey& key_;
  ModularRing ring_;  // its own, for the active instruction set
  Modulus modulus_;
  FastDigits digits_;
  Product trapdoor_;
  ModularProduct outer_;
  bool streams_;
  size_t table_bytes_ = 0;  // of what set-up has built
  Precision bottom_precision_ = kPlain;
  Precision digit_precision_ = kPlain;
  std::vector<Modulus::Factor> powers_;  // of b
  size_t group_size_ = 1;                // a stream sums G·p₂ in doubles, so many digits at a time
};

}  // namespace offcenter::internal
