// The passes before, between and after transforms in limbs. Compiled once for each target.
#if defined(OFFCENTER_RING_LIMBS_ELEMENTWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_LIMBS_ELEMENTWISE_INL_H
#undef OFFCENTER_RING_LIMBS_ELEMENTWISE_INL_H
#else
#define OFFCENTER_RING_LIMBS_ELEMENTWISE_INL_H
#endif

#include <algorithm>

#include "offcenter/ring/limbs/kernels.h"
#include "offcenter/ring/limbs/number-inl.h"
#include "offcenter/sampler/core/plain_loads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// Takes L integers at a time from words to limbs and back.
template <size_t L>
struct LimbConversion {
  using Tag = hn::CappedTag<double, L>;
  using WordTag = hn::RebindToUnsigned<Tag>;
  using SignedTag = hn::RebindToSigned<Tag>;
  using W = hn::Vec<WordTag>;
  using Offsets = hn::Vec<SignedTag>;

  static HWY_INLINE W ShiftSigned(W words, long bits) {
    return hn::BitCast(WordTag(),
                       hn::ShiftRightSame(hn::BitCast(SignedTag(), words), static_cast<int>(bits)));
  }
  static HWY_INLINE W Up(W words, long bits) { return hn::ShiftLeftSame(words, static_cast<int>(bits)); }
  static HWY_INLINE W Down(W words, long bits) { return hn::ShiftRightSame(words, static_cast<int>(bits)); }

  // Word `index` of the integers that start at these offsets, continued by zeros below and the sign above.
  static HWY_INLINE W WordAt(Words in, Offsets offsets, long index) {
    const long top = static_cast<long>(in.width) - 1;
    if (index < 0) return hn::Zero(WordTag());
    const W word = Gather(WordTag(), in.data + std::min(index, top), offsets);
    return index > top ? ShiftSigned(word, 63) : word;
  }

  // Limb i of the part goes to part + 2iL.
  static HWY_INLINE void LoadPart(Words in, Offsets offsets, long last_bit, Precision precision,
                                  double* part) {
    const long bits = precision.digit_bits();
    const W mask = hn::Set(WordTag(), (uint64_t{1} << bits) - 1);
    const W half = hn::Set(WordTag(), uint64_t{1} << (bits - 1));
    long index = last_bit >> 6;
    long shift = last_bit & 63;
    W word = WordAt(in, offsets, index);
    W carry = hn::Zero(WordTag());
    for (size_t i = precision.limbs; i-- > 0;) {
      W digit = Down(word, shift);
      shift += bits;
      if (shift >= 64) {
        shift -= 64;
        word = WordAt(in, offsets, ++index);
        digit = digit | Up(word, bits - shift);
      }
      // From [0, R) to [-R/2, R/2). The number is below R^K/2, so the last carry only says that it is
      // negative.
      const W biased = (digit & mask) + carry + half;
      carry = Down(biased, bits);
      hn::StoreU(NarrowToDoubles(Tag(), (biased & mask) - half), Tag(), part + 2 * i * L);
    }
  }

  static void Load(Words in, const uint32_t* slot_at, size_t degree, long last_bit, Precision precision,
                   double* blocks) {
    const size_t n = (degree + 1) / 2;
    const Words imaginary = {in.data + (slot_at == nullptr ? n : 1) * in.width, in.width};
    for (size_t i = 0; i < n; i += L, blocks += 2 * precision.limbs * L) {
      int64_t starts[L];
      for (size_t lane = 0; lane < L; ++lane)
        starts[lane] =
            static_cast<int64_t>((slot_at == nullptr ? i + lane : 2 * size_t{slot_at[i + lane]}) * in.width);
      const Offsets offsets = hn::LoadU(SignedTag(), starts);
      LoadPart(in, offsets, last_bit, precision, blocks);
      if (L > 1 || degree > 1) {
        LoadPart(imaginary, offsets, last_bit, precision, blocks + L);
      } else {
        for (size_t limb = 0; limb < precision.limbs; ++limb) blocks[2 * limb + 1] = 0;
      }
    }
  }

  // Word -1 is the first of the fraction, to which a half was added.
  static HWY_INLINE void PutWord(W word, long index, MutableWords whole, double* rest) {
    if (index < 0) {
      if (rest == nullptr) return;
      const W one = hn::BitCast(WordTag(), hn::Set(Tag(), 1.0));
      hn::StoreU(hn::BitCast(Tag(), hn::ShiftRight<12>(word) | one) - hn::Set(Tag(), 1.5), Tag(), rest);
    } else if (whole.width == 1) {
      hn::StoreU(word, WordTag(), whole.data);
    } else {
      uint64_t lanes[L];
      hn::StoreU(word, WordTag(), lanes);
      for (size_t lane = 0; lane < L; ++lane) whole.data[lane * whole.width + index] = lanes[lane];
    }
  }

  static HWY_INLINE void SplitPart(const double* part, long fraction_bits, Precision precision,
                                   MutableWords whole, double* rest) {
    const long bits = precision.digit_bits();
    const W mask = hn::Set(WordTag(), (uint64_t{1} << bits) - 1);
    W word = hn::Zero(WordTag());
    W carry = word;
    long index = -1;
    long shift = 64 - fraction_bits;  // of the next digit within word `index`
    // Past the first limb, the carry alone goes on as the sign.
    for (long i = static_cast<long>(precision.limbs) - 1; index < static_cast<long>(whole.width); --i) {
      W sum = i < 0 ? carry : carry + NarrowToWords(Tag(), hn::LoadU(Tag(), part + 2 * i * L));
      if (index < 0 && shift + bits >= 64) sum = sum + hn::Set(WordTag(), uint64_t{1} << (63 - shift));
      carry = ShiftSigned(sum, bits);
      const W digit = sum & mask;
      if (shift > -bits) word = word | (shift < 0 ? Down(digit, -shift) : Up(digit, shift));
      shift += bits;
      if (shift >= 64) {
        shift -= 64;
        PutWord(word, index++, whole, rest);
        word = Down(digit, bits - shift);
      }
    }
  }

  static void Split(const double* blocks, size_t degree, long fraction_bits, Precision precision,
                    MutableWords whole, double* rest) {
    const size_t n = (degree + 1) / 2;
    for (size_t i = 0; i < n; i += L, blocks += 2 * precision.limbs * L) {
      for (size_t first = i, part = 0; first < degree; first += n, part += L) {
        SplitPart(blocks + part, fraction_bits, precision, {whole.data + first * whole.width, whole.width},
                  rest == nullptr ? nullptr : rest + first);
      }
    }
  }
};

template <size_t L, size_t kLimbs>
void MultiplyLimbs(const double* a, const double* b, size_t n, long shift, bool adds, Precision precision,
                   double* out) {
  using Arithmetic = LimbArithmetic<L, kLimbs>;
  const Arithmetic arithmetic(precision);
  const typename Arithmetic::Tag tag;
  size_t whole_limbs = 0;
  for (; shift >= precision.digit_bits(); shift -= precision.digit_bits()) ++whole_limbs;
  const auto scale = hn::Set(tag, HalfToThe(shift));
  typename Arithmetic::Number x;
  typename Arithmetic::Number product;
  double carried[2 * L * Arithmetic::kRoom];
  for (size_t i = 0; i < arithmetic.parts() * n; i += arithmetic.parts() * L) {
    if (b != nullptr) {
      arithmetic.Load(a + i, x);
      arithmetic.template Times<false, false>(x, b + i, product);
      arithmetic.Store(product, carried);
    }
    for (size_t limb = 0; limb < arithmetic.limbs(); ++limb)
      x[limb] =
          adds ? Arithmetic::LimbAt(out + i, limb) : typename Arithmetic::Limb{hn::Zero(tag), hn::Zero(tag)};
    arithmetic.AddShifted(b != nullptr ? carried : a + i, whole_limbs, scale, x);
    arithmetic.Store(x, out + i);
  }
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
