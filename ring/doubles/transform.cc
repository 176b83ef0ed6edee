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
class DoubleTransform : public std::conditional_t<kLimbs == 1, PlainTransform, FastTransform> {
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
    FactorBounds bounds = MeasureFactor(layout_, kLimbs, blocks.data(), BoundsOf(slots).error * scale);
    bounds.error_norm = bounds.error;
    return {std::move(blocks), bounds};
  }

  const FastFactor& one() const override { return one_; }

  void Forward(const Coefficients& in, FastVector& out) const override {
    double* blocks = BlocksFor(out, size());
    Bounds& bounds = out.bounds.emplace<Bounds>(BoundsOf(in));
    if (!(bounds.high < kInfinity)) return;
    kernels_.forward(in, Piece(blocks, bounds));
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
    const double magic = Magic(out.bounds.emplace<Bounds>(BoundsOf(terms)).quantum());
    SomeTerms some;
    for (size_t first = 0; first < terms.size(); first += some.size())
      kernels_.multiply(TakeSome(terms.subspan(first), some), first > 0, n_, magic, blocks);
  }

  void Inverse(FastVector& vector) const override {
    StartInverse({}, nullptr, vector);
    if (vector.lacks_root) FinishInverse(vector);
  }

  void InverseOfSum(std::span<const FastTerm> terms, FastVector* kept, FastVector& out) const override {
    if (kLimbs == 1) kept = nullptr;
    SomeTerms some;
    if (terms.empty()) std::fill_n(BlocksFor(out, size()), size(), 0);
    if (terms.empty() || terms.size() > some.size()) {
      Combine(terms, out);
      if (kept != nullptr) *kept = out;
      return StartInverse({}, nullptr, out);
    }
    BlocksFor(out, size());
    out.bounds = BoundsOf(terms);
    if (kept != nullptr) kept->bounds = out.bounds;
    StartInverse(TakeSome(terms, some), kept == nullptr ? nullptr : BlocksFor(*kept, size()), out);
  }

  Extent ExtentOf(const FastVector& coefficients) const override {
    const Bounds& bounds = BoundsOf(coefficients);
    const double radius = bounds.Radius();
    return {radius < kInfinity ? radius : kInfinity, bounds.size() < 0x1.8p62 ? size_t{1} : size_t{2}};
  }

  void Split(const FastVector& coefficients, MutableWords whole, double* rest) const override {
    const int shift = std::ilogb(std::max(BoundsOf(coefficients).quantum(), 1.0));
    kernels_.split(Piece(coefficients), coefficients.lacks_root, shift, whole, rest);
  }

 protected:
  using SomeTerms = std::array<BlockTerm, DoubleKernels::kMaxTerms>;

  static std::span<const BlockTerm> TakeSome(std::span<const FastTerm> terms, SomeTerms& some) {
    const size_t count = std::min(some.size(), terms.size());
    for (size_t t = 0; t < count; ++t) {
      const auto& [vector, factor] = terms[t];
      some[t] = {vector->blocks.data(), factor->blocks.data(),
                 std::holds_alternative<PlainBounds>(vector->bounds),
                 std::get<FactorBounds>(factor->bounds).is_real};
    }
    return {some.data(), count};
  }

  // Plain doubles have no quantum.
  Workpiece Piece(double* blocks, const Bounds& bounds) const {
    return {layout_, twiddles_.view(), blocks, kLimbs == 1 ? 0 : Magic(bounds.quantum())};
  }
  // For a kernel that only reads it, unless the vector may be written.
  Workpiece Piece(const FastVector& vector) const {
    return Piece(const_cast<double*>(vector.blocks.data()), BoundsOf(vector));
  }

  void StartInverse(std::span<const BlockTerm> terms, double* kept, FastVector& vector) const {
    kernels_.start_inverse(terms, kept, Piece(vector));
    vector.lacks_root = true;
    auto& bounds = std::get<Bounds>(vector.bounds);
    bounds.AddLevels(n_);
    if constexpr (kLimbs == 2) {
      if (!bounds.NeedsCarry()) return;
      FinishInverse(vector);
      kernels_.carry(vector.blocks.data(), n_, Magic(bounds.quantum()));
      bounds.Carry(n_);
    }
  }

  void FinishInverse(FastVector& vector) const {
    kernels_.finish_inverse(Piece(vector));
    vector.lacks_root = false;
  }

  Bounds BoundsOf(const Coefficients& in) const {
    const bool is_held = in.high != nullptr || (in.is_narrow && in.fraction_bits == 0 && in.is_exact);
    return Bounds::OfCoefficients(is_held && in.norm < 0x1p400L ? static_cast<double>(in.norm) : kInfinity,
                                  n_);
  }
  Bounds BoundsOf(std::span<const FastTerm> terms) const {
    double sum_size = 0;
    for (const auto& [vector, factor] : terms)
      sum_size += OperandBounds(*vector).SizeOfTerm(BoundsOf(*factor));
    Bounds bounds = Bounds::Sum(sum_size);
    for (const auto& [vector, factor] : terms) bounds.AddTerm(OperandBounds(*vector), BoundsOf(*factor), n_);
    return bounds;
  }
  static Bounds OperandBounds(const FastVector& vector) {
    const auto* plain = std::get_if<PlainBounds>(&vector.bounds);
    if (kLimbs == 1 || plain == nullptr) return BoundsOf(vector);
    Bounds bounds = Bounds::OfSlots(plain->high);
    bounds.error = plain->error;
    return bounds;
  }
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

class Plain final : public DoubleTransform<1> {
 public:
  using DoubleTransform::DoubleTransform;

  void ShareOut(const Coefficients& in, std::span<const FastShare> shares,
                FastVector& scratch) const override {
    PlainBounds slots = BoundsOf(in);
    slots.AddLevels(n_);
    for (const auto& [factor, sum, is_first] : shares) {
      BlocksFor(*sum, size());
      if (is_first) sum->bounds = PlainBounds::Sum(0);
      std::get<PlainBounds>(sum->bounds).AddTerm(slots, BoundsOf(*factor), n_);
    }
    if (slots.high < kInfinity) kernels_.share_out(in, shares, Piece(BlocksFor(scratch, size()), slots));
  }

  void Unfold(const FastVector& coefficients, double* out) const override {
    kernels_.unfold(Piece(coefficients), coefficients.lacks_root, out);
  }

  void Append(const FastVector& coefficients, int bits, uint64_t* words) const override {
    kernels_.append(Piece(coefficients), coefficients.lacks_root, bits, words);
  }

  void Separate(const FastVector& coefficients, int bits, uint64_t* words) const override {
    kernels_.separate(Piece(coefficients), coefficients.lacks_root, bits, words);
  }

  // The split gave some y' in place of y. A coefficient's own rounding there is u·(1/2 + its low part), and
  // the radius has one such half and the norm of the low parts, so |y' - y| ≤ radius + u·√N/2. The slots of z
  // are n·sum, plus those of z - y', plus those of y' - y, and a transform multiplies a norm by √n. Scaling
  // by n is exact, and adding to the low parts rounds once.
  void MoveSlots(const RoundingSteps& steps, double radius, FastVector& sum,
                 FastVector& scratch) const override {
    auto& bounds = std::get<PairedBounds>(sum.bounds);
    const double squares =
        kernels_.move_slots(steps, sum.blocks.data(), Piece(BlocksFor(scratch, size()), {}));
    PlainBounds moved = PlainBounds::OfCoefficients(NormOfSquares(squares), n_);
    moved.AddLevels(n_);

    const auto n = static_cast<double>(n_);
    const double low = (n * bounds.low + moved.high) * kBoundSlack;
    const double split_error = std::sqrt(n) * (radius + kUnitRoundoff * std::sqrt(n));
    bounds = {.step = n * bounds.step,
              .high = n * bounds.high,
              .low = low,
              .error = (n * bounds.error + moved.error + split_error + kUnitRoundoff * low) * kBoundSlack,
              .one_norm = n * bounds.one_norm};
  }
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
  return std::make_unique<Plain>(
      layout, WithoutLowParts<std::vector<double>>(paired_octant.data(), layout.octant_size(), 1));
}

FastFactor HighParts(const SlotLayout& layout, const FastFactor& paired) {
  if (paired.blocks.empty()) return {};
  FactorBounds bounds = std::get<FactorBounds>(paired.bounds);
  bounds.error_norm =
      (std::sqrt(static_cast<double>(layout.n())) * bounds.error + kUnitRoundoff * bounds.norm) * kBoundSlack;
  bounds.error = (bounds.error + kUnitRoundoff * bounds.largest) * kBoundSlack;
  return {WithoutLowParts<SecretArray<double>>(paired.blocks.data(), layout.n(), layout.lanes()), bounds};
}

FactorBounds MeasureFactor(const SlotLayout& layout, size_t limbs, const double* blocks, double error) {
  double sum_of_squares = 0;
  double largest_square = 0;
  bool is_real = true;
  for (size_t place = 0; place < layout.n(); ++place) {
    const double* parts = blocks + layout.Offset(place, limbs);
    // The floor stands in for squares that underflow.
    const double square = parts[0] * parts[0] + parts[layout.lanes()] * parts[layout.lanes()] + 0x1p-1000;
    sum_of_squares += square;
    largest_square = std::max(largest_square, square);
    // A low part is at most u times its high part.
    is_real &= parts[layout.lanes()] == 0;
  }
  return {std::sqrt(largest_square) * kBoundSlack, std::sqrt(sum_of_squares) * kBoundSlack, error, is_real};
}

}  // namespace offcenter::internal
