// What stands for a center in the keys of its vectors. It leaves out trailing zeros.
#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/sampler/core/decimal.h"
#include "offcenter/sampler/core/fork.h"

namespace offcenter {
namespace {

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

Digest HashFractions(std::span<const Rational> fractions) {
  internal::Hasher hasher;
  hasher.Text("exact");
  for (const Rational& fraction : fractions) {
    std::string text = fraction.ToString();
    hasher.Text(text);
    internal::Wipe(text.data(), text.size());
  }
  return hasher.Finish();
}

constinit const internal::Lazy<Digest> origin_digest;

}  // namespace

Center::Center() : any_dimension_(true), digest_(origin_digest.Get([] { return HashDoubles({}); })) {}

void Center::FindDigest() {
  zero_from_ = exact_ ? LengthInUse(*exact_) : LengthInUse(high_);
  if (exact_) {
    digest_ = HashFractions(std::span(*exact_).first(zero_from_));
  } else {
    digest_ = low_.empty() ? HashDoubles(high().first(zero_from_)) : HashIntegers(fixed_, zero_from_);
  }
}

void Center::FindDigest(std::span<const int16_t> shorts) {
  zero_from_ = LengthInUse(shorts);
  digest_ = HashArray("i16", shorts.first(zero_from_));
}

}  // namespace offcenter
