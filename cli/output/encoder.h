// Turns integers into the bytes of text or of a .npy array. Each thread has its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

enum class Format { kText, kNpy };

class Encoder {
 public:
  explicit Encoder(Format format) : format_(format) {}

  // One record each.
  void AddIntegers(std::span<const int64_t> values);
  void AddInteger(const Integer& value);
  // One record.
  void AddVector(const IntegerVector& vector) { AddRows(vector, vector.size()); }
  // One record for each `width` integers.
  void AddRows(const IntegerVector& values, size_t width);

  std::string_view bytes() const { return {buffer_.data(), size_}; }
  uint64_t records() const { return records_; }
  void Clear() { size_ = records_ = 0; }

 private:
  char* Room(size_t size);
  void Append(std::span<const int64_t> values, char separator);
  void Append(std::string_view bytes);

  Format format_;
  std::string buffer_;  // only grows, so that it is not cleared again and again
  size_t size_ = 0;
  uint64_t records_ = 0;
  std::vector<int64_t> words_;
  std::string digits_;
};

inline constexpr size_t kNpyHeaderSize = 128;

// For `records` integers or, with a `width`, for as many rows.
std::string NpyHeader(uint64_t records, size_t width);

}  // namespace offcenter::cli
