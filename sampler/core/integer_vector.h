// A vector of exact integers in one flat buffer, so that a sampler can refill it without allocating.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/secret_array.h"

namespace offcenter {

// It wipes the memory that it gives up. One that was moved from is empty. A call that fills a span throws
// InvalidArgument if the span has another length.
class IntegerVector {
 public:
  IntegerVector() = default;
  explicit IntegerVector(std::span<const Integer> values) { Assign(values); }
  IntegerVector(const IntegerVector& other) { *this = other; }
  IntegerVector(IntegerVector&& other) noexcept { *this = std::move(other); }
  IntegerVector& operator=(const IntegerVector& other);
  IntegerVector& operator=(IntegerVector&& other) noexcept;
  ~IntegerVector() = default;

  void Assign(std::span<const Integer> values);
  void Assign(std::span<const int64_t> values);

  size_t size() const { return size_; }
  // Throws OutOfRange unless index < size().
  Integer operator[](size_t index) const;
  std::vector<Integer> ToIntegers() const;
  // The same, in the memory that `out` already has.
  void CopyToIntegers(std::span<Integer> out) const;

  bool FitsInt64() const;
  // Throws OutOfRange unless FitsInt64().
  void CopyTo(std::span<int64_t> out) const;

  // Each integer is words() words of two's complement, with the least significant first. That is at least
  // one, and may be more than the values need.
  size_t words() const { return words_; }
  std::span<const uint64_t> data() const { return {buffer_.data(), size_ * words_}; }
  // The integers themselves, if words() is 1.
  std::span<const int64_t> int64s() const {
    return {reinterpret_cast<const int64_t*>(buffer_.data()), size_};
  }
  // Changes to the fewest words that hold the values.
  void Narrow();

  // Adds `shift` to each integer.
  void Add(const Integer& shift);

  // Replaces each integer by its residue in [0, modulus). Throws InvalidArgument unless the modulus is
  // positive.
  void Reduce(const Integer& modulus);
  // The residues in [0, modulus), for a modulus from 1 to 2^63.
  void Residues(uint64_t modulus, std::span<int64_t> out) const { Residues(std::span(&modulus, 1), out); }
  // One row for each modulus: out[j·size() + i] is integer i modulo moduli[j].
  void Residues(std::span<const uint64_t> moduli, std::span<int64_t> out) const;

  // The integers in decimal, with one space between neighbours.
  void AppendDecimal(std::string& text) const { AppendDecimal(text, 0, size_, " "); }
  // Those from `first` on. Throws OutOfRange if there are fewer than `count`.
  void AppendDecimal(std::string& text, size_t first, size_t count, std::string_view separator) const;
  // Writes `width` integers on each line, from buffer[start] on, and returns where they end. The buffer grows
  // if it must and never shrinks, so one that is used again is not cleared. `width` must divide size().
  size_t WriteLines(size_t width, std::string& buffer, size_t start) const;

  friend bool operator==(const IntegerVector& a, const IntegerVector& b);

  // Makes room for `size` integers of `words` words, and returns the words for the caller to fill.
  std::span<uint64_t> Reset(size_t size, size_t words);
  std::span<int64_t> ResetInt64(size_t size) {
    return {reinterpret_cast<int64_t*>(Reset(size, 1).data()), size};
  }
  // Throws InvalidArgument unless an output of this size holds the integers `rows` times.
  void RequireRoom(size_t room, size_t rows = 1) const;

 private:
  std::span<const uint64_t> At(size_t index) const { return {&buffer_[index * words_], words_}; }
  std::span<uint64_t> At(size_t index) { return {&buffer_[index * words_], words_}; }
  // Both keep the values, which must fit.
  void Reserve(size_t words_in_all);
  void SetWords(size_t words);

  size_t size_ = 0;
  size_t words_ = 1;
  SecretArray<uint64_t> buffer_;  // never shrinks
};

}  // namespace offcenter
