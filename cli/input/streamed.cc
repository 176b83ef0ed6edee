#include "offcenter/cli/input/streamed.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace offcenter::cli {
namespace {

// Long centers end a batch early, so that its size stays bounded.
constexpr size_t kBatchBytes = size_t{1} << 20;

}  // namespace

Rational Centers::operator[](size_t i) const {
  return numbers_[i].form == Number::Form::kOther ? others_[numbers_[i].digits] : ExactValue(numbers_[i]);
}

void CenterReader::CheckShape() {
  const InputFile& file = document_.file();
  if (row_.size() > 1 || in_long_row_) document_.RequirePlainList(row_);
  if (std::exchange(in_long_row_, row_.partial)) return;
  if (row_.size() == 0) file.Refuse(row_.line, "there are no numbers in this list");
  if (wide_first_row_) RefuseTable(file, *wide_first_row_);
  if (++rows_ > 1 && row_.size() > 1) RefuseTable(file, row_);
  if (row_.size() == 1) return;
  RequireNoDecimalComma(file, row_);
  wide_first_row_ = row_;
  announced_ = document_.AnnouncedLength(row_);
  if (announced_) row_.fields.erase(row_.fields.begin());
}

void CenterReader::Append(const Field& field, Centers& out) {
  Number number = field.number;
  std::optional<Approximation> near = Approximate(number);
  if (!near) {
    Rational& center = out.others_.emplace_back();
    document_.Convert(row_, field, center);
    number = {.digits = out.others_.size() - 1};
    const double value = center.ToDouble();
    near = {value, std::isfinite(value) && center == Rational(value)};
  }
  out.numbers_.push_back(number);
  out.doubles_.push_back(near->value);
  out.greatest_size_ = std::max(out.greatest_size_, std::abs(near->value));
  out.lines_.push_back(field.place.line);
  out.doubles_are_exact_ = out.doubles_are_exact_ && near->exact;
}

bool CenterReader::Next(size_t wanted, Centers& out) {
  out.numbers_.clear();
  out.others_.clear();
  out.doubles_.clear();
  out.lines_.clear();
  out.doubles_are_exact_ = true;
  out.greatest_size_ = 0;
  document_.Release();
  while (out.size() < wanted && document_.held_bytes() < kBatchBytes &&
         (out.size() == 0 || document_.Ready())) {
    if (!document_.Next(row_)) break;
    CheckShape();
    for (const Field& field : row_.fields) Append(field, out);
    count_ += row_.size();
    if (announced_ && !row_.partial) document_.RequireAnnouncedLength(row_.line, *announced_, count_);
  }
  return out.size() > 0;
}

}  // namespace offcenter::cli
