#include <array>
#include <charconv>
#include <cstring>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

// Past this, GMP's subquadratic conversion is faster.
constexpr size_t kMaxWords = 32;

constexpr uint64_t kChunk = 10'000'000'000'000'000'000U;
constexpr size_t kChunkDigits = 19;

// Divides by kChunk in place, and returns the remainder. After Möller and Granlund, "Improved division by
// invariant integers", which needs a divisor with its top bit set.
uint64_t DivideByChunk(std::span<mp_limb_t> limbs) {
  constexpr auto kInverse = static_cast<uint64_t>(~__uint128_t{0} / kChunk);
  uint64_t rest = 0;
  for (size_t i = limbs.size(); i-- > 0;) {
    const __uint128_t estimate = __uint128_t{rest} * kInverse + (__uint128_t{rest} << 64 | limbs[i]);
    uint64_t quotient = static_cast<uint64_t>(estimate >> 64) + 1;
    rest = limbs[i] - quotient * kChunk;
    const uint64_t over = rest > static_cast<uint64_t>(estimate) ? UINT64_MAX : 0;
    quotient += over;
    rest += over & kChunk;
    if (rest >= kChunk) [[unlikely]] {
      ++quotient;
      rest -= kChunk;
    }
    limbs[i] = quotient;
  }
  return rest;
}

// All kChunkDigits digits.
void WriteChunk(uint64_t chunk, char* digits) {
  static constexpr auto kQuads = [] {
    std::array<std::array<char, 4>, 10000> quads{};
    for (int i = 0; i < 10000; ++i) {
      for (int place = 3, rest = i; place >= 0; --place, rest /= 10)
        quads[i][place] = static_cast<char>('0' + rest % 10);
    }
    return quads;
  }();
  for (size_t end = kChunkDigits; end > 3; end -= 4, chunk /= 10000) {
    std::memcpy(digits + end - 4, kQuads[chunk % 10000].data(), 4);
  }
  std::memcpy(digits, kQuads[chunk].data() + 1, 3);
}

// Writes integers of up to kMaxWords words, from their last digit back.
class Printer {
 public:
  Printer() = default;
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;
  ~Printer() {
    internal::Wipe(limbs_.data(), sizeof limbs_);
    internal::Wipe(digits_.data(), sizeof digits_);
  }

  std::string_view Print(std::span<const uint64_t> value) {
    char* const end = digits_.data() + digits_.size();
    if (value.size() == 1) {
      return {digits_.data(), std::to_chars(digits_.data(), end, static_cast<int64_t>(value[0])).ptr};
    }
    size_t size = internal::Magnitude(value, limbs_.data());
    char* start = end;
    do {
      start -= kChunkDigits;
      WriteChunk(DivideByChunk({limbs_.data(), size}), start);
      if (size > 0 && limbs_[size - 1] == 0) --size;
    } while (size > 0);
    while (start + 1 < end && *start == '0') ++start;
    if (internal::SignWord(value.back()) != 0) *--start = '-';
    return {start, end};
  }

 private:
  std::array<mp_limb_t, kMaxWords> limbs_;
  std::array<char, (kMaxWords + 1) * kChunkDigits + 1> digits_;  // a word has 19.27 digits
};

}  // namespace

void IntegerVector::AppendDecimal(std::string& text, size_t first, size_t count,
                                  std::string_view separator) const {
  if (first > size_ || count > size_ - first) {
    throw OutOfRange(std::to_string(count) + " integers from index " + std::to_string(first) +
                     " are past a vector of " + std::to_string(size_));
  }
  Printer printer;
  for (size_t i = first; i < first + count; ++i) {
    if (i > first) {
      for (const char c : separator) text += c;
    }
    if (words_ <= kMaxWords) {
      text += printer.Print(At(i));
    } else {
      text += (*this)[i].get_str();
    }
  }
}

}  // namespace offcenter
