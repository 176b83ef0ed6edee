// The centers that doubles may not hold, as doubles, and all centers in fixed point.
#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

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

void ScaleFractions(std::span<const Rational> values, long fraction_bits, IntegerVector& out) {
  WipedNumbers<Integer> scaled(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    scaled[i] = values[i].numerator() << fraction_bits;
    mpz_fdiv_q(scaled[i].get_mpz_t(), scaled[i].get_mpz_t(), values[i].denominator().get_mpz_t());
  }
  out.Assign(scaled);
}

}  // namespace

Center::Center(std::span<const Rational> fractions)
    : exact_(std::make_shared<WipedNumbers<Rational>>(std::vector(fractions.begin(), fractions.end()))) {
  const internal::NearestRounding nearest;
  bool are_doubles = true;
  for (const Rational& value : fractions) {
    if (internal::BitLength(value.numerator()) > kMaxBits)
      RequireSize(value.numerator() / value.denominator());
    high_.push_back(value.ToDouble());
    Rational rest = std::isfinite(high_.back()) ? Rational(value.mpq() - high_.back()) : value;
    low_.push_back(rest.ToDouble());
    are_doubles = are_doubles && rest == Rational();
    internal::Wipe(rest);
  }
  if (are_doubles) {
    low_ = {};
    exact_ = {};
  } else {
    ScaleFractions(*exact_, kFractionBits, fixed_);
  }
  FindDigest();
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
  if (!std::ranges::all_of(c, &Rational::IsInteger)) return Center(c);
  WipedNumbers<Integer> integers;
  integers.reserve(c.size());
  for (const Rational& value : c) integers.push_back(value.numerator());
  return FromIntegers(integers, false);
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
  if (!exact_) return {&fixed_, 0, true};
  if (least_fraction_bits <= kFractionBits) return {&fixed_, kFractionBits, false};
  ScaleFractions(*exact_, least_fraction_bits, scratch);
  return {&scratch, least_fraction_bits, false};
}

}  // namespace offcenter
