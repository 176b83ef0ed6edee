// What the first pass of a transform reads, and what its last pass writes. A pass of their own would cost as
// much in loads and stores as several levels. Compiled once for each target.
//
// A source has Read(place) and a sink Write(place, number), for the block of L numbers from that place on.
#if defined(OFFCENTER_RING_DOUBLES_ENDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_ENDS_INL_H
#undef OFFCENTER_RING_DOUBLES_ENDS_INL_H
#else
#define OFFCENTER_RING_DOUBLES_ENDS_INL_H
#endif

#include <algorithm>

#include "offcenter/ring/doubles/kernels.h"
#include "offcenter/ring/doubles/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// Blocks that lie `stride` places apart. An end with a loop of its own takes them all at once.
template <typename Source, typename Number, size_t kCount>
HWY_INLINE void ReadEach(Source& source, size_t place, size_t stride, Number (&x)[kCount]) {
  if constexpr (Source::kTakesAll) {
    source.Read(place, stride, x);
  } else {
    HWY_UNROLL(8)
    for (size_t k = 0; k < kCount; ++k) x[k] = source.Read(place + k * stride);
  }
}

template <typename Sink, typename Number, size_t kCount>
HWY_INLINE void WriteEach(Sink& sink, size_t place, size_t stride, const Number (&x)[kCount]) {
  if constexpr (Sink::kTakesAll) {
    sink.Write(place, stride, x);
  } else {
    HWY_UNROLL(8)
    for (size_t k = 0; k < kCount; ++k) sink.Write(place + k * stride, x[k]);
  }
}

template <size_t L, size_t kLimbs>
struct StoredBlocks {
  using Number = DoubleNumber<L, kLimbs>;
  static constexpr bool kTakesAll = false;
  HWY_INLINE Number Read(size_t place) const { return Number::Load(blocks + 2 * kLimbs * place); }
  HWY_INLINE void Write(size_t place, const Number& x) const { x.Store(blocks + 2 * kLimbs * place); }
  double* blocks;
};

template <size_t L, size_t kLimbs>
struct Ends {
  using Number = DoubleNumber<L, kLimbs>;
  using Stored = StoredBlocks<L, kLimbs>;
  using Tag = typename Number::Tag;
  using WordTag = hn::RebindToUnsigned<Tag>;
  using V = typename Number::V;

  // At N = 1 the one number has no imaginary part. Otherwise that of place m is coefficient m + N/2.
  static HWY_INLINE bool IsReal(size_t degree) { return L == 1 && degree == 1; }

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

  // Coefficients as doubles or as narrow words. `low` may be null.
  template <typename T>
  struct Folded {
    static constexpr bool kTakesAll = false;
    HWY_INLINE Number Read(size_t place) const {
      const auto imaginary = [&](const auto* parts) HWY_ATTR {
        return IsReal(degree) ? hn::Zero(Tag()) : At(parts + degree / 2 + place);
      };
      const Number x = Number::Of(At(high + place), imaginary(high), hn::Set(Tag(), magic));
      return kLimbs == 1 || low == nullptr ? x : x.PlusLow(At(low + place), imaginary(low));
    }
    const T* high;
    const double* low;
    size_t degree;
    double magic;
  };

  // Each narrow step less its rest.
  struct Steps {
    static constexpr bool kTakesAll = false;
    HWY_INLINE V Take(size_t i) const {
      return At(reinterpret_cast<const uint64_t*>(given.steps + i)) - At(given.rest + i);
    }
    HWY_INLINE Number Read(size_t place) {
      const V zero = hn::Zero(Tag());
      const Number x = {Take(place), IsReal(degree) ? zero : Take(degree / 2 + place), zero, zero};
      squares.Add(x.re, x.im);
      return x;
    }
    RoundingSteps given;
    size_t degree;
    Squares& squares;
  };

  // The products, added in turn to 0 or to `kept`. In pairs the sum also goes there, unless that is null.
  struct Products {
    static constexpr bool kTakesAll = true;
    template <size_t kCount>
    HWY_INLINE void Read(size_t place, size_t stride, Number (&x)[kCount]) const {
      const V its_magic = hn::Set(Tag(), magic);
      const auto each = [&](const BlockTerm& term, const auto& product) HWY_ATTR {
        const bool is_plain = kLimbs == 1 || term.is_plain;
        const double* vector = term.vector + (is_plain ? 2 : 4) * place;
        const double* factor = term.factor + 2 * kLimbs * place;
        HWY_UNROLL(8)
        for (size_t k = 0; k < kCount; ++k) {
          const auto plain = DoubleNumber<L, 1>::Load(vector + 2 * k * stride);
          const Number a = is_plain ? Number{plain.re, plain.im, plain.re_low, plain.im_low}
                                    : Number::Load(vector + 4 * k * stride);
          x[k] = product(k, a, Number::Load(factor + 2 * kLimbs * k * stride));
        }
      };
      if (adds) {
        const Stored sum = {kept};
        ReadEach(sum, place, stride, x);
      } else if (terms[0].is_plain && terms[0].is_real) {
        each(terms[0], [&](size_t, const Number& a, const Number& w)
                           HWY_ATTR { return a.PlainTimesReal(w, its_magic); });
      } else {
        each(terms[0],
             [&](size_t, const Number& a, const Number& w) HWY_ATTR { return a.Times(w, its_magic); });
      }
      for (const BlockTerm& term : terms.subspan(adds ? 0 : 1))
        each(term, [&](size_t k, const Number& a, const Number& w)
                       HWY_ATTR { return x[k].PlusProduct(a, w, its_magic); });
      const Stored sum = {kept};
      if (kLimbs == 2 && kept != nullptr) WriteEach(sum, place, stride, x);
    }
    std::span<const BlockTerm> terms;
    double magic;
    double* kept;
    bool adds = false;
  };

  // Plain slots go into each share's sum, times its factor.
  struct Shares {
    static constexpr bool kTakesAll = true;
    template <size_t kCount>
    HWY_INLINE void Write(size_t place, size_t stride, const Number (&x)[kCount]) const {
      for (const FastShare& share : shares) {
        const double* factor = share.factor->blocks.data();
        const Stored sum = {share.sum->blocks.data()};
        const V zero = hn::Zero(Tag());
        const auto w = [&](size_t k) HWY_ATTR { return Number::Load(factor + 2 * (place + k * stride)); };
        if (share.is_first) {
          HWY_UNROLL(8)
          for (size_t k = 0; k < kCount; ++k) sum.Write(place + k * stride, x[k].Times(w(k), zero));
          continue;
        }
        HWY_UNROLL(8)
        for (size_t k = 0; k < kCount; ++k)
          sum.Write(place + k * stride, sum.Read(place + k * stride).PlusProduct(x[k], w(k), zero));
      }
    }
    std::span<const FastShare> shares;
  };

  // paired = scale·paired + plain slots, for a power of two.
  struct OntoPairs {
    static constexpr bool kTakesAll = false;
    HWY_INLINE void Write(size_t place, const Number& x) const {
      const V by = hn::Set(Tag(), scale);
      const auto a = DoubleNumber<L, 2>::Load(paired + 4 * place);
      const DoubleNumber<L, 2> scaled = {a.re * by, a.im * by, a.re_low * by, a.im_low * by};
      scaled.PlusLow(x.re, x.im).Store(paired + 4 * place);
    }
    double* paired;
    double scale;
  };

  // Gives each coefficient to part(index, high, low).
  template <typename Part>
  struct Unfolded {
    static constexpr bool kTakesAll = false;
    HWY_INLINE void Write(size_t place, const Number& x) const {
      part(place, x.re, x.re_low);
      if (!IsReal(degree)) part(degree / 2 + place, x.im, x.im_low);
    }
    Part part;
    size_t degree;
  };

  struct AsDouble {
    HWY_INLINE void operator()(size_t i, V high, V /*low*/) const { hn::StoreU(high, Tag(), out + i); }
    double* out;
  };

  // The integer nearest to a plain double below 2^51, which may come under `shift` bits that are there.
  template <bool kAppends>
  struct AsNearest {
    HWY_INLINE void operator()(size_t i, V high, V /*low*/) const {
      auto word = NarrowToWords(Tag(), high);
      if (kAppends) word = word + (hn::LoadU(WordTag(), out + i) << hn::Set(WordTag(), shift));
      hn::StoreU(word, WordTag(), out + i);
    }
    uint64_t* out;
    uint64_t shift;
  };

  // The integers a and b of a plain double near a + scale·b, for a power of two.
  struct AsTwo {
    HWY_INLINE void operator()(size_t i, V high, V /*low*/) const {
      const V magic = hn::Set(Tag(), kUnitMagic);
      const V upper = Fma(high, hn::Set(Tag(), inverse_scale), magic);
      hn::StoreU(hn::BitCast(WordTag(), StepsAbove(Tag(), upper, magic)), WordTag(), second + i);
      hn::StoreU(NarrowToWords(Tag(), Fnma(upper - magic, hn::Set(Tag(), scale), high)), WordTag(),
                 first + i);
    }
    uint64_t* first;
    uint64_t* second;
    double scale;
    double inverse_scale;
  };

  // An integer of kWidth words, and a rest unless `rest` is null. The quantum of `magic` is 2^shift.
  template <size_t kWidth, bool kIsOnQuantum>
  struct AsWholeAndRest {
    HWY_INLINE void operator()(size_t i, V high, V low) const {
      const auto pieces = Number::template Split<kIsOnQuantum>(high, low, hn::Set(Tag(), magic));
      if (rest != nullptr) hn::StoreU(pieces.rest, Tag(), rest + i);
      // The integer is coarse·2^shift + fine.
      const auto coarse = StepsAbove(Tag(), pieces.coarse, hn::Set(Tag(), magic));
      const auto fine = StepsAbove(Tag(), pieces.fine, hn::Set(Tag(), kUnitMagic));
      const auto scaled = kLimbs == 2 && !kIsOnQuantum
                              ? hn::BitCast(WordTag(), coarse)
                              : hn::BitCast(WordTag(), coarse) << hn::Set(WordTag(), shift);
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
    uint64_t* whole;
    double* rest;
    double magic;
    int shift;
  };
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
