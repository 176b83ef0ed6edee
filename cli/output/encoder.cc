#include "offcenter/cli/output/encoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

constexpr uint64_t kZeros = 0x3030303030303030;  // "00000000"
constexpr uint64_t kEightDigits = 100'000'000;
// A sign, 19 digits and a separator; and what a store of a whole word writes past its digits.
constexpr size_t kLongestInteger = 21;
constexpr size_t kOverrun = 8;
const char* const kNotInt64 = "a value does not fit int64; use --format text";

// The four digits of each number, as values in bytes with the most significant first.
constexpr std::array<uint32_t, 10000> kFourDigits = [] {
  std::array<uint32_t, 10000> table{};
  for (uint32_t i = 0; i < table.size(); ++i)
    table[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
  return table;
}();

uint64_t EightDigits(uint64_t value) {
  const auto small = static_cast<uint32_t>(value);
  return kFourDigits[small / 10000] | uint64_t{kFourDigits[small % 10000]} << 32;
}

char* PutAll(char* out, uint64_t digits) {
  digits |= kZeros;
  std::memcpy(out, &digits, 8);
  return out + 8;
}

// Random lengths would defeat the branch predictor, so the leading zeros are counted and shifted out.
char* PutTrimmed(char* out, uint64_t digits) {
  const int zero_bits = std::countr_zero(digits | uint64_t{1} << 56) & ~7;
  return PutAll(out, digits >> zero_bits) - zero_bits / 8;
}

char* PutDecimal(char* out, int64_t value) {
  *out = '-';
  out += static_cast<int>(value < 0);
  const auto sign = static_cast<uint64_t>(value >> 63);
  const uint64_t magnitude = (static_cast<uint64_t>(value) ^ sign) - sign;
  if (magnitude < kEightDigits) return PutTrimmed(out, EightDigits(magnitude));
  const uint64_t high = magnitude / kEightDigits;
  if (high < kEightDigits) {
    out = PutTrimmed(out, EightDigits(high));
  } else {
    out = PutAll(PutTrimmed(out, EightDigits(high / kEightDigits)), EightDigits(high % kEightDigits));
  }
  return PutAll(out, EightDigits(magnitude % kEightDigits));
}

}  // namespace

char* Encoder::Room(size_t size) {
  if (buffer_.size() - size_ < size) buffer_.resize(std::max(size_ + size, buffer_.size() * 3 / 2));
  return buffer_.data() + size_;
}

void Encoder::Append(std::string_view bytes) { size_ += bytes.copy(Room(bytes.size()), bytes.size()); }

void Encoder::Append(std::span<const int64_t> values, char separator) {
  if (format_ == Format::kNpy)
    return Append({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  char* out = Room(values.size() * kLongestInteger + kOverrun);
  for (const int64_t value : values) {
    out = PutDecimal(out, value);
    *out++ = separator;
  }
  size_ = out - buffer_.data();
}

void Encoder::AddIntegers(std::span<const int64_t> values) {
  Append(values, '\n');
  records_ += values.size();
}

void Encoder::AddInteger(const Integer& value) {
  if (value.fits_slong_p()) {
    const int64_t word = value.get_si();
    return AddIntegers({&word, 1});
  }
  if (format_ == Format::kNpy) throw OutOfRange(kNotInt64);
  char* const out = Room(mpz_sizeinbase(value.get_mpz_t(), 10) + 2);
  size_ += std::strlen(mpz_get_str(out, 10, value.get_mpz_t()));
  buffer_[size_++] = '\n';
  ++records_;
}

void Encoder::AddRows(const IntegerVector& values, size_t width) {
  if (values.size() == 0) return;
  records_ += values.size() / width;
  if (!values.FitsInt64()) {
    if (format_ == Format::kNpy) throw OutOfRange(kNotInt64);
    digits_.clear();
    const size_t run = width == 1 ? values.size() : width;
    for (size_t first = 0; first < values.size(); first += run) {
      values.AppendDecimal(digits_, first, run, width == 1 ? "\n" : " ");
      digits_ += '\n';
    }
    return Append(digits_);
  }
  std::span<const int64_t> words(reinterpret_cast<const int64_t*>(values.data().data()), values.size());
  if (values.words() > 1) {
    words_.resize(values.size());
    values.CopyTo(words_);
    words = words_;
  }
  if (format_ == Format::kNpy || width == 1) return Append(words, '\n');
  for (size_t first = 0; first < words.size(); first += width) {
    Append(words.subspan(first, width), ' ');
    buffer_[size_ - 1] = '\n';
  }
}

std::string NpyHeader(uint64_t records, size_t width) {
  std::string header("\x93NUMPY\1\0\0\0", 10);
  header[8] = static_cast<char>(kNpyHeaderSize - header.size());
  header += "{'descr': '<i8', 'fortran_order': False, 'shape': (" + std::to_string(records) +
            (width == 0 ? "," : ", " + std::to_string(width)) + "), }";
  header.resize(kNpyHeaderSize - 1, ' ');
  return header + '\n';
}

}  // namespace offcenter::cli
