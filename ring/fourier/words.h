// Integers of a fixed number of words each, in two's complement with the least significant first: the form in
// which they enter and leave the fast transform. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::internal {

struct Words {
  const uint64_t* data = nullptr;
  size_t width = 1;
};

struct MutableWords {
  operator Words() const { return {data, width}; }

  uint64_t* data;
  size_t width;
};

inline Words WordsOf(const IntegerVector& values) { return {values.data().data(), values.words()}; }

bool IsZero(Words values, size_t count);
// The least b for which all lie from -2^b to 2^b - 1.
long MagnitudeBits(Words values, size_t count);
inline long MagnitudeBits(const IntegerVector& values) {
  return MagnitudeBits(WordsOf(values), values.size());
}
// Bounds their Euclidean norm.
long double NormBound(Words values, size_t count);
// How many words hold every integer up to a finite `bound` in size.
size_t WidthFor(long double bound);

// These work modulo 2^(64·out.width).
void CopyWords(Words values, size_t count, MutableWords out);
void AddWords(Words terms, size_t count, MutableWords out);
void SubtractWords(Words terms, size_t count, MutableWords out);

}  // namespace offcenter::internal
