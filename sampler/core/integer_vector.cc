#include "offcenter/sampler/core/integer_vector.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "offcenter/sampler/core/decimal.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

using internal::SignWord;

// The fewest words, from `least` up, that hold the same integer.
size_t WordsInUse(std::span<const uint64_t> words, size_t least = 1) {
  size_t used = words.size();
  while (used > least && words[used - 1] == SignWord(words[used - 2])) --used;
  return used;
}

}  // namespace

IntegerVector& IntegerVector::operator=(const IntegerVector& other) {
  if (this != &other) std::ranges::copy(other.data(), Reset(other.size_, other.words_).begin());
  return *this;
}

IntegerVector& IntegerVector::operator=(IntegerVector&& other) noexcept {
  if (this == &other) return *this;
  buffer_ = std::exchange(other.buffer_, {});
  size_ = std::exchange(other.size_, 0);
  words_ = std::exchange(other.words_, 1);
  return *this;
}

void IntegerVector::Assign(std::span<const Integer> values) {
  size_t words = 1;
  for (const Integer& value : values) {
    if (mpz_size(value.get_mpz_t()) >= words) words = std::max(words, internal::WordsFor(value));
  }
  Reset(values.size(), words);
  for (size_t i = 0; i < size_; ++i) internal::StoreWords(values[i], At(i));
}

void IntegerVector::Assign(std::span<const int64_t> values) {
  const std::span<uint64_t> words = Reset(values.size(), 1);
  if (!words.empty()) std::memmove(words.data(), values.data(), words.size_bytes());
}

Integer IntegerVector::operator[](size_t index) const {
  if (index >= size_) {
    throw OutOfRange("index " + std::to_string(index) + " is past a vector of " + std::to_string(size_));
  }
  Integer value;
  internal::LoadWords(At(index), value);
  return value;
}

std::vector<Integer> IntegerVector::ToIntegers() const {
  std::vector<Integer> values(size_);
  CopyToIntegers(values);
  return values;
}

void IntegerVector::CopyToIntegers(std::span<Integer> out) const {
  RequireRoom(out.size());
  for (size_t i = 0; i < size_; ++i) internal::LoadWords(At(i), out[i]);
}

bool IntegerVector::FitsInt64() const {
  for (size_t i = 0; words_ > 1 && i < size_; ++i) {
    if (WordsInUse(At(i)) > 1) return false;
  }
  return true;
}

void IntegerVector::CopyTo(std::span<int64_t> out) const {
  RequireRoom(out.size());
  if (!FitsInt64()) throw OutOfRange("a coefficient does not fit in 64 bits; read it as an Integer");
  const size_t words = words_;
  if (words == 1 && !out.empty()) {
    std::memmove(out.data(), buffer_.data(), out.size_bytes());
    return;
  }
  for (size_t i = 0; i < out.size(); ++i) out[i] = static_cast<int64_t>(buffer_[i * words]);
}

void IntegerVector::Narrow() {
  size_t words = 1;
  for (size_t i = 0; words < words_ && i < size_; ++i) words = WordsInUse(At(i), words);
  SetWords(words);
}

void IntegerVector::Add(const Integer& shift) {
  if (shift == 0) return;
  SetWords(std::max(words_, internal::WordsFor(shift)) + 1);
  Reserve((size_ + 1) * words_);
  const std::span<uint64_t> addend = At(size_);
  internal::StoreWords(shift, addend);
  for (size_t i = 0; i < size_; ++i) {
    const std::span<uint64_t> value = At(i);
    __uint128_t sum = 0;
    for (size_t j = 0; j < value.size(); ++j) {
      sum = (sum >> 64) + value[j] + addend[j];
      value[j] = static_cast<uint64_t>(sum);
    }
  }
  Narrow();
}

void IntegerVector::AppendDecimal(std::string& text, size_t first, size_t count,
                                  std::string_view separator) const {
  if (first > size_ || count > size_ - first) {
    throw OutOfRange(std::to_string(count) + " integers from index " + std::to_string(first) +
                     " are past a vector of " + std::to_string(size_));
  }
  // Short pieces are gathered first, since each append costs more than their digits.
  constexpr size_t kPiece = 512;
  const size_t room = internal::DecimalRoom(words_) + separator.size();
  std::array<char, 2 * kPiece> local;
  SecretArray<char> large(room > kPiece ? kPiece + room : 0);
  char* const piece = large.empty() ? local.data() : large.data();
  char* end = piece;
  for (size_t i = first; i < first + count; ++i) {
    if (i > first) {
      for (const char c : separator) *end++ = c;
    }
    end = internal::WriteDecimal(At(i), end);
    if (end >= piece + kPiece) text.append(piece, std::exchange(end, piece) - piece);
  }
  text.append(piece, end - piece);
  internal::Wipe(local.data(), local.size());
}

size_t IntegerVector::WriteLines(size_t width, std::string& buffer, size_t start) const {
  if (width == 0 || size_ % width != 0) throw InvalidArgument("the width of a line must divide the size");
  const size_t end = start + internal::DecimalRoom(size_ * words_) + size_;
  if (buffer.size() < end) buffer.resize(std::max(end, buffer.size() * 3 / 2));
  char* out = &buffer[start];
  if (width == 1) return internal::WriteDecimals(data(), words_, '\n', out) - buffer.data();
  for (size_t first = 0; first < size_; first += width) {
    out = internal::WriteDecimals(data().subspan(first * words_, width * words_), words_, ' ', out);
    out[-1] = '\n';
  }
  return out - buffer.data();
}

bool operator==(const IntegerVector& a, const IntegerVector& b) {
  if (a.size_ != b.size_) return false;
  if (a.words_ == b.words_) return std::ranges::equal(a.data(), b.data());
  for (size_t i = 0; i < a.size_; ++i) {
    if (!std::ranges::equal(a.At(i).first(WordsInUse(a.At(i))), b.At(i).first(WordsInUse(b.At(i)))))
      return false;
  }
  return true;
}

std::span<uint64_t> IntegerVector::Reset(size_t size, size_t words) {
  if (words == 0) throw InvalidArgument("an integer takes at least one word");
  if (size > buffer_.max_size() / words) {
    throw OutOfRange("a vector of " + std::to_string(size) + " integers is too long for any memory");
  }
  Reserve(size * words);
  size_ = size;
  words_ = words;
  return {buffer_.data(), size * words};
}

void IntegerVector::RequireRoom(size_t room, size_t rows) const {
  if (room == rows * size_) return;
  throw InvalidArgument("the output has room for " + std::to_string(room) + " integers, not " +
                        std::to_string(rows * size_));
}

void IntegerVector::Reserve(size_t words_in_all) {
  if (words_in_all <= buffer_.size()) return;
  SecretArray<uint64_t> larger(words_in_all);
  std::ranges::copy(data(), larger.begin());
  buffer_ = std::move(larger);
}

void IntegerVector::SetWords(size_t words) {
  Reserve(size_ * words);
  const size_t old = std::exchange(words_, words);
  uint64_t* all = buffer_.data();
  for (size_t i = 0; words < old && i < size_; ++i) {
    for (size_t j = 0; j < words; ++j) all[i * words + j] = all[i * old + j];
  }
  for (size_t i = size_; words > old && i-- > 0;) {
    const uint64_t sign = SignWord(all[i * old + old - 1]);
    for (size_t j = words; j-- > 0;) all[i * words + j] = j < old ? all[i * old + j] : sign;
  }
}

}  // namespace offcenter
