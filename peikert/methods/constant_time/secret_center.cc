#include "offcenter/peikert/methods/constant_time/secret_center.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal {
namespace {

using Digests = std::array<Digest, BatchHasher::kMaxCount>;

// Of the first `dimension` values of each center, modulo the size of Word. Those that are missing are zeros.
template <typename Word>
Digests HashAs(std::string_view kind, std::span<const uint64_t* const> centers, size_t size,
               size_t dimension) {
  constexpr size_t kPiece = 512 / sizeof(Word);
  BatchHasher hasher(centers.size());
  hasher.Text(kind);
  std::array<std::array<Word, kPiece>, BatchHasher::kMaxCount> pieces;
  for (size_t done = 0; done < dimension; done += kPiece) {
    const size_t count = std::min(kPiece, dimension - done);
    const size_t given = std::min(count, size - std::min(size, done));
    for (size_t lane = 0; lane < centers.size(); ++lane) {
      for (size_t i = 0; i < given; ++i) pieces[lane][i] = static_cast<Word>(centers[lane][done + i]);
      std::fill(pieces[lane].begin() + given, pieces[lane].begin() + count, 0);
    }
    hasher.Each(pieces.data(), sizeof pieces[0], count * sizeof(Word));
  }
  Wipe(pieces.data(), centers.size() * sizeof pieces[0]);
  hasher.Finish();
  Digests digests{};
  for (size_t lane = 0; lane < centers.size(); ++lane)
    std::ranges::copy(hasher.digest(lane), digests[lane].begin());
  return digests;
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

Digest ConstantTimeDigest(const Center& center, const Center::FixedPoint& point, size_t dimension, int bits) {
  if (point.fraction_bits != 0) return center.digest();
  Digest digest;
  ConstantTimeDigests({{point.values->data().data()}}, center.zero_from(), dimension, bits, &digest);
  return digest;
}

// Each form that the public sizes allow is hashed, and a mask picks among them.
void ConstantTimeDigests(std::span<const uint64_t* const> centers, size_t size, size_t dimension, int bits,
                         Digest* out) {
  const size_t half = (dimension + 1) / 2;
  std::array<uint64_t, BatchHasher::kMaxCount> wide{};
  std::array<uint64_t, BatchHasher::kMaxCount> late{};
  for (size_t lane = 0; lane < centers.size(); ++lane) {
    for (size_t i = 0; bits >= 15 && i < size; ++i) wide[lane] |= (centers[lane][i] + 0x8000) >> 16;
    for (size_t i = half; i < size; ++i) late[lane] |= centers[lane][i];
  }
  const auto select = [&](const auto& conditions, const Digests& if_nonzero, Digests otherwise) {
    for (size_t lane = 0; lane < centers.size(); ++lane)
      otherwise[lane] = Select(conditions[lane], if_nonzero[lane], otherwise[lane]);
    return otherwise;
  };
  const auto of_first = [&](size_t count) {
    const Digests shorts = HashAs<uint16_t>("all i16", centers, size, count);
    return bits < 15 ? shorts : select(wide, HashAs<uint64_t>("all i64", centers, size, count), shorts);
  };
  const Digests digests = size <= half ? of_first(half) : select(late, of_first(dimension), of_first(half));
  std::copy_n(digests.begin(), centers.size(), out);
}

}  // namespace offcenter::internal
