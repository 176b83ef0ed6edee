#include "offcenter/peikert/methods/constant_time/secret_center.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal {
namespace {

// Of the first `dimension` values, modulo the size of Word. Those that are missing are zeros.
template <typename Word>
Digest HashAs(std::string_view kind, std::span<const uint64_t> values, size_t dimension) {
  Hasher hasher;
  hasher.Text(kind);
  std::array<Word, 512> piece;
  for (size_t done = 0; done < dimension; done += piece.size()) {
    const size_t count = std::min(piece.size(), dimension - done);
    const size_t given = std::min(count, values.size());
    for (size_t i = 0; i < given; ++i) piece[i] = static_cast<Word>(values[i]);
    std::fill(piece.begin() + given, piece.begin() + count, 0);
    values = values.subspan(given);
    hasher.Bytes({reinterpret_cast<const uint8_t*>(piece.data()), count * sizeof(Word)});
  }
  Wipe(piece.data(), sizeof piece);
  return hasher.Finish();
}

Digest Select(uint64_t condition, const Digest& if_nonzero, Digest otherwise) {
  const uint64_t mask = secret_word::Opaque(0 - ((condition | (0 - condition)) >> 63));
  for (size_t i = 0; i < otherwise.size(); ++i) otherwise[i] ^= mask & (otherwise[i] ^ if_nonzero[i]);
  return otherwise;
}

}  // namespace

void SecretResidues(std::span<const int64_t> values, Modulus modulus, int64_t* out) {
  const auto hide = [](uint64_t mask) { return secret_word::Opaque(mask); };
  for (const int64_t value : values) *out++ = modulus.Reduce(value, hide);
}

bool ExceedsLimit(const Center& center, const Center::FixedPoint& point, int bits) {
  const uint64_t limit = uint64_t{1} << bits;
  if (point.fraction_bits != 0) {
    return std::ranges::any_of(center.high(),
                               [&](double value) { return std::abs(value) > static_cast<double>(limit); });
  }
  if (point.values->words() > 1) return true;
  // The size of -2^63 wraps around, and is still above every limit.
  uint64_t room = 0;
  for (const uint64_t value : point.values->data().first(center.zero_from())) {
    const uint64_t sign = 0 - (value >> 63);
    room |= limit - ((value ^ sign) - sign);
  }
  // Safe: it is 0 for all centers that are not refused.
  return secret_word::Reveal(room >> 63);
}

// Each form that the public sizes allow is hashed, and a mask picks among them.
Digest ConstantTimeDigest(const Center& center, const Center::FixedPoint& point, size_t dimension, int bits) {
  if (point.fraction_bits != 0) return center.digest();
  const std::span<const uint64_t> values = point.values->data().first(center.zero_from());
  const size_t half = (dimension + 1) / 2;
  uint64_t wide = 0;
  uint64_t late = 0;
  for (size_t i = 0; bits >= 15 && i < values.size(); ++i) wide |= (values[i] + 0x8000) >> 16;
  for (size_t i = half; i < values.size(); ++i) late |= values[i];
  const auto of_first = [&](size_t count) {
    const Digest shorts = HashAs<uint16_t>("all i16", values, count);
    return bits < 15 ? shorts : Select(wide, HashAs<uint64_t>("all i64", values, count), shorts);
  };
  return values.size() <= half ? of_first(half) : Select(late, of_first(dimension), of_first(half));
}

}  // namespace offcenter::internal
