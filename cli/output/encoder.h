// Turns integers into the bytes of text or of a .npy array. Each thread has its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::cli {

enum class Format { kText, kNpy };

class Encoder {
 public:
  // An array that `waits` is packed for a ScratchFile.
  Encoder(Format format, bool waits) : format_(format), waits_(waits) {}

  // One record for each `width` integers. It may keep `values`, and leave others in their place.
  void AddRows(IntegerVector& values, size_t width);
  // One record of fractions in lowest terms, as text.
  void AddFractions(const IntegerVector& numerators, const Integer& denominator);

  // The bytes, in order.
  std::vector<std::string_view> Parts() const;
  uint64_t records() const { return records_; }
  void Clear() { kept_count_ = size_ = records_ = 0; }

 private:
  char* Room(size_t size);
  void Append(std::string_view bytes);

  Format format_;
  bool waits_;
  // The first of these are bytes of an array as they stand, and come before the buffer's.
  std::vector<IntegerVector> kept_;
  size_t kept_count_ = 0;
  std::string buffer_;  // only grows, so that it is not cleared again and again
  size_t size_ = 0;
  uint64_t records_ = 0;
  IntegerVector narrow_;
};

inline constexpr size_t kNpyHeaderSize = 128;

// For `records` integers or, with a `width`, for as many rows.
std::string NpyHeader(uint64_t records, size_t width);

}  // namespace offcenter::cli
