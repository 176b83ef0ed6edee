// The shape of rows. values.cc converts their fields.
#include "offcenter/cli/input/document.h"

#include <algorithm>

#include "offcenter/cli/input/expression.h"
#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/printouts.h"
#include "offcenter/cli/input/text_rows.h"

namespace offcenter::cli {
namespace {

bool IsCount(const Field& field) {
  return field.number.form == Number::Form::kInteger && !field.number.negative;
}

bool HasTightComma(const Row& row, const Field& field) {
  return field.separator == ',' && field.spaces == 0 && IsDigit(row.Text(field).front());
}

std::string SeparatorName(char separator) { return separator == ' ' ? "spaces" : Quoted({&separator, 1}); }

// Whether two spaces stand in front of field `wide`, and one in front of the others.
bool SpacedLikeFlint(const Row& row, size_t wide) {
  if (row.depth != 0 || row.size() <= wide || !IsCount(row.fields[0])) return false;
  for (size_t i = 1; i < row.size(); ++i) {
    if (row.fields[i].separator != ' ' || row.fields[i].spaces != (i == wide ? 2 : 1)) return false;
  }
  return true;
}

// Whether all fields take the same width, as printf("%3d") leaves them.
bool IsAligned(const Row& row) {
  const uint32_t width = row.fields[0].spaces + row.fields[0].size + 1;
  return std::all_of(row.fields.begin() + 1, row.fields.end(),
                     [&](const Field& field) { return field.spaces + field.size == width; });
}

}  // namespace

Document::Document(InputFile& file, Content content) : file_(file) {
  if (NpyRows::Recognizes(file)) {
    auto array = std::make_unique<NpyRows>(file, content);
    array_ = array.get();
    source_ = std::move(array);
  } else {
    source_ = std::make_unique<TextRows>(file, content);
  }
  if (!file.notes().empty()) first_note_ = file.notes().front();
}

bool Document::Next(Row& row) {
  while (source_->Next(row)) {
    if (!IsRule(row)) return any_row_ = true;
  }
  if (!any_row_) {
    file_.Refuse(0, "there are no numbers" + (first_note_.empty() ? "" : " (" + first_note_ + ")"));
  }
  return false;
}

std::vector<Row> Document::ReadAll() {
  std::vector<Row> rows;
  size_t numbers = 0;
  size_t bytes = 0;
  for (Row row; Next(row);) {
    numbers += row.size();
    bytes += row.text.size();
    if (numbers > kMaxNumbers || bytes > kMaxTextBytes) {
      file_.Refuse(row.line, "this file may have at most " + std::to_string(kMaxNumbers) + " numbers and " +
                                 std::to_string(kMaxTextBytes) + " characters");
    }
    if (rows.size() == kMaxRows)
      file_.Refuse(row.line, "this file may have at most " + std::to_string(kMaxRows) + " rows");
    rows.push_back(std::move(row));
    row = {};
  }
  return rows;
}

void Document::RequirePlainList(const Row& row) {
  for (const Field& field : row.fields) {
    // Sage parts the blocks of a matrix with bars.
    const char separator = field.separator == '|' && row.depth > 0 ? ' ' : field.separator;
    if (separator == 0 || separator_ == 0) separator_ = separator;
    if (separator == 0) continue;
    const std::string_view text = row.Text(field);
    if (separator != separator_) {
      // A stray word is the likelier cause.
      for (const Field& other : row.fields) {
        const std::string_view word = row.Text(other);
        if (IsLetter(word.front()) && !HasVariable(word)) Parse(word, other.line);
      }
      file_.Refuse(field.line, "numbers are parted both by " + SeparatorName(separator_) + " and by " +
                                   SeparatorName(field.separator) + " near " + Quoted(text) +
                                   ", so one may be a decimal comma or group digits; use one separator, "
                                   "and a point for decimals");
    }
    if (text.size() > 1 && text[0] == '0' && field.number.form == Number::Form::kInteger &&
        (HasTightComma(row, field) || (text.size() == 3 && field.separator == ' ' && field.spaces == 1))) {
      file_.Refuse(field.line, Quoted(text) +
                                   " may be a number, or follow a decimal comma or a thousands "
                                   "separator; remove the leading zero or the separator");
    }
  }
}

std::optional<uint64_t> Document::AnnouncedLength(const Row& row) const {
  if (SpacedLikeFlint(row, 2) && IsCount(row.fields[1]) && row.fields[0].number.digits + 2 == row.size() &&
      !IsAligned(row)) {
    file_.Refuse(row.line, "this may be FLINT's form with a modulus; put the coefficients alone in brackets");
  }
  if (!SpacedLikeFlint(row, 1)) return std::nullopt;
  const uint64_t length = row.fields[0].number.digits;
  const bool matches = length + 1 == row.size();
  if (!matches && (row.size() == 2 || IsAligned(row))) return std::nullopt;
  if (IsAligned(row)) {
    file_.Refuse(row.line,
                 "the first number may be FLINT's length or a value; put the values alone in brackets");
  }
  return length;
}

void Document::RequireAnnouncedLength(uint64_t line, uint64_t announced, uint64_t found) const {
  if (announced == found) return;
  file_.Refuse(line, "two spaces mark " + std::to_string(announced) + " as FLINT's length, but " +
                         std::to_string(found) +
                         " numbers follow; correct it, or use one space if it is a value");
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

bool MayBeDecimalComma(const Row& row) {
  return row.depth == 0 && row.size() == 2 && row.fields[0].separator == 0 &&
         HasTightComma(row, row.fields[1]) &&
         row.Text(row.fields[0]).find_first_not_of("+-0123456789") == std::string_view::npos &&
         row.Text(row.fields[1]).find_first_of("./") == std::string_view::npos;
}

void RefuseDecimalComma(const InputFile& file, const Row& row) {
  const std::string first(row.Text(row.fields[0]));
  file.Refuse(
      row.line,
      Quoted(first + "," + std::string(row.Text(row.fields[1]))) + " may be " +
          (MayHaveIndex({&row, 1}) ? "an index and a value" : "two columns") +
          ", or one number with a decimal comma or a thousands separator; "
          "give one column with no index and a point for decimals, or put a whole list of two in brackets");
}

void RefuseTable(const InputFile& file, const Row& row) {
  if (row.size() == 2 && MayHaveIndex({&row, 1})) {
    file.Refuse(row.line, std::string("this is a table, whose first column may be an index") +
                              (MayBeDecimalComma(row) ? ", or a column with decimal commas" : "") +
                              "; give one column with no index and no header, and a point for decimals");
  }
  if (MayBeDecimalComma(row)) RefuseDecimalComma(file, row);
  if (MayHaveIndex({&row, 1})) {
    file.Refuse(row.line,
                "this is a table, whose first row or column may be a header or an index, where one list is "
                "due; give one row or one column, with no index and no header");
  }
  if (row.size() == 0) file.Refuse(row.line, "an empty list stands among others, where one list is due");
  const std::string start = row.text.empty() ? "" : " from " + Quoted(row.Text(row.fields[0])) + " on";
  file.Refuse(row.line,
              "this is a table, with " + std::to_string(row.size()) + " cells in a row" + start +
                  ", where one list is due; give one row or one column, with no index or header, or "
                  "put one pair of brackets around a list that runs over several lines");
}

}  // namespace offcenter::cli
