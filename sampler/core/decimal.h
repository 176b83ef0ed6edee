// Integers of a fixed number of words, in decimal. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace offcenter::internal {

// How many characters WriteDecimal may touch. A word has 19.27 digits.
constexpr size_t DecimalRoom(size_t words) { return 20 * words + 8; }

// Of two's complement, with the least significant word first. Returns where the text ends.
char* WriteDecimal(std::span<const uint64_t> value, char* out);
// The same for each `words` of `values`, with the separator after each.
char* WriteDecimals(std::span<const uint64_t> values, size_t words, char separator, char* out);

}  // namespace offcenter::internal
