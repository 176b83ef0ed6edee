// What stands for a center in the keys of its vectors. It leaves out trailing zeros.
#include <algorithm>
#include <cstring>
#include <utility>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/core/decimal.h"
#include "offcenter/sampler/core/fork.h"

namespace offcenter {
namespace {

constexpr std::string_view kShorts = "i16";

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
  return HashArray<int16_t>(kShorts, shorts);
}

// What Hasher::Text would make of each number's text in turn, in larger pieces.
class TextHasher {
 public:
  TextHasher() { hasher_.Text("exact"); }

  // write(text) touches at most `room` characters, and returns where the text ends.
  template <typename Write>
  void Add(size_t room, Write write) {
    if (size_ + sizeof(uint64_t) + room > piece_.size()) {
      Flush();
      piece_.resize(std::max(piece_.size(), sizeof(uint64_t) + room));
    }
    char* text = &piece_[size_ + sizeof(uint64_t)];
    const uint64_t length = write(text) - text;
    std::memcpy(&piece_[size_], &length, sizeof length);
    size_ += sizeof length + length;
  }
  Digest Finish() {
    Flush();
    return hasher_.Finish();
  }

 private:
  void Flush() { hasher_.Bytes({reinterpret_cast<const uint8_t*>(piece_.data()), std::exchange(size_, 0)}); }

  internal::Hasher hasher_;
  SecretArray<char> piece_ = SecretArray<char>(4096);
  size_t size_ = 0;
};

Digest HashIntegers(const IntegerVector& values, size_t count) {
  const size_t width = values.words();
  TextHasher hasher;
  for (size_t i = 0; i < count; ++i) {
    hasher.Add(internal::DecimalRoom(width), [&](char* text) {
      return internal::WriteDecimal(values.data().subspan(i * width, width), text);
    });
  }
  return hasher.Finish();
}

Digest HashFractions(const CenterFractions& fractions, size_t count) {
  TextHasher hasher;
  for (size_t i = 0; i < count; ++i) {
    const CenterFractions::Parts one = fractions.parts(i);
    hasher.Add(
        internal::DecimalRoom(one.numerator.size()) + internal::DecimalRoom(one.denominator.size()) + 2,
        [&](char* text) {
          *text = '-';
          text = internal::WriteDecimal(one.numerator, text + (one.is_negative ? 1 : 0));
          if (one.IsInteger()) return text;
          *text = '/';
          return internal::WriteDecimal(one.denominator, text + 1);
        });
  }
  return hasher.Finish();
}

constinit const internal::Lazy<Digest> origin_digest;

}  // namespace

Center::Center() : any_dimension_(true), digest_(origin_digest.Get([] { return HashDoubles({}); })) {}

void Center::FindDigest() {
  if (fractions_) {
    const CenterFractions& exact = *fractions_;
    zero_from_ = exact.size();
    while (zero_from_ > 0 && exact.parts(zero_from_ - 1).IsZero()) --zero_from_;
    digest_ = HashFractions(exact, zero_from_);
  } else {
    zero_from_ = LengthInUse(high_);
    digest_ = low_.empty() ? HashDoubles(high().first(zero_from_)) : HashIntegers(fixed_, zero_from_);
  }
}

void Center::FindDigest(std::span<const int16_t> shorts) {
  zero_from_ = LengthInUse(shorts);
  FindDigests({{this}}, shorts.data(), zero_from_);
}

void Center::FindDigests(std::span<Center* const> centers, const int16_t* shorts, size_t length) {
  internal::BatchHasher hasher(centers.size());
  hasher.Text(kShorts).Each(shorts, length * sizeof *shorts, length * sizeof *shorts).Finish();
  for (size_t i = 0; i < centers.size(); ++i)
    std::ranges::copy(hasher.digest(i), centers[i]->digest_.begin());
}

}  // namespace offcenter
