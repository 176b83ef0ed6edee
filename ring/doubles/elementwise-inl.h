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
      any = any | (hn::BitCast(WordTag(), real) + bias) | (hn::BitCast(WordTag(), imaginary) + bias);
    }
    // An excess overflows the sum, with no branch on the integers.
    squares.Add(NarrowToDoubles(Tag(), hn::ShiftRight<54>(any)) * hn::Set(Tag(), 0x1p600), zero);
    return squares.Sum();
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
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
