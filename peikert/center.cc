#include "offcenter/peikert/center.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter {
namespace {

template <typename T>
size_t LengthWithoutTrailingZeros(const std::vector<T>& values) {
  return values.rend() - std::find_if(values.rbegin(), values.rend(), [](const T& v) { return v != T(); });
}

template <typename T>
Digest HashArray(std::string_view kind, std::span<const T> values) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  return internal::Hasher().Text(kind).Bytes({bytes, values.size_bytes()}).Finish();
}

// Hashing is a large part of a draw with a new center, so small integers take two bytes each.
Digest HashDoubles(std::span<const double> values) {
  std::vector<int16_t> shorts(values.size());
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

template <typename To, typename From>
std::vector<To> Converted(std::span<const From> values) {
  return {values.begin(), values.end()};
}

}  // namespace

Center::Center() {
  static const Digest origin = HashDoubles({});
  any_dimension_ = true;
  digest_ = origin;
}

Center::Center(std::vector<double> values, bool is_coset) : is_coset_(is_coset), high_(std::move(values)) {
  const internal::NearestRounding nearest;
  for (double& value : high_) {
    if (!std::isfinite(value)) throw InvalidArgument("a center must be finite, got NaN or infinity");
    value = value == 0 ? 0.0 : is_coset ? -value : value;  // -0 must hash as 0
  }
  zero_from_ = LengthWithoutTrailingZeros(high_);
  digest_ = HashDoubles(high().first(zero_from_));
}

Center::Center(std::vector<Rational> values, bool is_coset) : is_coset_(is_coset), exact_(std::move(values)) {
  const internal::NearestRounding nearest;
  bool are_doubles = true;
  for (Rational& value : exact_) {
    if (is_coset) value = -value.mpq();
    const Integer whole = value.numerator() / value.denominator();
    if (mpz_sizeinbase(whole.get_mpz_t(), 2) > kMaxBits) {
      throw OutOfRange("a center's coordinates must be below 2^" + std::to_string(kMaxBits) + " in size");
    }
    high_.push_back(value.ToDouble());
    const Rational rest = std::isfinite(high_.back()) ? Rational(value.mpq() - high_.back()) : value;
    low_.push_back(rest.ToDouble());
    are_doubles = are_doubles && rest == Rational();
  }
  zero_from_ = LengthWithoutTrailingZeros(exact_);
  if (are_doubles) {
    low_ = {};
    exact_ = {};
    digest_ = HashDoubles(high().first(zero_from_));
    return;
  }
  internal::Hasher hasher;
  hasher.Text("exact");
  for (size_t i = 0; i < zero_from_; ++i) hasher.Text(exact_[i].ToString());
  digest_ = hasher.Finish();
}

// A preimage builds one of these for each draw, so small integers take loops that the compiler vectorises.
Center::Center(std::span<const int64_t> values, bool is_coset) : is_coset_(is_coset) {
  const uint64_t flip = is_coset ? ~uint64_t{0} : 0;
  uint64_t biased = 0;
  std::vector<int16_t> shorts(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t value = (static_cast<uint64_t>(values[i]) ^ flip) - flip;
    biased |= value + 0x8000;
    shorts[i] = static_cast<int16_t>(value);
  }
  if (biased > 0xFFFF) {
    *this = AreDoubles(values) ? Center(Converted<double>(values), is_coset)
                               : Center(Converted<Rational>(values), is_coset);
    return;
  }
  high_.assign(shorts.begin(), shorts.end());
  zero_from_ = LengthWithoutTrailingZeros(shorts);
  digest_ = HashArray<int16_t>("i16", std::span(shorts).first(zero_from_));
}

Center Center::FromWords(const IntegerVector& values, bool is_coset) {
  return {Converted<Rational, Integer>(values.ToIntegers()), is_coset};
}

Center Center::Around(std::span<const Rational> c) { return {Converted<Rational>(c), false}; }

Center Center::Around(std::span<const double> c) { return {Converted<double>(c), false}; }

Center Center::Around(std::span<const int64_t> c) { return {c, false}; }

Center Center::Coset(std::span<const Integer> c) { return {Converted<Rational>(c), true}; }

Center Center::Coset(std::span<const int64_t> c) { return {c, true}; }

void Center::RequireDimension(size_t dimension) const {
  if (any_dimension_ || high_.size() == dimension) return;
  throw InvalidArgument(std::string(is_coset_ ? "the coset" : "the center") + " has " +
                        std::to_string(high_.size()) + " coordinates, but the lattice has dimension " +
                        std::to_string(dimension));
}

Rational Center::operator[](size_t index) const {
  if (index >= zero_from_) return {};
  return exact_.empty() ? Rational(high_[index]) : exact_[index];
}

}  // namespace offcenter
