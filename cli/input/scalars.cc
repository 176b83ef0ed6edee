#include "offcenter/cli/input/scalars.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace offcenter::cli {

Rational Scalars::operator[](size_t i) const {
  return numbers_[i].form == Number::Form::kOther ? others_[numbers_[i].digits] : ExactValue(numbers_[i]);
}

void Scalars::Reader::CheckShape() {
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

bool Scalars::Reader::NextRow() {
  const bool found = document_.Next(row_);
  used_ = found ? 0 : row_.size();
  if (!found) return false;
  CheckShape();
  count_ += row_.size();
  if (announced_ && !row_.partial) document_.RequireAnnouncedLength(row_.line, *announced_, count_);
  return true;
}

[[gnu::always_inline]] inline void Scalars::Append(Reader& reader, const Field& field) {
  Number number = field.number;
  std::optional<Approximation> near = Approximate(number);
  if (!near) {
    Rational& exact = others_.emplace_back();
    reader.document_.Convert(reader.row_, field, exact);
    number = {.digits = others_.size() - 1};
    const double value = exact.ToDouble();
    near = {value, std::isfinite(value) && exact == Rational(value)};
  }
  numbers_.push_back(number);
  doubles_.push_back(near->value);
  lines.push_back(field.place.line);
  greatest_size_ = std::max(greatest_size_, std::abs(near->value));
  doubles_are_exact_ = doubles_are_exact_ && near->exact;
}

void Scalars::Fill(Reader& reader, size_t wanted) {
  numbers_.clear();
  others_.clear();
  doubles_.clear();
  doubles_are_exact_ = true;
  greatest_size_ = 0;
  Document& document = reader.document_;
  document.Release();
  for (size_t taken = 0; taken < wanted; ++taken) {
    while (reader.used_ == reader.row_.size()) {
      if (taken > 0 && (document.held_bytes() >= kLongBytesInPiece || !document.Ready())) return;
      if (!reader.NextRow()) return;
    }
    Append(reader, reader.row_.fields[reader.used_++]);
  }
}

}  // namespace offcenter::cli
