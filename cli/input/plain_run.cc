#include "offcenter/cli/input/plain_run.h"

#include <bit>
#include <cstring>

#include "offcenter/cli/input/number.h"

namespace offcenter::cli {
namespace {

constexpr uint64_t kEachByte = 0x0101010101010101;
// A sign and 19 digits.
constexpr size_t kLongestInteger = 20;

// Eight characters with the first in the lowest byte, each digit as its value.
uint64_t EightFrom(const char* text) {
  uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes ^ kEachByte * '0';
}

bool AreDigits(uint64_t bytes) { return (((bytes + kEachByte * 0x76) | bytes) & kEachByte * 0x80) == 0; }

uint64_t ValueOfEight(uint64_t digits) {
  const uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  const uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
  return fours * (uint64_t{10000} << 32 | 1) >> 32;
}

// Takes integers of up to 15 characters that a gap follows, as long as the text has room for its loads, and
// moves `next` and `out` past them. Each one's place waits for the length of the last, so that is found by
// one bit, which sets every gap apart from the digits. The true checks and the sign hold nothing up.
template <size_t kGap>
void TakeShortIntegers(std::string_view text, const char* gap, size_t& next, std::span<int64_t>& out) {
  constexpr uint64_t kMarks = kEachByte * 0x10;
  constexpr uint64_t kPowers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
  char between[kGap];
  std::memcpy(between, gap, kGap);
  size_t at = next + kGap;
  size_t count = 0;
  for (; count < out.size() && at + 16 + kGap <= text.size(); ++count) {
    uint64_t first = EightFrom(&text[at]);
    const uint64_t ends = first & kMarks << 8;
    const uint64_t sign = static_cast<uint8_t>(first) == ('-' ^ '0') ? UINT64_MAX : 0;
    const bool starts_with_zero = static_cast<uint8_t>(first >> (sign & 8)) == 0;
    first &= ~(sign & 0xff);
    size_t size = 0;
    uint64_t value = 0;
    if (ends != 0) {
      size = std::countr_zero(ends) / 8;
      first <<= 64 - 8 * size;
      if (!AreDigits(first)) break;
      value = ValueOfEight(first);
    } else {
      uint64_t second = EightFrom(&text[at + 8]);
      if ((second & kMarks) == 0) break;
      const size_t more = std::countr_zero(second & kMarks) / 8;
      second = second << 8 << (56 - 8 * more);
      if (!AreDigits(first) || !AreDigits(second)) break;
      size = 8 + more;
      value = ValueOfEight(first) * kPowers[more] + ValueOfEight(second);
    }
    if ((starts_with_zero && size > 1) || size + sign == 0) break;
    if (std::memcmp(&text[at + size], between, kGap) != 0) break;
    out[count] = static_cast<int64_t>((value ^ sign) - sign);
    at += size + kGap;
  }
  next = at - kGap;
  out = out.subspan(count);
}

// Takes any one, after its gap. It waits for no more text than a word's reader would.
bool TakeInteger(TextStream& text, size_t gap_size, size_t& next, int64_t& out) {
  const size_t start = next + gap_size;
  size_t size = text.PeekAt(start) == '-' ? 1 : 0;
  const bool starts_with_zero = text.PeekAt(start + size) == '0';
  while (size <= kLongestInteger && IsDigit(static_cast<char>(text.PeekAt(start + size)))) ++size;
  if (size > kLongestInteger || (starts_with_zero && size > 1)) return false;
  const std::optional<int64_t> word = ToWord(ScanNumber(text.Available().substr(start, size)));
  if (!word) return false;
  out = *word;
  next = start + size;
  return true;
}

}  // namespace

std::optional<size_t> PeekPlainRun(TextStream& text, std::string_view gap, std::span<int64_t> out) {
  size_t next = 0;
  for (; !out.empty(); out = out.subspan(1)) {
    for (size_t i = 0; i < gap.size(); ++i) {
      if (text.PeekAt(next + i) != gap[i]) return std::nullopt;
    }
    std::span<int64_t> but_last = out.first(out.size() - 1);
    (gap.size() == 1 ? TakeShortIntegers<1> : TakeShortIntegers<2>)(text.Available(), gap.data(), next,
                                                                    but_last);
    out = out.last(but_last.size() + 1);
    if (!TakeInteger(text, gap.size(), next, out[0])) return std::nullopt;
  }
  return next;
}

}  // namespace offcenter::cli
