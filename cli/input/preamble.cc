#include "offcenter/cli/input/preamble.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "offcenter/cli/input/calls.h"
#include "offcenter/cli/input/expression.h"
#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/printouts.h"

namespace offcenter::cli {
namespace {

constexpr std::string_view kValueNames[] = {"nan",  "inf", "infinity", "na",    "n/a", "null",
                                            "none", "nil", "true",     "false", "pi",  "e"};
constexpr std::string_view kParameterNames[] = {"n", "q", "sigma", "degree", "rank", "dimension"};
constexpr std::string_view kCellErrors[] = {"#N/A",   "#VALUE!", "#DIV/0!", "#REF!", "#NUM!",
                                            "#NAME?", "#NULL!",  "#INF",    "#IND",  "#QNAN"};
constexpr std::string_view kCellEnds = ",;|\t";
constexpr std::string_view kWordEnds = ",;|\t \x1f\"'";

std::vector<std::string_view> Split(std::string_view text, std::string_view ends) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(ends), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

bool IsNumeric(std::string_view word) {
  if (word.size() > 1 && word.ends_with('\\')) word.remove_suffix(1);  // it goes on in the next line
  return ScanNumber(word).form != Number::Form::kOther ||
         (word.find_first_not_of("0123456789/^", word.starts_with('-') ? 1 : 0) == std::string_view::npos &&
          std::count(word.begin(), word.end(), '/') < 2 && IsDigit(word.back()));
}

std::string Lower(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool IsAmong(std::string_view word, std::span<const std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// Beyond ASCII, all but the UTF-8 blocks of signs, symbols, and full-width or Arabic digits.
bool StartsWithLetter(std::string_view word) {
  const auto lead = static_cast<uint8_t>(word.front());
  const bool arabic_digit =
      (lead == 0xd9 || lead == 0xdb) && word.size() > 1 && static_cast<uint8_t>(word[1]) >= 0xa0;
  return IsLetter(word.front()) || (lead >= 0x80 && lead != 0xc2 && lead != 0xe2 && lead != 0xef &&
                                    !arabic_digit && !(word.size() > 1 && IsDigit(word[1])));
}

size_t NameSize(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(),
                          [](char c) { return IsLetter(c) || IsDigit(c) || c == '.'; }) -
         text.begin();
}

bool StartsPolynomial(const std::vector<std::string_view>& words) {
  const std::string_view first = words.front();
  const size_t name = NameSize(first);
  if (name < first.size() && (first[name] == '^' || first[name] == '*' || first[name] == '+')) return true;
  if (!IsVariable(first.substr(0, name))) return false;
  if (name < first.size()) {
    return first[name] == '-' || (first[name] == '/' && name + 1 < first.size() && IsDigit(first[name + 1]));
  }
  return words.size() == 1 || !StartsWithLetter(words[1]) || HasVariable(words[1]);
}

bool StartsCall(std::string_view word) {
  const size_t name = NameSize(word);
  if (name == word.size() || word[name] != '(') return false;
  // Unknown calls on numbers, such as Fraction(1, 3), are data that must be refused.
  return IsWrapper(word.substr(0, name)) || IsPolynomialCall(word.substr(0, name)) ||
         name + 1 == word.size() || !IsLetter(word[name + 1]) || word.find('^') != std::string_view::npos;
}

bool IsHeader(std::string_view line, Content content, bool first) {
  const std::vector<std::string_view> words = Split(line, kWordEnds);
  if (words.empty() || !StartsWithLetter(words[0]) || IsAmong(Lower(words[0]), kValueNames) ||
      StartsCall(words[0]))
    return false;
  if (content == Content::kPolynomials && StartsPolynomial(words)) return false;
  for (const std::string_view cell : Split(line, kCellEnds)) {
    const std::vector<std::string_view> cell_words = Split(cell, kWordEnds);
    if (cell_words.size() == 1 && IsNumeric(cell_words[0])) return false;
  }
  // A title may hold a number or two. "Table 1" is one, but "about 0.5" under a header is a spoilt value.
  const size_t numbers = std::count_if(words.begin(), words.end(), IsNumeric);
  return 2 * numbers < words.size() ||
         (first && words.size() == 2 && std::all_of(words[1].begin(), words[1].end(), IsDigit));
}

// Whether the columns have names such as c7, c6, ..., c0.
bool CountsOutOfOrder(std::string_view header) {
  const std::vector<std::string_view> words = Split(header, kWordEnds);
  std::vector<uint64_t> indices;
  for (const std::string_view word : words) {
    const size_t stem = word.find_last_not_of("0123456789") + 1;
    if (stem == word.size() || !words[0].starts_with(word.substr(0, stem))) return false;
    indices.push_back(ScanNumber(word.substr(stem)).digits);
  }
  return !std::is_sorted(indices.begin(), indices.end());
}

// Whether the columns are those of quantile, but in another order or with the other kind of width.
bool MisordersQueries(std::string_view header) {
  std::string order;
  for (const std::string_view word : Split(header, kWordEnds)) {
    const std::string name = Lower(word);
    if (name == "sigma" || name == "\u03c3") order += 'w';
    if (name == "center" || name == "centre") order += 'c';
    if (name == "s" || name == "c" || name == "p") order += name;
  }
  const auto has = [&](const char* letters) { return order.find_first_of(letters) != std::string::npos; };
  return order.size() == 3 && has("ws") && has("c") && has("p") && order != "wcp";
}

// Whether the header starts with an empty cell, and the row has several: the layout of pandas and R.
bool LeavesIndexUnnamed(std::string_view header, std::string_view row) {
  if (header.starts_with("\"\"")) header.remove_prefix(2);
  return header.find_first_of(",;\t") == 0 && Split(row, header.substr(0, 1)).size() > 1;
}

// A title such as "N = 512", or several settings such as "mu = 12.5, sigma = 3".
bool StatesParameter(std::string_view line) {
  const size_t sign = line.find_first_of("=:");
  if (sign == std::string_view::npos || line.find_first_of("[({") != std::string_view::npos) return false;
  const std::vector<std::string_view> name = Split(line.substr(0, sign), kWordEnds);
  if (name.size() != 1 || !StartsWithLetter(name[0])) return false;
  const size_t signs = Split(line, "=:").size() - 1;
  return IsAmong(Lower(name[0]), kParameterNames) ||
         (signs > 1 && Split(line, std::string(kWordEnds) + "=:").size() == 2 * signs);
}

// The length of a leading `name =`, `name :=`, `name <-` or `name:` that data follows, or 0.
size_t LabelSize(std::string_view line, Content content) {
  const size_t start = line.find_first_not_of(" \t");
  if (start == std::string_view::npos || !IsLetter(line[start])) return 0;
  size_t end = start + NameSize(line.substr(start));
  if (line.substr(end).starts_with("(x)")) end += 3;
  end = std::min(line.find_first_not_of(" \t", end), line.size());
  for (const std::string_view sign : {":=", "<-", "=", ":"}) {
    if (!line.substr(end).starts_with(sign)) continue;
    end = std::min(line.find_first_not_of(" \t", end + sign.size()), line.size());
    const std::string_view rest = line.substr(end);
    const std::vector<std::string_view> words = Split(rest, kWordEnds);
    if (words.empty() || IsHeader(rest, content, true)) return 0;
    const bool date = IsDigit(words[0].front()) && !IsNumeric(words[0]) && !HasVariable(words[0]);
    return date ? 0 : end;
  }
  return 0;
}

}  // namespace

size_t NumberedLabelSize(std::string_view line, Content content) {
  const size_t size = ResultLabelSize(line);
  return size > 0 && !IsHeader(line.substr(size), content, true) ? size : 0;
}

bool IsComment(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//") || line.starts_with("```");
}

void SkipComment(const InputFile& file, TextStream& text) {
  const std::string_view comment = text.PeekLine(8);
  for (const std::string_view error : kCellErrors) {
    if (comment.starts_with(error)) file.Unexpected(text.place(), "a number", Quoted(error));
  }
  text.SkipLine();
}

Preamble SkipPreamble(InputFile& file, TextStream& text, Content content) {
  Preamble preamble;
  std::string last_header;
  for (size_t headers = 0; text.Peek() != TextStream::kEnd;) {
    const std::string_view line = text.PeekLine(kLookAhead);
    const uint64_t number = text.place().line;
    if (NumberedLabelSize(line, content) > 0) break;
    const std::string_view start = line.substr(std::min(line.find_first_not_of(" \t,;"), line.size()));
    const std::string_view bare = line.substr(0, line.find(" #"));
    if (HasRaisedPowers(text.Available().substr(0, 2 * kLookAhead)))
      file.Refuse(number, "the powers stand on a line above their polynomial; print it like 2*x^3 + 5");
    const size_t label = StatesParameter(bare) ? 0 : LabelSize(bare, content);
    if (label > 0) {
      text.Skip(label);
      preamble.labelled = true;
      break;
    }
    if (IsComment(start)) {
      text.Skip(line.size() - start.size());
      SkipComment(file, text);
    } else if (line.size() < kLookAhead && Split(line, kWordEnds).empty()) {
      if (line == "\"\"") preamble.empty_quotes_line = number;
      text.Skip(line.size());
    } else if ((StatesParameter(bare) || IsHeader(bare, content, headers == 0)) &&
               ++headers <= kMaxHeaderLines) {
      // The last name of a line that was cut is not whole.
      if (CountsOutOfOrder(line.size() < kLookAhead ? bare : bare.substr(0, bare.find_last_of(kWordEnds)))) {
        file.Refuse(number, "the header's columns are not in rising order; put the constant term first");
      }
      if (content == Content::kScalars && MisordersQueries(bare))
        file.Refuse(number, "the header's columns must be sigma, c and p, in that order");
      file.Note(number, "skipped " + Quoted(line) + " as a header");
      preamble.empty_quotes_line = 0;
      last_header = line;
      text.SkipLine();
    } else {
      if (LeavesIndexUnnamed(last_header, line)) {
        file.Refuse(number, std::string("the first column has no name in the header, so it is an index; ") +
                                kSaveBare);
      }
      // A lone variable may yet turn out to be a header.
      const std::vector<std::string_view> words = Split(bare, kWordEnds);
      if (words.size() == 1 && IsVariable(words[0])) preamble.empty_quotes_line = 0;
      break;
    }
    if (text.Peek() == '\n') text.Step();
  }
  return preamble;
}

}  // namespace offcenter::cli
