// The passes over plain and paired doubles that have no butterflies. Compiled once for each target.
#if defined(OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#undef OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#else
#define OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#endif

#include <algorithm>
#include <limits>

#include "offcenter/ring/doubles/ends-inl.h"
#include "offcenter/sampler/core/plain_loads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L, size_t kLimbs>
struct Elementwise : Ends<L, kLimbs> {
  using Number = DoubleNumber<L, kLimbs>;
  using Tag = typename Number::Tag;
  using WordTag = hn::RebindToUnsigned<Tag>;
  using V = typename Number::V;
  using Ends<L, kLimbs>::At;
  using Ends<L, kLimbs>::IsReal;
  using typename Ends<L, kLimbs>::Squares;

  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  static HWY_INLINE size_t CountOf(size_t degree) { return (degree + 1) / 2; }

  // value(i) gives the numbers from i on. A sum waits for its last term, so there are several. With L lanes
  // there are at least 2L vectors.
  template <typename Value>
  static HWY_INLINE double SumOfSquares(size_t degree, const Value& value) {
    constexpr size_t kSums = L == 1 ? 1 : 4;
    V sums[kSums];
    for (V& sum : sums) sum = hn::Zero(Tag());
    for (size_t i = 0; i < degree; i += kSums * L) {
      HWY_UNROLL(4)
      for (size_t k = 0; k < kSums; ++k) {
        const V x = value(i + k * L);
        sums[k] = hn::MulAdd(x, x, sums[k]);
      }
    }
    for (size_t k = 1; k < kSums; ++k) sums[0] = sums[0] + sums[k];
    return hn::GetLane(hn::SumOfLanes(Tag(), sums[0]));
  }

  static double Measure(const double* values, size_t degree) {
    return SumOfSquares(degree, [=](size_t i) HWY_ATTR { return At(values + i); });
  }

  // word(i) gives the words from i on.
  template <typename Word>
  static HWY_INLINE double NarrowSquares(size_t degree, const Word& word) {
    auto any = hn::Zero(WordTag());
    const double squares = SumOfSquares(degree, [&](size_t i) HWY_ATTR {
      const auto words = word(i);
      any = any | (words + hn::Set(WordTag(), uint64_t{1} << 51));
      return NarrowToDoubles(Tag(), words);
    });
    return hn::AllTrue(WordTag(), hn::ShiftRight<52>(any) == hn::Zero(WordTag())) ? squares : kInfinity;
  }

  static double MeasureWords(const uint64_t* words, size_t degree) {
    return NarrowSquares(degree, [=](size_t i) HWY_ATTR { return hn::LoadU(WordTag(), words + i); });
  }

  static double AddAndMeasure(const int64_t* steps, uint64_t* words, size_t degree) {
    return NarrowSquares(degree, [=](size_t i) HWY_ATTR {
      const auto sum = hn::LoadU(WordTag(), words + i) +
                       hn::LoadU(WordTag(), reinterpret_cast<const uint64_t*>(steps + i));
      hn::StoreU(sum, WordTag(), words + i);
      return sum;
    });
  }

  static void Subtract(const double* integers, size_t degree, uint64_t* out) {
    for (size_t i = 0; i < degree; i += L)
      hn::StoreU(hn::LoadU(WordTag(), out + i) - NarrowToWords(Tag(), At(integers + i)), WordTag(), out + i);
  }

  static void Carry(double* paired, size_t n, double magic_value) {
    using Paired = DoubleNumber<L, 2>;
    const V magic = hn::Set(Tag(), magic_value);
    for (size_t i = 0; i < 4 * n; i += Paired::kBlock)
      Paired::Load(paired + i).Carried(magic).Store(paired + i);
  }

  static double LoadSlots(const uint64_t* parts, const uint32_t* slot_at, size_t degree, double* blocks) {
    const hn::RebindToSigned<Tag> signed_tag;
    const auto* integers = reinterpret_cast<const int64_t*>(parts);
    const V zero = hn::Zero(Tag());
    Squares squares;
    const auto bias = hn::Set(WordTag(), uint64_t{1} << 53);
    auto any = hn::Zero(WordTag());
    // A block's slots lie at the same distances from its first.
    size_t apart[L];
    for (size_t lane = 0; lane < L; ++lane) apart[lane] = 2 * size_t{slot_at[lane]};
    // The same block of each quarter reads the same lines of the cache.
    const size_t count = CountOf(degree);
    const size_t quarter = std::max(count / 4, L);
    for (size_t step = 0, i = 0; step < count;
         step += L, i += i + quarter < count ? quarter : L + quarter - count) {
      auto real = hn::Zero(signed_tag);
      auto imaginary = real;
      if (IsReal(degree)) {
        real = hn::Set(signed_tag, integers[0]);
      } else {
        const int64_t* first = integers + 2 * size_t{slot_at[i]};
        const auto pair = [&](size_t lane) HWY_ATTR { return first + apart[lane]; };
        AssemblePairs(signed_tag, pair, real, imaginary);
      }
      const Number number = {hn::ConvertTo(Tag(), real), hn::ConvertTo(Tag(), imaginary), zero, zero};
      number.Store(blocks + 2 * kLimbs * i);
      squares.Add(number.re, number.im);
      any = any | (hn::BitCast(WordTag(), real) + bias) | (hn::BitCast(WordTag(), imaginary) + bias);
    }
    // An excess overflows the sum, with no branch on the integers.
    squares.Add(NarrowToDoubles(Tag(), hn::ShiftRight<54>(any)) * hn::Set(Tag(), 0x1p600), zero);
    return squares.Sum();
  }

  // The sum stays in registers from one term to the next.
  // NOLINTNEXTLINE(readability-non-const-parameter): the check does not see through a dependent type
  static void Multiply(std::span<const BlockTerm> terms, bool adds, size_t n, double magic, double* out) {
    const typename Ends<L, kLimbs>::Products products = {terms, magic, out, adds};
    const StoredBlocks<L, kLimbs> sum = {out};
    // There are at least L blocks.
    constexpr size_t kCount = std::min(L, 4 / kLimbs);
    for (size_t place = 0; place < n; place += kCount * L) {
      Number x[kCount] = {};
      products.Read(place, L, x);
      if (kLimbs == 1) WriteEach(sum, place, L, x);
    }
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
