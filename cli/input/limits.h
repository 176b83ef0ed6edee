// The limits on input files. docs/reference/input.md states them. One number's limits are in
// sampler/core/rational.h.
#pragma once

#include <cstddef>

namespace offcenter::cli {

inline constexpr size_t kMaxInputDegree = size_t{1} << 20;
inline constexpr size_t kMaxInputRank = 4096;  // rows, and columns
inline constexpr size_t kMaxNesting = 16;
inline constexpr size_t kMaxHeaderLines = 32;
// The bytes that a reader of text looks ahead.
inline constexpr size_t kLookAhead = 4096;

// Of what is held at once: a polynomial, a matrix, a vector or one target.
inline constexpr size_t kMaxNumbers = size_t{1} << 22;
// Of a table of numbers, which is converted row by row, and the bytes that each may have beside the limit
// below.
inline constexpr size_t kMaxTableNumbers = kMaxInputRank * kMaxInputRank;
inline constexpr size_t kFreeBytesInTable = 32;
inline constexpr size_t kMaxRows = size_t{1} << 21;
inline constexpr size_t kMaxTextBytes = size_t{1} << 27;
inline constexpr size_t kMaxValueBytes = size_t{1} << 27;

}  // namespace offcenter::cli
