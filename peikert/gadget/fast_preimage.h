// Gadget preimages in machine words and vector code, which are those of the exact route. It needs rounding to
// nearest. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/coset/fast_digits.h"
#include "offcenter/peikert/gadget/packed_product.h"
#include "offcenter/peikert/gadget/plan.h"

#include "offcenter/ring/modular_product.h"
#include "offcenter/ring/residues.h"

namespace offcenter::internal {

class FastPreimage {
 public:
  // What the perturbation p adds to the image. Both are in residue form.
  struct Shares {
    SecretArray<int64_t> outer;  // Ā·(p₁ - R·p₂)
    SecretArray<int64_t> inner;  // G·p₂
  };

  struct Workspace {
    explicit Workspace(const GadgetKey& key);

    Shares shares;
    Product::Workspace trapdoor;
    PackedProduct::Workspace packed;
    ModularProduct::Workspace modular;
    FastDigits::State digits;
    SecretArray<double> sums;
    SecretArray<int64_t> v, term;
    TopSampler::Workspace top;
    // For the dropped digits: G_L·z_L, as it is summed and in words, and the parts of H times that.
    SecretArray<Int128> low_sums;
    IntegerVector low;
    std::vector<IntegerVector> tag_parts;
    // One for each preimage of a batch.
    std::vector<IntegerVector> drawn{1}, pulls{1}, shifts{1}, bottoms, z;
    // Those of a batch, one after another.
    SecretArray<uint64_t> differences;
    SecretArray<int64_t> outers;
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
  // Writes the mN integers of p. It reads the request's first key alone, and its tag under dropped digits.
  bool Perturb(const PreimageRequest& request, std::span<int64_t> p, Shares& shares,
               Workspace& workspace) const;
  // `x` starts with p, and has room for the extension's part.
  bool Complete(const PreimageRequest& request, const Shares& shares, std::span<int64_t> x,
                Workspace& workspace) const;

  size_t table_bytes() const { return table_bytes_; }

 private:
  // A stream sums G·p₂ in doubles, as many digits at a time as they hold.
  struct Column {
    size_t row;
    size_t modulus;
    double weight;                         // 1 starts a sum
    std::optional<Modulus::Factor> power;  // of the sum's first digit, if this ends it
  };

  void ListColumns();
  // The columns as DrawDigits gives them.
  std::vector<size_t> DigitOrder() const;
  void DrawBottom(const Key& key, std::span<int64_t> bottom, Shares& shares, Workspace& workspace) const;
  // R times what was loaded, into the workspace's first pull. Empty if it does not fit.
  std::span<int64_t> FinishProduct(Precision precision, Workspace& workspace) const;
  // Draws the digits of the syndrome v, and calls take(column, z) for each polynomial of z that has a column.
  // For dropped digits, `shift` gets H·G_L·z_L.
  template <typename Take>
  void DrawDigits(const PreimageRequest& request, std::span<const int64_t> v, IntegerVector& shift,
                  Workspace& workspace, const Take& take) const {
    const Gadget& gadget = key_.gadget();
    FastDigits::State& state = workspace.digits;
    Rng rng = request.DigitStream();
    for (size_t index = 0; index < digits_.size(); ++index) {
      const Gadget::Block& block = gadget.blocks()[index];
      const auto take_digit = [&](size_t digit, const double* z) {
        if (digit < gadget.drop()) return AddLow(digit, z, workspace);
        for (size_t row = 0; row < key_.rank(); ++row)
          take(gadget.Column(key_.rank(), row, block.first + digit), z + row * key_.degree());
      };
      digits_[index].Start(PieceOf(v, index, gadget.moduli()), state);
      for (size_t step = 0; step < block.digits; ++step) {
        const FastDigits::Source source = {rng, rng.position(), sizeof(uint32_t)};
        rng.Fill({reinterpret_cast<uint8_t*>(state.leading.data()), state.size * sizeof(uint32_t)});
        const double* z = digits_[index].Step(step, source, state);
        if (step > 0) take_digit(block.digits - step, z);
      }
      take_digit(0, digits_[index].Finish(state));
    }
    if (gadget.drop() > 0) FinishLow(*request.variant, shift, workspace);
  }
  // The dropped digits come from the highest down.
  void AddLow(size_t digit, const double* z, Workspace& workspace) const;
  void FinishLow(const GadgetVariant& variant, IntegerVector& shift, Workspace& workspace) const;
  // The residues whose digits are wanted. `further` is the extension's part.
  std::span<const int64_t> Syndrome(const PreimageRequest& request, std::span<const int64_t> outer,
                                    std::span<const int64_t> inner, Words further,
                                    Workspace& workspace) const;

  // The steps of DrawEach.
  void PerturbEach(std::span<const PreimageRequest> requests, Workspace& workspace) const;
  void MultiplyEach(std::span<const IntegerVector> vectors, Workspace& workspace) const;

  const PreimagePlan& plan_;
  const GadgetKey& key_;
  ModularRing ring_;                // its own, for the active instruction set
  std::vector<FastDigits> digits_;  // for each modulus
  Product trapdoor_;
  std::optional<PackedProduct> packed_;  // for a stream's digits, if they are short enough
  ModularProduct outer_;
  bool streams_;
  size_t table_bytes_ = 0;  // of what set-up has built
  Precision bottom_precision_ = kPlain;
  Precision digit_precision_ = kPlain;
  std::vector<Column> columns_;
};

}  // namespace offcenter::internal
