// The centers that doubles may not hold, as doubles, and all centers in fixed point.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <string>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/core/double_pair.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

using internal::DoublePair;
using internal::WipedNumbers;

[[noreturn]] void RefuseSize() {
  throw OutOfRange("a center's coordinates must be below 2^" + std::to_string(Center::kMaxBits) + " in size");
}

void RequireSize(const Integer& whole) {
  static_assert(Center::kMaxBits % GMP_NUMB_BITS == 0);
  if (mpz_size(whole.get_mpz_t()) > Center::kMaxBits / GMP_NUMB_BITS) RefuseSize();
}

// Writes top·2^shift over the bits of `words` from `shift` on.
void PlaceAt(int64_t top, size_t shift, std::span<uint64_t> words) {
  const size_t first = shift / 64;
  const __int128_t placed = __int128_t{top} << shift % 64;
  words[first] = (words[first] & ((uint64_t{1} << shift % 64) - 1)) | static_cast<uint64_t>(placed);
  for (size_t w = first + 1; w < words.size(); ++w)
    words[w] = static_cast<uint64_t>(placed >> (w == first + 1 ? 64 : 127));
}

// Returns the nearest double, and leaves the difference. The last word must be a spare one, with the sign
// alone.
double TakeNearest(std::span<uint64_t> words) {
  const auto shift =
      static_cast<size_t>(std::max(internal::MagnitudeBits({words.data(), words.size()}, 1) - 62, 0L));
  const size_t first = shift / 64;
  const auto top = static_cast<int64_t>((__uint128_t{words[first + 1]} << 64 | words[first]) >> shift % 64);
  uint64_t below = words[first] & ((uint64_t{1} << shift % 64) - 1);
  for (size_t w = 0; w < first; ++w) below |= words[w];
  // An odd last bit stands for all those below it, and settles a tie as they would.
  const auto nearest = static_cast<double>(top | (below != 0 ? 1 : 0));
  PlaceAt(top - static_cast<int64_t>(nearest), shift, words);
  return shift < 64 ? nearest * static_cast<double>(uint64_t{1} << shift)
                    : std::ldexp(nearest, static_cast<int>(shift));
}

// The same for a number below 2^126 in size, with no branch.
double TakeNearest(__int128_t& value) {
  const auto upper = static_cast<uint64_t>((value ^ (value >> 127)) >> 62);
  const auto shift = static_cast<int>(std::bit_width(upper));
  const auto top = static_cast<int64_t>(value >> shift);
  const auto nearest = static_cast<double>(top | (__int128_t{top} << shift != value ? 1 : 0));
  value -= __int128_t{static_cast<int64_t>(nearest)} << shift;
  return nearest * std::bit_cast<double>(static_cast<uint64_t>(1023 + shift) << 52);
}

void ScaleDoubles(std::span<const double> values, long fraction_bits, IntegerVector& out) {
  double largest = 1;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const size_t width = (std::ilogb(largest) + 1 + fraction_bits) / 64 + 1;
  const std::span<uint64_t> words = out.Reset(values.size(), width);
  std::ranges::fill(words, 0);
  for (size_t i = 0; i < values.size(); ++i) {
    const auto bits = std::bit_cast<uint64_t>(values[i]);
    const auto biased = static_cast<long>(bits >> 52 & 0x7ff);
    const auto size = static_cast<int64_t>((bits << 12 >> 12) | (biased == 0 ? 0 : uint64_t{1} << 52));
    const int64_t mantissa = std::signbit(values[i]) ? -size : size;
    const long shift = std::max(biased, 1L) - 1075 + fraction_bits;
    PlaceAt(mantissa >> std::clamp(-shift, 0L, 63L), std::max(shift, 0L), words.subspan(i * width, width));
  }
}

// GMP's view of a magnitude.
mpz_srcptr AsMpz(std::span<const uint64_t> words, mpz_ptr view) {
  return mpz_roinit_n(view, reinterpret_cast<const mp_limb_t*>(words.data()), std::ssize(words));
}

// It allocates only while its numbers grow.
class Scaler {
 public:
  // Sets scaled() to the fraction times 2^bits, rounded down. Returns whether that is exact.
  bool Scale(const CenterFractions::Parts& fraction, long bits) {
    mpz_t view;
    const mpz_srcptr numerator = AsMpz(fraction.numerator, view);
    const bool is_cut = bits < 0 && mpz_divisible_2exp_p(numerator, -bits) == 0;
    // Rounding down twice is rounding down once.
    if (bits >= 0) {
      mpz_mul_2exp(Work(1), numerator, bits);
    } else {
      (fraction.is_negative ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(Work(1), numerator, -bits);
    }
    if (fraction.is_negative) mpz_neg(Work(1), Work(1));
    mpz_fdiv_qr(Work(0), Work(2), Work(1), AsMpz(fraction.denominator, view));
    return !is_cut && mpz_sgn(Work(2)) == 0;
  }
  const Integer& scaled() const { return work_[0]; }

 private:
  mpz_ptr Work(size_t index) { return work_[index].get_mpz_t(); }

  WipedNumbers<Integer> work_{3};
};

// An e with 2^(e-1) < |fraction| < 2^(e+1), unless it is 0.
long RoughExponent(const CenterFractions::Parts& fraction) {
  const auto bits = [](std::span<const uint64_t> words) {
    return 64 * std::ssize(words) - std::countl_zero(words.back());
  };
  return bits(fraction.numerator) - bits(fraction.denominator);
}

void ScaleFractions(const CenterFractions& values, long fraction_bits, IntegerVector& out) {
  long exponent = 0;
  for (size_t i = 0; i < values.size(); ++i) exponent = std::max(exponent, RoughExponent(values.parts(i)));
  const size_t width = (exponent + 1 + fraction_bits) / 64 + 1;
  const std::span<uint64_t> words = out.Reset(values.size(), width);
  Scaler scaler;
  for (size_t i = 0; i < values.size(); ++i) {
    scaler.Scale(values.parts(i), fraction_bits);
    internal::StoreWords(scaler.scaled(), words.subspan(i * width, width));
  }
  out.Narrow();
}

// The nearest double and the double nearest to the rest, where that rest is 0 only if it truly is. These two
// need rounding to nearest, and give nothing for a fraction that they leave to the next.

// A quotient of doubles is rounded correctly, and its remainder is a double.
std::optional<DoublePair> SplitInDoubles(const CenterFractions::Parts& fraction) {
  if (fraction.numerator.size() + fraction.denominator.size() > 2 ||
      (fraction.numerator[0] | fraction.denominator[0]) >> 53 != 0)
    return std::nullopt;
  const auto size = static_cast<int64_t>(fraction.numerator[0]);
  const auto numerator = static_cast<double>(fraction.is_negative ? -size : size);
  const auto denominator = static_cast<double>(static_cast<int64_t>(fraction.denominator[0]));
  const double high = numerator / denominator;
  return DoublePair{high, std::fma(-high, denominator, numerator) / denominator};
}

// From the first 123 to 125 bits. An odd last bit stands for all that follow, and rounds as they would while
// two more lie between it and a double's last.
std::optional<DoublePair> SplitInWords(const CenterFractions::Parts& fraction, Scaler& scaler) {
  const long exponent = RoughExponent(fraction);
  if (std::abs(exponent) > 800) return std::nullopt;
  const long bits = 124 - exponent;
  const bool is_exact = scaler.Scale(fraction, bits);
  std::array<uint64_t, 2> words;
  internal::StoreWords(scaler.scaled(), words);
  auto rest = static_cast<__int128_t>(__uint128_t{words[1]} << 64 | words[0] | (is_exact ? 0 : 1));
  internal::WipeLimbs(reinterpret_cast<mp_limb_t*>(words.data()), words.size());
  const double high = TakeNearest(rest);
  const double low = TakeNearest(rest);
  if (!is_exact && std::abs(low) < 0x1p55) return std::nullopt;
  const auto unit = std::bit_cast<double>((1023 - bits) << 52);
  return DoublePair{high * unit, low * unit};
}

}  // namespace

struct Center::KeptFixedPoint : internal::Lazy<IntegerVector> {};

Center Center::FromFractions(CenterFractions values) {
  const size_t count = values.size();
  size_t whole = 0;
  while (whole < count && values.parts(whole).IsInteger()) ++whole;
  if (whole == count) {
    WipedNumbers<Integer> integers(count);
    for (size_t i = 0; i < count; ++i) {
      internal::LoadWords(values.parts(i).numerator, integers[i]);
      if (values.parts(i).is_negative) integers[i] = -integers[i];
    }
    return FromIntegers(integers, false);
  }

  const internal::NearestRounding nearest;
  Center center;
  center.any_dimension_ = false;
  center.high_.resize(count);
  center.low_.resize(count);
  Scaler scaler;
  bool are_doubles = true;
  for (size_t i = 0; i < count; ++i) {
    std::optional<DoublePair> pair = SplitInDoubles(values.parts(i));
    if (!pair) pair = SplitInWords(values.parts(i), scaler);
    if (!pair) {
      WipedNumbers<Rational> exact(2);
      Rational& value = exact[0] = values[i];
      if (internal::BitLength(value.numerator()) > kMaxBits)
        RequireSize(value.numerator() / value.denominator());
      const double high = value.ToDouble();
      const Rational& rest = exact[1] = std::isfinite(high) ? Rational(value.mpq() - high) : value;
      pair = {high, rest.ToDouble()};
      are_doubles = are_doubles && rest == Rational();
    }
    center.high_[i] = pair->high;
    center.low_[i] = pair->low;
    are_doubles = are_doubles && pair->low == 0;
  }
  if (are_doubles) {
    center.low_ = {};
  } else {
    center.fractions_ = std::make_shared<const CenterFractions>(std::move(values));
    center.kept_ = std::make_shared<const KeptFixedPoint>();
  }
  center.FindDigest();
  return center;
}

Center Center::FromWords(const IntegerVector& values, bool is_coset) {
  const size_t count = values.size();
  const internal::Words given = {values.data().data(), values.words()};
  const long bits = internal::MagnitudeBits(given, count);
  if (bits > static_cast<long>(kMaxBits)) RefuseSize();
  if (bits <= 53) {
    SecretArray<int64_t> narrow(count);
    values.CopyTo(narrow);
    return {std::span<const int64_t>(narrow), is_coset};
  }

  Center center(SecretArray<double>(), is_coset);
  const size_t width = (bits + 1) / 64 + 1;  // the negative of -2^bits has one more
  const std::span<uint64_t> words = center.fixed_.Reset(count, width);
  std::ranges::fill(words, 0);
  (is_coset ? internal::SubtractWords : internal::AddWords)(given, count, {words.data(), width});

  const internal::NearestRounding nearest;
  center.high_.resize(count);
  center.low_.resize(count);
  SecretArray<uint64_t> rest(width + 1);
  bool are_doubles = true;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t* value = &words[i * width];
    if (bits < 126) {
      const uint64_t upper = width == 1 ? internal::SignWord(value[0]) : value[1];
      auto narrow = static_cast<__int128_t>(__uint128_t{upper} << 64 | value[0]);
      center.high_[i] = TakeNearest(narrow);
      center.low_[i] = TakeNearest(narrow);
    } else {
      internal::CopyWords({value, width}, 1, {rest.data(), rest.size()});
      center.high_[i] = TakeNearest(rest);
      center.low_[i] = std::isfinite(center.high_[i]) ? TakeNearest(rest) : center.high_[i];
    }
    are_doubles = are_doubles && center.low_[i] == 0;
  }
  if (are_doubles) {
    center.low_ = {};
    center.fixed_ = {};
  }
  center.FindDigest();
  return center;
}

Center Center::FromIntegers(std::span<const Integer> values, bool is_coset) {
  for (const Integer& value : values) RequireSize(value);
  return FromWords(IntegerVector(values), is_coset);
}

Center Center::Around(std::span<const Rational> c) {
  CenterFractions values(c.size());
  for (const Rational& value : c) values.Append(value);
  return FromFractions(std::move(values));
}

Center::FixedPoint Center::ToFixedPoint(long least_fraction_bits, IntegerVector& scratch) const {
  if (low_.empty() && !is_secret_) {
    const internal::NearestRounding nearest;
    const bool are_integers =
        std::ranges::all_of(high_, [](double value) { return std::trunc(value) == value; });
    const long fraction_bits = are_integers ? 0 : least_fraction_bits;
    ScaleDoubles(high_, fraction_bits, scratch);
    return {&scratch, fraction_bits, are_integers};
  }
  if (!fractions_) return {&fixed_, 0, true};
  if (least_fraction_bits <= kFractionBits) {
    const IntegerVector& fixed = kept_->Get([&] {
      IntegerVector made;
      ScaleFractions(*fractions_, kFractionBits, made);
      return made;
    });
    return {&fixed, kFractionBits, false};
  }
  ScaleFractions(*fractions_, least_fraction_bits, scratch);
  return {&scratch, least_fraction_bits, false};
}

}  // namespace offcenter
