#include "offcenter/cli/input/labels.h"

namespace offcenter::cli {
namespace {

bool Holds(const Row& row, size_t column, uint64_t value) {
  if (row.depth != 0 || column >= row.size()) return false;
  const Number& number = row.fields[column].number;
  return number.form == Number::Form::kInteger && !number.negative && number.digits == value;
}

const char* const kColumnNumbers = "the first row may be a header of column numbers";

}  // namespace

bool MayBeColumnNumbers(const Row& row) {
  for (size_t i = 0; i < row.size(); ++i) {
    if (!Holds(row, i, i)) return false;
  }
  return row.size() > 1;
}

bool MayHaveIndex(std::span<const Row> rows) {
  const uint64_t first = Holds(rows[0], 0, 1) ? 1 : 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() < 2 || !Holds(rows[i], 0, first + i)) return false;
  }
  return true;
}

std::string DoubtAboutList(std::span<const Row> rows) {
  const Row& first = rows[0];
  const size_t size = rows.size() == 1 ? first.size() : rows.size();
  if (size < 2) return "";
  if (rows.size() > 1 && Holds(first, 0, 0))
    return "the 0 on top may be the header that pandas puts over a column";
  if (MayBeColumnNumbers(first)) return kColumnNumbers;
  if (Holds(first, 0, 0) && (first.fields[1].separator != ' ' || first.fields[1].spaces > 1))
    return "the first number may be an index";
  return size > 3 && Holds(first, 0, size - 1) ? "the first number may be the list's length" : "";
}

std::string DoubtAboutTable(std::span<const Row> rows) {
  const Row& first = rows[0];
  if (rows.size() == 1) return Holds(first, 0, 0) && first.size() > 2 ? DoubtAboutList(rows) : "";
  const size_t columns = rows[1].size();
  if (MayBeColumnNumbers(first) || (first.size() == 1 && Holds(first, 0, 0))) return kColumnNumbers;
  if (MayHaveIndex(rows)) return "the first column may be an index";
  const bool sizes = first.size() <= 2 && Holds(first, 0, rows.size() - 1) &&
                     (first.size() == 1 || Holds(first, 1, columns));
  return sizes ? "the first row may give the size of the matrix" : "";
}

}  // namespace offcenter::cli
