#include "offcenter/peikert/lattice/center.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/ring/short_integers.h"
#include "offcenter/sampler/core/decimal.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

using internal::SecretArray;
using internal::WipedNumbers;

template <typename Values, typename T = typename Values::value_type>
size_t LengthWithoutTrailingZeros(const Values& values) {
  return values.rend() - std::find_if(values.rbegin(), values.rend(), [](const T& v) { return v != T(); });
}

template <typename T>
Digest HashArray(std::string_view kind, std::span<const T> values) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  return internal::Hasher().Text(kind).Bytes({bytes, values.size_bytes()}).Finish();
}

// Hashing is a large part of a draw with a new center, so small integers take two bytes each.
Digest HashDoubles(std::span<const double> values) {
  SecretArray<int16_t> shorts(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    shorts[i] = static_cast<int16_t>(std::clamp(values[i], -32768.0, 32767.0));
    if (shorts[i] != values[i]) return HashArray("f64", values);
  }
  return HashArray<int16_t>("i16", shorts);
}

bool AreDoubles(std::span<const int64_t> values) {
  constexpr int64_t kLimit = int64_t{1} << 53;
  return std::all_of(values.begin(), values.end(), [](int64_t v) { return -kLimit <= v && v <= kLimit; });
}

template <typename From>
SecretArray<double> ToDoubles(std::span<const From> values) {
  return {values.begin(), values.end()};
}

[[noreturn]] void RefuseSize() {
  throw OutOfRange("a center's coordinates must be below 2^" + std::to_string(Center::kMaxBits) + " in size");
}

void RequireSize(const Integer& whole) {
  static_assert(Center::kMaxBits % GMP_NUMB_BITS == 0);
  if (mpz_size(whole.get_mpz_t()) > Center::kMaxBits / GMP_NUMB_BITS) RefuseSize();
}

void RequireHead(std::span<const int64_t> head, size_t dimension) {
  if (head.size() <= dimension) return;
  throw InvalidArgument("a center of dimension " + std::to_string(dimension) + " cannot start with " +
                        std::to_string(head.size()) + " coordinates");
}

// What Hasher::Text would make of each in turn, in larger pieces.
Digest HashIntegers(const IntegerVector& values, size_t count) {
  constexpr size_t kPiece = 4096;
  const size_t width = values.words();
  SecretArray<char> piece(kPiece + sizeof(uint64_t) + internal::DecimalRoom(width));
  internal::Hasher hasher;
  hasher.Text("exact");
  size_t size = 0;
  for (size_t i = 0; i < count; ++i) {
    char* text = &piece[size + sizeof(uint64_t)];
    const uint64_t length = internal::WriteDecimal(values.data().subspan(i * width, width), text) - text;
    std::memcpy(&piece[size], &length, sizeof length);
    size += sizeof length + length;
    if (size >= kPiece || i + 1 == count)
      hasher.Bytes({reinterpret_cast<const uint8_t*>(piece.data()), std::exchange(size, 0)});
  }
  return hasher.Finish();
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

constinit const internal::Lazy<Digest> origin_digest;

}  // namespace

Center::Center() : any_dimension_(true), digest_(origin_digest.Get([] { return HashDoubles({}); })) {}

Center::Center(SecretArray<double> values, bool is_coset) : is_coset_(is_coset), high_(std::move(values)) {
  const internal::NearestRounding nearest;
  for (double& value : high_) {
    if (!std::isfinite(value)) throw InvalidArgument("a center must be finite, got NaN or infinity");
    value = value == 0 ? 0.0 : is_coset ? -value : value;  // -0 must hash as 0
  }
  zero_from_ = LengthWithoutTrailingZeros(high_);
  digest_ = HashDoubles(high().first(zero_from_));
}

Center::Center(std::span<const Rational> fractions)
    : exact_(std::make_shared<WipedNumbers<Rational>>(std::vector(fractions.begin(), fractions.end()))) {
  const internal::NearestRounding nearest;
  bool are_doubles = true;
  for (const Rational& value : fractions) {
    if (mpz_sizeinbase(value.numerator().get_mpz_t(), 2) > kMaxBits)
      RequireSize(value.numerator() / value.denominator());
    high_.push_back(value.ToDouble());
    Rational rest = std::isfinite(high_.back()) ? Rational(value.mpq() - high_.back()) : value;
    low_.push_back(rest.ToDouble());
    are_doubles = are_doubles && rest == Rational();
    internal::Wipe(rest);
  }
  zero_from_ = LengthWithoutTrailingZeros(fractions);
  if (are_doubles) {
    low_ = {};
    exact_ = {};
    digest_ = HashDoubles(high().first(zero_from_));
    return;
  }
  ScaleFractions(*exact_, kFractionBits, fixed_);
  internal::Hasher hasher;
  hasher.Text("exact");
  for (size_t i = 0; i < zero_from_; ++i) {
    std::string text = fractions[i].ToString();
    hasher.Text(text);
    internal::Wipe(text.data(), text.size());
  }
  digest_ = hasher.Finish();
}

// A preimage builds one of these for each draw, so small integers take one pass, and one array of doubles.
Center::Center(std::span<const int64_t> values, bool is_coset, size_t room) : is_coset_(is_coset) {
  SecretArray<int16_t> shorts(values.size());
  high_.reserve(std::max(room, values.size()));
  high_.resize(values.size());
  if (!internal::ToShorts(values, is_coset, shorts.data(), high_.data())) {
    if (AreDoubles(values)) {
      *this = Center(ToDoubles(values), is_coset);
    } else {
      fixed_.Assign(values);
      *this = FromWords(fixed_, is_coset);
    }
    return;
  }
  zero_from_ = LengthWithoutTrailingZeros(shorts);
  digest_ = HashArray<int16_t>("i16", std::span(shorts).first(zero_from_));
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
  center.zero_from_ = LengthWithoutTrailingZeros(center.high_);
  if (!are_doubles) {
    center.digest_ = HashIntegers(center.fixed_, center.zero_from_);
    return center;
  }
  center.low_ = {};
  center.fixed_ = {};
  center.digest_ = HashDoubles(center.high().first(center.zero_from_));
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

Center Center::Around(std::span<const double> c) { return {ToDoubles(c), false}; }

Center Center::Around(std::span<const int64_t> c) { return {c, false}; }

Center Center::Coset(std::span<const Integer> c) { return FromIntegers(c, true); }

Center Center::Coset(std::span<const int64_t> c) { return {c, true}; }

// The digest leaves out trailing zeros.
Center Center::Coset(std::span<const int64_t> head, size_t dimension) {
  RequireHead(head, dimension);
  Center center(head, true, dimension);
  if (center.low_.empty()) {
    center.high_.resize(dimension);
    return center;
  }
  SecretArray<int64_t> all(dimension);
  std::ranges::copy(head, all.begin());
  return {all, true};
}

// The negative of -2^63 wraps around, and every sampler refuses it either way.
Center Center::Secret(std::span<const int64_t> head, size_t dimension, bool is_coset) {
  RequireHead(head, dimension);
  Center center;
  center.any_dimension_ = false;
  center.is_coset_ = is_coset;
  center.is_secret_ = true;
  center.zero_from_ = head.size();
  center.digest_ = {};
  const std::span<uint64_t> words = center.fixed_.Reset(dimension, 1);
  const uint64_t flip = is_coset ? ~uint64_t{0} : 0;
  for (size_t i = 0; i < head.size(); ++i) words[i] = (static_cast<uint64_t>(head[i]) ^ flip) - flip;
  std::ranges::fill(words.subspan(head.size()), 0);
  return center;
}

void Center::AssignUnkeyed(std::span<const int64_t> values) {
  if (!AreDoubles(values) || !low_.empty() || is_secret_) {
    *this = Around(values);
    return;
  }
  any_dimension_ = is_coset_ = false;
  high_.assign(values.begin(), values.end());
  zero_from_ = LengthWithoutTrailingZeros(high_);
}

void Center::RequireDimension(size_t dimension) const {
  const size_t size = is_secret_ ? fixed_.size() : high_.size();
  if (any_dimension_ || size == dimension) return;
  throw InvalidArgument(std::string(is_coset_ ? "the coset" : "the center") + " has " + std::to_string(size) +
                        " coordinates, but the lattice has dimension " + std::to_string(dimension));
}

Rational Center::operator[](size_t index) const {
  if (index >= zero_from_) return {};
  if (exact_) return (*exact_)[index];
  return low_.empty() && !is_secret_ ? Rational(high_[index]) : Rational(fixed_[index]);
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
