#include "offcenter/peikert/narrow_words.h"

#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal {

using namespace secret_word;

bool FitBits(std::span<const uint64_t> words, size_t width, int bits) {
  uint64_t excess = 0;
  for (size_t i = 0; i < words.size(); i += width) {
    const uint64_t sign = Sign(words[i]);
    excess |= (words[i] ^ sign) >> (bits - 1);
    for (size_t w = 1; w < width; ++w) excess |= words[i + w] ^ sign;
  }
  // The caller is refused or not.
  return Reveal(IsZero(excess));
}

bool CenterResidues(std::span<uint64_t> residues, uint64_t q) {
  uint64_t all_below = ~uint64_t{0};
  for (uint64_t& value : residues) {
    // With q ≤ 2^63 and the value below 2^63, neither difference wraps past its sign.
    all_below &= Sign(~value & (value - q));
    value -= q & Sign((q >> 1) - value);
  }
  // The caller is refused or not.
  return Reveal(all_below);
}

void ReduceHidden(std::span<int64_t> values, const Modulus& q) {
  for (int64_t& value : values) value = q.Reduce(value, [](uint64_t mask) { return Opaque(mask); });
}

}  // namespace offcenter::internal
