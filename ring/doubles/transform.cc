#include "offcenter/ring/doubles/transform.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "offcenter/ring/doubles/kernels.h"
#include "offcenter/sampler/core/double_pair.h"

namespace offcenter::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr long kPrecision = 160;
// Of a root of unity in two doubles.
constexpr double kRootError = 0x1p-104;

double Magic(double quantum) { return 0x1.8p52 * quantum; }

// Writes the four doubles of `value`, `stride` apart, and returns a bound on their error.
double SplitComplex(acb_srcptr value, double* parts, size_t stride) {
  return SplitBall(acb_realref(value), parts[0], parts[2 * stride]) +
         SplitBall(acb_imagref(value), parts[stride], parts[3 * stride]);
}

FastFactor PairedFactor(const SlotLayout& layout, const Slots& slots, const Ball& scale) {
  SecretArray<double> blocks(4 * layout.n());
  Ball inverse_scale = scale;
  arb_mul_2exp_si(inverse_scale, inverse_scale, -std::countr_zero(layout.n()));
  Slots scaled(1);
  double error = 0;
  for (size_t place = 0; place < layout.n(); ++place) {
    acb_mul_arb(scaled[0], slots[layout.slot_at()[place]], inverse_scale, kPrecision);
    error = std::max(error, SplitComplex(scaled[0], &blocks[layout.Offset(place, 2)], layout.lanes()));
  }
  const FactorBounds bounds = MeasureFactor(layout, 2, blocks.data(), error * kBoundSlack);
  return {std::move(blocks), bounds};
}

// Drops the low parts of `count` numbers that lie in blocks of `lanes`.
template <typename Array>
Array WithoutLowParts(const double* pairs, size_t count, size_t lanes) {
  Array high(2 * count);
  for (size_t i = 0; i < 2 * count; i += 2 * lanes) std::copy_n(pairs + 2 * i, 2 * lanes, &high[i]);
  return high;
}

template <size_t kLimbs>
class DoubleTransform final : public FastTransform {
  using Bounds = std::conditional_t<kLimbs == 1, PlainBounds, PairedBounds>;

 public:
  DoubleTransform(const SlotLayout& layout, std::span<const double> octant)
      : layout_(layout),
        n_(layout.n()),
        kernels_(ChooseDoubleKernels(layout, kLimbs)),
        twiddles_(layout.Arrange(octant, kLimbs)) {
    one_.blocks.resize(size());
    for (size_t place = 0; place < n_; ++place) one_.blocks[layout.Offset(place, kLimbs)] = 1;
    one_.bounds = MeasureFactor(layout, kLimbs, one_.blocks.data(), 0);
  }

  size_t table_bytes() const override { return twiddles_.bytes() + size() * sizeof(double); }

  FastFactor MakeFactor(const Slots& slots, const Ball& scale, const Ball& /*size*/) const override {
    if (slots.empty()) return {};
    if (kLimbs == 1) return HighParts(layout_, PairedFactor(layout_, slots, scale));
    return PairedFactor(layout_, slots, scale);
  }

  FastFactor MakeFactor(const FastVector& slots) const override {
    const double scale = 1 / static_cast<double>(n_);
    SecretArray<double> blocks(size());
    for (size_t i = 0; i < size(); ++i) blocks[i] = slots.blocks[i] * scale;
    // Knuth's exact sum makes each low part the remainder of its high part, as a product needs.
    const size_t parts = 2 * layout_.lanes();
    for (size_t first = 0; kLimbs == 2 && first < size(); first += 2 * parts) {
      for (double* high = &blocks[first]; high < &blocks[first] + parts; ++high) {
        const DoublePair sum = ExactSum(*high, high[parts]);
        *high = sum.high;
        high[parts] = sum.low;
      }
    }
    const FactorBounds bounds = MeasureFactor(layout_, kLimbs, blocks.data(), BoundsOf(slots).error * scale);
    return {std::move(blocks), bounds};
  }

  const FastFactor& one() const override { return one_; }

  void Forward(const Coefficients& in, FastVector& out) const override {
    double* blocks = BlocksFor(out, size());
    const bool is_held = in.high != nullptr || (in.is_narrow && in.fraction_bits == 0 && in.is_exact);
    const double norm = is_held && in.norm < 0x1p400L ? static_cast<double>(in.norm) : kInfinity;
    Bounds& bounds = out.bounds.emplace<Bounds>(Bounds::OfCoefficients(norm, n_));
    if (norm == kInfinity) return;
    const double magic = Magic(bounds.quantum());
    if (in.high != nullptr) {
      kernels_.load(in.high, in.low, layout_.degree(), magic, blocks);
    } else {
      kernels_.load_words(in.words.data, layout_.degree(), magic, blocks);
    }
    kernels_.forward(blocks, n_, twiddles_.view(), magic);
    bounds.AddLevels(n_);
  }

  void LoadSlots(Words parts, FastVector& out) const override {
    double* blocks = BlocksFor(out, size());
    const double squares =
        parts.width == 1 ? kernels_.load_slots(parts.data, layout_.slot_at().data(), layout_.degree(), blocks)
                         : kInfinity;
    out.bounds = Bounds::OfSlots(std::sqrt(squares) * kBoundSlack);
  }

  void Combine(std::span<const FastTerm> terms, FastVector& out) const override {
    double* blocks = BlocksFor(out, size());
    double sum_size = 0;
    for (const auto& [vector, factor] : terms) sum_size += BoundsOf(*vector).SizeOfTerm(BoundsOf(*factor));
    Bounds& bounds = out.bounds.emplace<Bounds>(Bounds::Sum(sum_size));
    const double magic = Magic(bounds.quantum());
    std::array<BlockTerm, DoubleKernels::kMaxTerms> some;
    for (size_t first = 0; first < terms.size(); first += some.size()) {
      const size_t count = std::min(some.size(), terms.size() - first);
      for (size_t t = 0; t < count; ++t) {
        const auto [vector, factor] = terms[first + t];
        some[t] = {vector->blocks.data(), factor->blocks.data()};
        bounds.AddTerm(BoundsOf(*vector), BoundsOf(*factor), n_);
      }
      kernels_.multiply({some.data(), count}, first > 0, n_, magic, blocks);
    }
  }

  void Accumulate(const FastTerm& term, FastVector& sum) const override {
    if (kLimbs > 1) return FastTransform::Accumulate(term, sum);
    std::get<Bounds>(sum.bounds).AddTerm(BoundsOf(*term.vector), BoundsOf(*term.factor), n_);
    kernels_.multiply({{{term.vector->blocks.data(), term.factor->blocks.data()}}}, true, n_, 0,
                      sum.blocks.data());
  }

  void Inverse(FastVector& vector) const override { InverseOf(vector, vector); }

  void InverseOf(const FastVector& slots, FastVector& out) const override {
    Bounds bounds = BoundsOf(slots);
    kernels_.inverse(slots.blocks.data(), BlocksFor(out, size()), n_, twiddles_.view(),
                     Magic(bounds.quantum()));
    bounds.AddLevels(n_);
    if constexpr (kLimbs == 2) {
      if (bounds.NeedsCarry()) {
        kernels_.carry(out.blocks.data(), n_, Magic(bounds.quantum()));
        bounds.Carry(n_);
      }
    }
    out.bounds = bounds;
  }

  Extent ExtentOf(const FastVector& coefficients) const override {
    const Bounds& bounds = BoundsOf(coefficients);
    const double radius = bounds.Radius();
    return {radius < kInfinity ? radius : kInfinity, bounds.size() < 0x1.8p62 ? size_t{1} : size_t{2}};
  }

  void Split(const FastVector& coefficients, MutableWords whole, double* rest) const override {
    const double quantum = std::max(BoundsOf(coefficients).quantum(), 1.0);
    kernels_.split(coefficients.blocks.data(), layout_.degree(), Magic(quantum), std::ilogb(quantum), whole,
                   rest);
  }

 private:
  static const Bounds& BoundsOf(const FastVector& vector) { return std::get<Bounds>(vector.bounds); }
  const FactorBounds& BoundsOf(const FastFactor& factor) const {
    if (factor.blocks.size() != size()) throw Error("a factor of another precision reached a transform");
    return std::get<FactorBounds>(factor.bounds);
  }
  size_t size() const { return 2 * kLimbs * n_; }

  const SlotLayout& layout_;
  size_t n_;
  DoubleKernels kernels_;
  TwiddleTable twiddles_;
  FastFactor one_;
};

}  // namespace

double SplitBall(arb_srcptr value, double& high, double& low) {
  Ball rest(value);
  Ball piece;
  for (double* part : {&high, &low}) {
    *part = rest.Nearest();
    if (!(std::abs(*part) < 0x1p400)) return kInfinity;
    arb_set_d(piece, *part);
    arb_sub(rest, rest, piece, kPrecision);
  }
  arb_get_mag(arb_radref(piece), rest);
  return mag_get_d(arb_radref(piece));
}

std::vector<double> PairedOctant(const SlotLayout& layout) {
  std::vector<double> octant(4 * layout.octant_size());
  const Slots roots = UnitRoots(2 * layout.n(), layout.octant_size(), kPrecision);
  for (size_t m = 0; m < roots.size(); ++m) {
    if (!(SplitComplex(roots[m], &octant[4 * m], 1) <= kRootError))
      throw PrecisionExhausted("a root of unity is not accurate to 104 bits");
  }
  return octant;
}

std::unique_ptr<FastTransform> MakeDoubleTransform(const SlotLayout& layout, size_t limbs,
                                                   std::span<const double> paired_octant) {
  if (limbs == 2) return std::make_unique<DoubleTransform<2>>(layout, paired_octant);
  return std::make_unique<DoubleTransform<1>>(
      layout, WithoutLowParts<std::vector<double>>(paired_octant.data(), layout.octant_size(), 1));
}

FastFactor HighParts(const SlotLayout& layout, const FastFactor& paired) {
  if (paired.blocks.empty()) return {};
  FactorBounds bounds = std::get<FactorBounds>(paired.bounds);
  bounds.error = (bounds.error + kUnitRoundoff * bounds.largest) * kBoundSlack;
  return {WithoutLowParts<SecretArray<double>>(paired.blocks.data(), layout.n(), layout.lanes()), bounds};
}

FactorBounds MeasureFactor(const SlotLayout& layout, size_t limbs, const double* blocks, double error) {
  double sum_of_squares = 0;
  double largest_square = 0;
  for (size_t place = 0; place < layout.n(); ++place) {
    const double* parts = blocks + layout.Offset(place, limbs);
    // The floor stands in for squares that underflow.
    const double square = parts[0] * parts[0] + parts[layout.lanes()] * parts[layout.lanes()] + 0x1p-1000;
    sum_of_squares += square;
    largest_square = std::max(largest_square, square);
  }
  return {std::sqrt(largest_square) * kBoundSlack, std::sqrt(sum_of_squares) * kBoundSlack, error};
}

}  // namespace offcenter::internal
