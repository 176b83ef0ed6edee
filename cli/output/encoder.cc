#include "offcenter/cli/output/encoder.h"

#include <algorithm>
#include <utility>

#include "offcenter/cli/output/scratch_file.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

// A shorter vector is cheaper to copy than to write as a part of its own.
constexpr size_t kLeastKept = 256;

std::string_view BytesOf(const IntegerVector& values) {
  return {reinterpret_cast<const char*>(values.data().data()), values.data().size_bytes()};
}

}  // namespace

void Encoder::AddRows(IntegerVector& values, size_t width) {
  if (values.size() == 0) return;
  records_ += values.size() / width;
  const bool fits = values.FitsInt64();
  if (fits && values.words() > 1) {
    values.CopyTo(narrow_.ResetInt64(values.size()));
  }
  IntegerVector& shortest = fits && values.words() > 1 ? narrow_ : values;
  if (format_ == Format::kText) {
    size_ = shortest.WriteLines(width, buffer_, size_);
    return;
  }
  if (!fits) throw OutOfRange("a value does not fit int64; use --format text");
  if (waits_) {
    size_ += ScratchFile::Pack(shortest.int64s(), Room(ScratchFile::PackedRoom(shortest.size())));
  } else if (size_ > 0 || shortest.size() < kLeastKept) {
    Append(BytesOf(shortest));
  } else {
    if (kept_count_ == kept_.size()) kept_.emplace_back();
    std::swap(kept_[kept_count_++], shortest);
  }
}

std::vector<std::string_view> Encoder::Parts() const {
  std::vector<std::string_view> parts(kept_count_ + 1, {buffer_.data(), size_});
  for (size_t i = 0; i < kept_count_; ++i) parts[i] = BytesOf(kept_[i]);
  return parts;
}

void Encoder::AddFractions(const IntegerVector& numerators, const Integer& denominator) {
  ++records_;
  for (size_t i = 0; i < numerators.size(); ++i)
    Append(Rational(numerators[i], denominator).ToString() + (i + 1 < numerators.size() ? ' ' : '\n'));
}

char* Encoder::Room(size_t size) {
  if (buffer_.size() - size_ < size) buffer_.resize(std::max(size_ + size, buffer_.size() * 3 / 2));
  return &buffer_[size_];
}

void Encoder::Append(std::string_view bytes) { size_ += bytes.copy(Room(bytes.size()), bytes.size()); }

std::string NpyHeader(uint64_t records, size_t width) {
  std::string header("\x93NUMPY\1\0\0\0", 10);
  header[8] = static_cast<char>(kNpyHeaderSize - header.size());
  header += "{'descr': '<i8', 'fortran_order': False, 'shape': (" + std::to_string(records) +
            (width == 0 ? "," : ", " + std::to_string(width)) + "), }";
  header.resize(kNpyHeaderSize - 1, ' ');
  return header + '\n';
}

}  // namespace offcenter::cli
