// The passes before, between and after transforms in plain and paired doubles. Compiled once for each target.
#if defined(OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#undef OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#else
#define OFFCENTER_RING_DOUBLES_ELEMENTWISE_INL_H
#endif

#include <algorithm>
#include <limits>

#include "offcenter/ring/doubles/kernels.h"
#include "offcenter/ring/doubles/number-inl.h"
#include "offcenter/sampler/core/plain_loads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L, size_t kLimbs>
struct Elementwise {
  using Number = DoubleNumber<L, kLimbs>;
  using Tag = typename Number::Tag;
  using WordTag = hn::RebindToUnsigned<Tag>;
  using V = typename Number::V;

  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  // At N = 1 the one number has no imaginary part.
  static HWY_INLINE bool IsReal(size_t degree) { return L == 1 && degree == 1; }
  static HWY_INLINE size_t CountOf(size_t degree) { return (degree + 1) / 2; }

  static HWY_INLINE V At(const double* values) { return hn::LoadU(Tag(), values); }
  static HWY_INLINE V At(const uint64_t* words) {
    return NarrowToDoubles(Tag(), hn::LoadU(WordTag(), words));
  }

  // Two sums, since one would wait for itself.
  struct Squares {
    HWY_INLINE Squares() : first(hn::Zero(Tag())), second(first) {}
    HWY_INLINE void Add(V a, V b) {
      first = hn::MulAdd(a, a, first);
      second = hn::MulAdd(b, b, second);
    }
    HWY_INLINE double Sum() const { return hn::GetLane(hn::SumOfLanes(Tag(), first + second)); }

    V first;
    V second;
  };

  // N = 1 counts its coefficient twice.
  static double Measure(const double* values, size_t degree) {
    Squares squares;
    for (size_t i = 0; i < CountOf(degree); i += L) squares.Add(At(values + i), At(values + degree / 2 + i));
    return squares.Sum();
  }

  static double MeasureWords(const uint64_t* words, size_t degree) {
    const auto bias = hn::Set(WordTag(), uint64_t{1} << 51);
    auto any = hn::Zero(WordTag());
    Squares squares;
    for (const uint64_t* at = words; at < words + CountOf(degree); at += L) {
      any = any | (hn::LoadU(WordTag(), at) + bias) | (hn::LoadU(WordTag(), at + degree / 2) + bias);
      squares.Add(At(at), At(at + degree / 2));
    }
    return hn::AllTrue(WordTag(), hn::ShiftRight<52>(any) == hn::Zero(WordTag())) ? squares.Sum() : kInfinity;
  }

  static void Subtract(const double* integers, size_t degree, uint64_t* out) {
    for (size_t i = 0; i < degree; i += L)
      hn::StoreU(hn::LoadU(WordTag(), out + i) - NarrowToWords(Tag(), At(integers + i)), WordTag(), out + i);
  }

  static double TakeSteps(const int64_t* steps, size_t degree, uint64_t* whole, double* rest) {
    const auto take = [&](size_t i) HWY_ATTR {
      const auto step = hn::LoadU(WordTag(), reinterpret_cast<const uint64_t*>(steps + i));
      hn::StoreU(hn::LoadU(WordTag(), whole + i) + step, WordTag(), whole + i);
      const V difference = NarrowToDoubles(Tag(), step) - At(rest + i);
      hn::StoreU(difference, Tag(), rest + i);
      return difference;
    };
    Squares squares;
    for (size_t i = 0; i < degree; i += 2 * L)
      squares.Add(take(i), IsReal(degree) ? hn::Zero(Tag()) : take(i + L));
    return squares.Sum();
  }

  static void AddPlain(const double* plain, size_t n, double scale_value, double* paired) {
    const V scale = hn::Set(Tag(), scale_value);
    for (size_t i = 0; i < 2 * n; i += 2 * L) {
      const auto a = DoubleNumber<L, 2>::Load(paired + 2 * i);
      const DoubleNumber<L, 2> scaled = {a.re * scale, a.im * scale, a.re_low * scale, a.im_low * scale};
      scaled.PlusLow(At(plain + i), At(plain + i + L)).Store(paired + 2 * i);
    }
  }

  static void Carry(double* paired, size_t n, double magic_value) {
    using Paired = DoubleNumber<L, 2>;
    const V magic = hn::Set(Tag(), magic_value);
    for (size_t i = 0; i < 4 * n; i += Paired::kBlock)
      Paired::Load(paired + i).Carried(magic).Store(paired + i);
  }

  static void Unfold(const double* blocks, size_t degree, double* out) {
    const size_t n = CountOf(degree);
    for (size_t i = 0; i < n; i += L) {
      hn::StoreU(At(blocks + 2 * i), Tag(), out + i);
      if (!IsReal(degree)) hn::StoreU(At(blocks + 2 * i + L), Tag(), out + n + i);
    }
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

  static double LoadSlots(const uint64_t* parts, const uint32_t* slot_at, size_t degree, double* blocks) {
    const hn::RebindToSigned<Tag> signed_tag;
    const auto* integers = reinterpret_cast<const int64_t*>(parts);
    const V zero = hn::Zero(Tag());
    Squares squares;
    V largest = zero;
    for (size_t i = 0; i < CountOf(degree); i += L, blocks += Number::kBlock) {
      auto real = hn::Zero(signed_tag);
      auto imaginary = real;
      if (IsReal(degree)) {
        real = hn::Set(signed_tag, integers[0]);
      } else {
        const auto pair = [&](size_t lane) HWY_ATTR { return integers + 2 * size_t{slot_at[i + lane]}; };
        AssemblePairs(signed_tag, pair, real, imaginary);
      }
      const Number number = {hn::ConvertTo(Tag(), real), hn::ConvertTo(Tag(), imaginary), zero, zero};
      number.Store(blocks);
      squares.Add(number.re, number.im);
      largest = hn::Max(largest, hn::Max(hn::Abs(number.re), hn::Abs(number.im)));
    }
    return hn::AllTrue(Tag(), largest < hn::Set(Tag(), 0x1p53)) ? squares.Sum() : kInfinity;
  }

  // The sum stays in registers from one term to the next.
  template <size_t kTerms>
  static void MultiplyTerms(const BlockTerm* given, bool adds, size_t n, double magic_value, double* out) {
    const V magic = hn::Set(Tag(), magic_value);
    BlockTerm terms[kTerms];
    std::copy_n(given, kTerms, terms);
    for (size_t i = 0; i < 2 * kLimbs * n; i += Number::kBlock) {
      const auto product = [&](size_t t) HWY_ATTR {
        return Number::Load(terms[t].vector + i).Times(Number::Load(terms[t].factor + i), magic);
      };
      Number sum = product(0);
      if (adds) sum = sum.Plus(Number::Load(out + i));
      HWY_UNROLL(3)
      for (size_t t = 1; t < kTerms; ++t) sum = product(t).Plus(sum);
      sum.Store(out + i);
    }
  }

  static void Multiply(std::span<const BlockTerm> terms, bool adds, size_t n, double magic, double* out) {
    constexpr decltype(&MultiplyTerms<1>) kByCount[DoubleKernels::kMaxTerms] = {
        MultiplyTerms<1>, MultiplyTerms<2>, MultiplyTerms<3>, MultiplyTerms<4>};
    kByCount[terms.size() - 1](terms.data(), adds, n, magic, out);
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
