// The passes before, between and after transforms in plain and paired doubles. Compiled once for each target.
#if defined(OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#undef OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#else
#define OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#endif

#include <algorithm>
#include <limits>

#include "offcenter/peikert/ring/doubles/kernels.h"
#include "offcenter/peikert/ring/doubles/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L, size_t kLimbs>
struct Elementwise {
  using Number = DoubleNumber<L, kLimbs>;
  using Tag = typename Number::Tag;
  using WordTag = hn::RebindToUnsigned<Tag>;
  using V = typename Number::V;

  // At N = 1 the one number has no imaginary part.
  static HWY_INLINE bool IsReal(size_t degree) { return L == 1 && degree == 1; }
  static HWY_INLINE size_t CountOf(size_t degree) { return (degree + 1) / 2; }

  static HWY_INLINE V At(const double* values) { return hn::LoadU(Tag(), values); }
  static HWY_INLINE V At(const uint64_t* words) {
    return NarrowToDoubles(Tag(), hn::LoadU(WordTag(), words));
  }

  // Over two runs of vectors at once, `stride` apart within each run.
  template <typename T>
  static HWY_INLINE Magnitudes MeasureRuns(const T* first, const T* second, size_t count, size_t stride) {
    V first_sum = hn::Zero(Tag());
    V second_sum = first_sum;
    V largest = first_sum;
    for (size_t i = 0; i < count; i += stride) {
      const V a = At(first + i);
      const V b = At(second + i);
      first_sum = first_sum + a * a;
      second_sum = second_sum + b * b;
      largest = hn::Max(largest, hn::Max(hn::Abs(a), hn::Abs(b)));
    }
    return {hn::GetLane(hn::SumOfLanes(Tag(), first_sum + second_sum)),
            hn::GetLane(hn::MaxOfLanes(Tag(), largest))};
  }

  // N = 1 counts its coefficient twice.
  static Magnitudes Measure(const double* values, size_t degree) {
    return MeasureRuns(values, values + degree / 2, CountOf(degree), L);
  }

  static Magnitudes MeasureWords(const uint64_t* words, size_t degree) {
    const auto bias = hn::Set(WordTag(), uint64_t{1} << 51);
    auto any = hn::Zero(WordTag());
    for (size_t i = 0; i < degree; i += L) any = any | (hn::LoadU(WordTag(), words + i) + bias);
    if (!hn::AllTrue(WordTag(), hn::ShiftRight<52>(any) == hn::Zero(WordTag())))
      return {0, std::numeric_limits<double>::infinity()};
    return MeasureRuns(words, words + degree / 2, CountOf(degree), L);
  }

  static void Subtract(const double* integers, size_t degree, uint64_t* out) {
    for (size_t i = 0; i < degree; i += L)
      hn::StoreU(hn::LoadU(WordTag(), out + i) - NarrowToWords(Tag(), At(integers + i)), WordTag(), out + i);
  }

  template <typename T>
  static HWY_INLINE void Fold(const T* high, const double* low, size_t degree, double magic_value,
                              double* blocks) {
    const V magic = hn::Set(Tag(), magic_value);
    const size_t n = CountOf(degree);
    for (size_t i = 0; i < n; i += L, blocks += Number::kBlock) {
      const V re = At(high + i);
      const V im = IsReal(degree) ? hn::Zero(Tag()) : At(high + n + i);
      Number number = Number::Of(re, im, magic);
      if (low != nullptr)
        number = number.PlusLow(At(low + i), IsReal(degree) ? hn::Zero(Tag()) : At(low + n + i));
      number.Store(blocks);
    }
  }

  static void Load(const double* high, const double* low, size_t degree, double magic, double* blocks) {
    Fold(high, low, degree, magic, blocks);
  }

  static void LoadWords(const uint64_t* words, size_t degree, double magic, double* blocks) {
    Fold(words, nullptr, degree, magic, blocks);
  }

  static Magnitudes LoadSlots(const uint64_t* parts, const uint32_t* slot_at, size_t degree, double* blocks) {
    const size_t n = CountOf(degree);
    for (size_t i = 0; i < n; i += L) {
      double* block = blocks + 2 * kLimbs * i;
      HWY_UNROLL(8)
      for (size_t lane = 0; lane < L; ++lane) {
        const uint64_t* pair = parts + 2 * size_t{slot_at[i + lane]};
        block[lane] = static_cast<double>(static_cast<int64_t>(pair[0]));
        block[L + lane] = IsReal(degree) ? 0 : static_cast<double>(static_cast<int64_t>(pair[1]));
      }
      if (Number::kIsPlain) continue;
      hn::StoreU(hn::Zero(Tag()), Tag(), block + 2 * L);
      hn::StoreU(hn::Zero(Tag()), Tag(), block + 3 * L);
    }
    return MeasureRuns(blocks, blocks + L, 2 * kLimbs * n, Number::kBlock);
  }

  template <bool kAdd>
  static void Multiply(const double* a, const double* b, size_t n, double magic_value, double* out) {
    const V magic = hn::Set(Tag(), magic_value);
    for (size_t i = 0; i < 2 * kLimbs * n; i += Number::kBlock) {
      const Number product = Number::Load(a + i).Times(Number::Load(b + i), magic);
      (kAdd ? product.Plus(Number::Load(out + i)) : product).Store(out + i);
    }
  }

  template <size_t kWidth>
  static HWY_INLINE void SplitPart(V high, V low, V magic, int shift, uint64_t* whole, double* rest,
                                   size_t i) {
    const auto pieces = Number::Split(high, low, magic);
    if (rest != nullptr) hn::StoreU(pieces.rest, Tag(), rest + i);
    // The integer is coarse·2^shift + fine.
    const auto coarse = StepsAbove(Tag(), pieces.coarse, magic);
    const auto fine = StepsAbove(Tag(), pieces.fine, hn::Set(Tag(), kUnitMagic));
    const auto scaled = hn::ShiftLeftSame(hn::BitCast(WordTag(), coarse), shift);
    const auto addend = hn::BitCast(WordTag(), fine);
    const auto lower = scaled + addend;
    if constexpr (kWidth == 1) {
      hn::StoreU(lower, WordTag(), whole + i);
    } else {
      const auto carry = hn::ShiftRight<63>((scaled & addend) | hn::AndNot(lower, scaled | addend));
      const auto upper = hn::ShiftRightSame(coarse, std::min(64 - shift, 63)) + hn::BroadcastSignBit(fine);
      hn::StoreInterleaved2(lower, hn::BitCast(WordTag(), upper) + carry, WordTag(), whole + 2 * i);
    }
  }

  template <size_t kWidth>
  static void SplitTo(const double* blocks, size_t degree, double magic_value, int shift, uint64_t* whole,
                      double* rest) {
    const V magic = hn::Set(Tag(), magic_value);
    const size_t n = CountOf(degree);
    for (size_t i = 0; i < n; i += L, blocks += Number::kBlock) {
      const Number number = Number::Load(blocks);
      SplitPart<kWidth>(number.re, number.re_low, magic, shift, whole, rest, i);
      if (!IsReal(degree)) SplitPart<kWidth>(number.im, number.im_low, magic, shift, whole, rest, n + i);
    }
  }

  static void Split(const double* blocks, size_t degree, double magic, int shift, MutableWords whole,
                    double* rest) {
    (whole.width == 1 ? SplitTo<1> : SplitTo<2>)(blocks, degree, magic, shift, whole.data, rest);
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
