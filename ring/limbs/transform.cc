#include "offcenter/ring/limbs/transform.h"

#include <bit>
#include <climits>
#include <cmath>
#include <limits>

#include "offcenter/ring/limbs/constants.h"
#include "offcenter/ring/limbs/kernels.h"

namespace offcenter::internal {
namespace {

class LimbTransform final : public FastTransform {
 public:
  LimbTransform(const SlotLayout& layout, Precision precision)
      : layout_(layout),
        n_(layout.n()),
        precision_(precision),
        kernels_(ChooseLimbKernels(layout, precision)),
        twiddles_(layout.Arrange(LimbOctant(layout, precision), precision.limbs)) {
    one_.blocks.resize(size());
    const double radix = std::ldexp(1.0, static_cast<int>(precision.digit_bits()));
    for (size_t place = 0; place < n_; ++place) one_.blocks[layout.Offset(place, precision.limbs)] = radix;
    one_.bounds = MeasureLimbFactor(layout, precision, one_.blocks.data(), 0, 0);
  }

  size_t table_bytes() const override { return twiddles_.bytes() + size() * sizeof(double); }

  FastFactor MakeFactor(const Slots& slots, const Ball& scale, const Ball& largest) const override {
    return slots.empty() ? FastFactor() : LimbFactor(layout_, precision_, slots, scale, largest);
  }

  FastFactor MakeFactor(const FastVector& slots) const override {
    const LimbBounds& bounds = BoundsOf(slots);
    const double* blocks = slots.blocks.data();
    return {SecretArray<double>(blocks, blocks + size()),
            MeasureLimbFactor(layout_, precision_, blocks, bounds.exponent - std::countr_zero(n_),
                              bounds.error / static_cast<long double>(n_))};
  }

  const FastFactor& one() const override { return one_; }

  void Forward(const Coefficients& in, FastVector& out) const override {
    if (in.words.data == nullptr) throw Error("a transform in limbs was given no words");
    const long double radius = in.is_exact ? 0 : std::ldexp(1.0L, static_cast<int>(-in.fraction_bits));
    LimbBounds& bounds =
        out.bounds.emplace<LimbBounds>(LimbBounds::OfCoefficients(precision_, in.norm, radius, n_));
    double* blocks = BlocksFor(out, size());
    kernels_.load(in.words, nullptr, layout_.degree(), LastBit(bounds) + in.fraction_bits, precision_,
                  blocks);
    kernels_.forward(blocks, n_, twiddles_.view(), precision_);
    bounds.AddLevels(n_);
  }

  void LoadSlots(Words parts, FastVector& out) const override {
    const size_t degree = layout_.degree();
    const LimbBounds& bounds =
        out.bounds.emplace<LimbBounds>(LimbBounds::OfSlots(precision_, NormBound(parts, degree), n_));
    kernels_.load(parts, layout_.slot_at().data(), degree, LastBit(bounds), precision_,
                  BlocksFor(out, size()));
  }

  void Combine(std::span<const FastTerm> terms, FastVector& out) const override {
    long double sum_size = 0;
    long exponent = LONG_MIN;
    for (const auto& [vector, factor] : terms) {
      sum_size += BoundsOf(*vector).SizeOfTerm(BoundsOf(*factor));
      exponent = std::max(exponent, BoundsOf(*vector).ExponentOfTerm(BoundsOf(*factor)));
    }
    LimbBounds& bounds = out.bounds.emplace<LimbBounds>(LimbBounds::Sum(precision_, sum_size, exponent));
    double* blocks = BlocksFor(out, size());
    bool adds = false;
    for (const auto& [vector, factor] : terms) {
      const long shift = bounds.exponent - BoundsOf(*vector).ExponentOfTerm(BoundsOf(*factor));
      kernels_.multiply(vector->blocks.data(), factor == &one_ ? nullptr : factor->blocks.data(), n_, shift,
                        std::exchange(adds, true), precision_, blocks);
      bounds.AddTerm(BoundsOf(*vector), BoundsOf(*factor), n_);
    }
  }

  void Inverse(FastVector& vector) const override {
    LimbBounds bounds = BoundsOf(vector);
    kernels_.inverse(vector.blocks.data(), n_, twiddles_.view(), precision_);
    bounds.AddLevels(n_);
    vector.bounds = bounds;
  }

  Extent ExtentOf(const FastVector& coefficients) const override {
    const LimbBounds& bounds = BoundsOf(coefficients);
    const long double radius = bounds.Radius();
    if (!(radius < 1)) return {radius >= 1 ? radius : std::numeric_limits<long double>::infinity(), 0};
    return {radius,
            WidthFor(std::min(bounds.norm, std::ldexp(0.5L, static_cast<int>(bounds.exponent))) + 0x1p33L)};
  }

  // Each sum's error is at least one ulp, so a radius below 1 leaves bits after the point.
  void Split(const FastVector& coefficients, MutableWords whole, double* rest) const override {
    kernels_.split(coefficients.blocks.data(), layout_.degree(), -LastBit(BoundsOf(coefficients)), precision_,
                   whole, rest);
  }

 private:
  const LimbBounds& BoundsOf(const FastVector& vector) const {
    const auto& bounds = std::get<LimbBounds>(vector.bounds);
    if (bounds.precision != precision_) throw Error("a vector of another precision reached a transform");
    return bounds;
  }
  const LimbFactorBounds& BoundsOf(const FastFactor& factor) const {
    if (factor.blocks.size() != size()) throw Error("a factor of another precision reached a transform");
    return std::get<LimbFactorBounds>(factor.bounds);
  }
  long LastBit(const LimbBounds& bounds) const { return bounds.exponent - precision_.total_bits(); }
  size_t size() const { return 2 * precision_.limbs * n_; }

  const SlotLayout& layout_;
  size_t n_;
  Precision precision_;
  LimbKernels kernels_;
  TwiddleTable twiddles_;
  FastFactor one_;
};

}  // namespace

std::unique_ptr<FastTransform> MakeLimbTransform(const SlotLayout& layout, Precision precision) {
  return std::make_unique<LimbTransform>(layout, precision);
}

}  // namespace offcenter::internal
