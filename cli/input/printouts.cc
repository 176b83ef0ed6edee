#include "offcenter/cli/input/printouts.h"

#include <algorithm>
#include <string>

#include "offcenter/cli/input/expression.h"

namespace offcenter::cli {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kNone = std::string_view::npos;

}  // namespace

bool HasRaisedPowers(std::string_view text) {
  const size_t end = text.find('\n');
  const std::string_view powers = text.substr(0, end);
  const size_t column = powers.find_first_not_of(' ');
  if (end == kNone || column == 0 || column == kNone || powers.find_first_not_of("0123456789 ") != kNone)
    return false;
  std::string line(text.substr(end + 1, text.find('\n', end + 1) - end - 1));
  return column <= line.size() && IsVariable(line.substr(column - 1, 1)) &&
         (column == line.size() || line[column] == ' ');
}

size_t ResultLabelSize(std::string_view line) {
  const bool pari = line.starts_with('%');
  if (!pari && !line.starts_with("Out[")) return 0;
  const size_t start = pari ? 1 : 4;
  const size_t end = line.find_first_not_of(kDigits, start);
  if (end == start || end == kNone) return 0;
  const std::string_view sign = line.substr(end, 2);
  return (pari ? sign == " =" : sign == "]:" || sign == "]=") ? end + 2 : 0;
}

bool HasDetachedExponent(std::string_view word, std::string_view rest) {
  if (!rest.starts_with(" E")) return false;
  const size_t point = word.find_last_not_of(kDigits);
  const size_t digit = rest.starts_with(" E-") || rest.starts_with(" E+") ? 3 : 2;
  return point != kNone && point > 0 && word[point] == '.' && IsDigit(word[point - 1]) &&
         digit < rest.size() && IsDigit(rest[digit]);
}

bool IsRule(const Row& row) {
  return row.depth == 1 && row.size() == 1 && row.text.size() > 1 &&
         row.text.find_first_not_of("-+") == kNone;
}

void DropSpacers(std::vector<Row>& rows) {
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].depth != 1 || (rows[i].size() == 0) != (i % 2 == 1) ||
        (i > 0 && rows[i].line != rows[i - 1].line + 1))
      return;
  }
  if (rows.size() % 2 == 1) std::erase_if(rows, [](const Row& row) { return row.size() == 0; });
}

}  // namespace offcenter::cli
