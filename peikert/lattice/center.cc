#include "offcenter/peikert/lattice/center.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "offcenter/ring/short_integers.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter {
namespace {

bool AreDoubles(std::span<const int64_t> values) {
  constexpr int64_t kLimit = int64_t{1} << 53;
  return std::all_of(values.begin(), values.end(), [](int64_t v) { return -kLimit <= v && v <= kLimit; });
}

template <typename From>
SecretArray<double> ToDoubles(std::span<const From> values) {
  return {values.begin(), values.end()};
}

void RequireHead(std::span<const int64_t> head, size_t dimension) {
  if (head.size() <= dimension) return;
  throw InvalidArgument("a center of dimension " + std::to_string(dimension) + " cannot start with " +
                        std::to_string(head.size()) + " coordinates");
}

}  // namespace

Center::Center(SecretArray<double> values, bool is_coset) : is_coset_(is_coset), high_(std::move(values)) {
  const internal::NearestRounding nearest;
  for (double& value : high_) {
    if (!std::isfinite(value)) throw InvalidArgument("a center must be finite, got NaN or infinity");
    value = value == 0 ? 0.0 : is_coset ? -value : value;  // -0 must hash as 0
  }
  FindDigest();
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
  FindDigest(shorts);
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
  zero_from_ = LengthInUse(high_);
}

void Center::AssignUnkeyed(const IntegerVector& values) {
  if (values.words() == 1) return AssignUnkeyed(values.int64s());
  *this = Around(values);
}

void Center::RequireDimension(size_t dimension) const {
  const size_t size = is_secret_ ? fixed_.size() : high_.size();
  if (any_dimension_ || size == dimension) return;
  throw InvalidArgument(std::string(is_coset_ ? "the coset" : "the center") + " has " + std::to_string(size) +
                        " coordinates, but the lattice has dimension " + std::to_string(dimension));
}

Rational Center::operator[](size_t index) const {
  if (index >= zero_from_) return {};
  if (fractions_) return (*fractions_)[index];
  return low_.empty() && !is_secret_ ? Rational(high_[index]) : Rational(fixed_[index]);
}

}  // namespace offcenter
