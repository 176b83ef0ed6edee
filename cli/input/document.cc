// The shape of rows. values.cc converts their fields.
#include "offcenter/cli/input/document.h"

#include <algorithm>
#include <utility>

#include "offcenter/cli/input/expression.h"
#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/printouts.h"

namespace offcenter::cli {
namespace {

bool HasTightComma(const Row& row, const Field& field) {
  return field.separator == ',' && field.spaces == 0 && IsDigit(row.Text(field).front());
}

std::string SeparatorName(char separator) { return separator == ' ' ? "a space" : Quoted({&separator, 1}); }

}  // namespace

Document::Document(InputFile& file, Content content, Table table) : file_(file), table_(table) {
  if (NpyRows::Recognizes(file)) {
    auto array = std::make_unique<NpyRows>(file, content);
    array_ = array.get();
    source_ = std::move(array);
  } else {
    auto text = std::make_unique<TextRows>(file, content);
    text_ = text.get();
    source_ = std::move(text);
  }
  if (!file.notes().empty()) first_note_ = file.notes().front();
}

bool Document::Next(Row& row, std::span<int64_t> words) {
  // A first row may be a header, which all of its fields decide.
  const bool may_cut = text_ != nullptr && any_row_ && thousand_.line == 0;
  while (may_cut ? text_->Next(row, words) : source_->Next(row)) {
    if (IsRule(row)) continue;
    if (column_numbers_) CheckHeader(*std::exchange(column_numbers_, std::nullopt));
    if (!any_row_ && !row.partial && MayBeColumnNumbers(row)) column_numbers_ = row;
    return any_row_ = true;
  }
  if (!any_row_) {
    file_.Refuse(0, "there are no numbers" + (first_note_.empty() ? "" : " (" + first_note_ + ")"));
  }
  return false;
}

void Document::CheckHeader(const Row& row) {
  const bool spaced = std::all_of(row.fields.begin() + 1, row.fields.end(), [](const Field& field) {
    return field.separator == ' ' && field.spaces == 1;
  });
  if (!spaced || (row.size() > 2 && table_ != Table::kSamples)) {
    file_.Refuse(row.line,
                 std::string("this row of 0, 1, ... may be a header or data; if it is a header, remove it "
                             "and any index column, or ") +
                     kSaveBare + "; if it is data, write its 0 as 0.0");
  }
  if (table_ != Table::kVectors) return;
  file_.Note(row.line, std::string("read this line as data, but it may be a header; if so, ") + kSaveBare);
}

std::vector<Row> Document::ReadAll() {
  std::vector<Row> rows;
  for (Row row; Next(row);) Keep(row, rows);
  return rows;
}

void Document::Keep(Row& row, std::vector<Row>& rows) {
  kept_fields_ += row.size();
  kept_text_ += row.text.size();
  if (kept_fields_ > kMaxNumbers || kept_text_ > kMaxTextBytes || rows.size() == kMaxRows) {
    file_.Refuse(row.line, "there may be at most " + Counted(kMaxNumbers, "number") + ", " +
                               Counted(kMaxTextBytes, "character") + " and " + Counted(kMaxRows, "row"));
  }
  rows.push_back(std::exchange(row, {}));
}

void Document::RequirePlainList(const Row& row) {
  for (const Field& field : row.fields) {
    // Sage parts the blocks of a matrix with bars.
    const char separator = field.separator == '|' && row.depth > 0 ? ' ' : field.separator;
    if (separator == 0 || separator_ == 0) separator_ = separator;
    if (separator == 0) continue;
    const std::string_view text = row.Text(field);
    if (separator != separator_) {
      // A word in front is the earlier fault.
      if (const std::string_view first = row.Text(row.fields[0]);
          IsLetter(first.front()) && !HasVariable(first))
        Parse(first, row.place());
      file_.Unexpected(field.place,
                       SeparatorName(separator_) + " in front of " + Quoted(text) + ", as earlier in the row",
                       SeparatorName(field.separator));
    }
    if (text.size() > 1 && text[0] == '0' && field.number.form == Number::Form::kInteger &&
        (HasTightComma(row, field) || (text.size() == 3 && field.separator == ' ' && field.spaces == 1))) {
      file_.Refuse(field.place, Quoted(text) +
                                    " may be a number, or follow a decimal comma or a thousands "
                                    "separator; remove the leading zero or the separator");
    }
  }
}

std::optional<uint64_t> Document::AnnouncedLength(const Row& row) {
  if (MayBeFlintPolynomial(row) && (row.depth > 0 || SpacedLikeFlint(row, 2)))
    RefuseFlintPolynomial(file_, row);
  if (row.depth > 0 || row.size() < 2) return std::nullopt;
  const uint64_t length = row.fields[0].number.digits;
  const bool announced =
      SpacedLikeFlint(row, 1) && (length + 1 == row.size() || (row.size() > 2 && !IsAligned(row)));
  // Columns that are set flush right leave two spaces in some rows.
  if ((announced && IsAligned(row)) ||
      std::exchange(has_lengths_, announced).value_or(announced) != announced) {
    file_.Refuse(row.place(),
                 "the first number of a row may be FLINT's length or a value; part values by commas");
  }
  return announced ? std::optional(length) : std::nullopt;
}

void Document::RequireAnnouncedLength(uint64_t line, uint64_t announced, uint64_t found) const {
  if (announced == found) return;
  file_.Unexpected({line}, Counted(announced, "number") + " after FLINT's length, which two spaces mark",
                   std::to_string(found));
}

void Document::Reserve(uint64_t line, size_t numbers) {
  held_numbers_ += numbers;
  if (held_numbers_ > kMaxNumbers) {
    file_.Refuse(line, "there may be at most " + std::to_string(kMaxNumbers) + " coefficients in all");
  }
}

bool HasPolynomial(const Row& row) {
  return std::any_of(row.fields.begin(), row.fields.end(), [&](const Field& field) {
    return field.number.form == Number::Form::kOther && HasVariable(row.Text(field));
  });
}

bool MayBeHeader(const Row& row) { return row.depth == 0 && row.size() == 1 && IsVariable(row.text); }

void RequireNoDecimalComma(const InputFile& file, const Row& row) {
  if (row.depth != 0 || row.size() != 2 || row.fields[0].separator != 0 || !HasTightComma(row, row.fields[1]))
    return;
  const std::string whole(row.Text(row.fields[0]));
  const std::string rest(row.Text(row.fields[1]));
  if (whole.find_first_not_of("+-0123456789") != std::string::npos ||
      rest.find_first_of("./") != std::string::npos)
    return;
  file.Refuse(row.place(),
              Quoted(whole + "," + rest) +
                  " may be two numbers or one; put a list of two in brackets, and write one number "
                  "with no comma");
}

void RefuseTable(const InputFile& file, const Row& row) {
  file.Unexpected(row.size() > 1 ? row.fields[1].place : row.place(), "one row or one column of numbers",
                  "several rows, of which this has " +
                      (HasPolynomial(row) ? "a polynomial" : Counted(row.size(), "cell")));
}

}  // namespace offcenter::cli
