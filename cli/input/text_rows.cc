#include "offcenter/cli/input/text_rows.h"

#include <algorithm>
#include <array>
#include <utility>

#include "offcenter/cli/input/calls.h"
#include "offcenter/cli/input/expression.h"
#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/plain_run.h"
#include "offcenter/cli/input/preamble.h"
#include "offcenter/cli/input/printouts.h"

namespace offcenter::cli {
namespace {

constexpr size_t kPartBytes = size_t{1} << 18;
constexpr uint32_t kWideSpace = 8;
// FLINT's forms show in the first two gaps.
constexpr size_t kFieldsOfCutRow = 3;

constexpr std::array<bool, 256> kInWord = [] {
  std::array<bool, 256> table{};
  for (size_t c = '!'; c < table.size(); ++c) table[c] = true;
  for (const char c : std::string_view(",;|[](){}#\"")) table[c] = false;
  return table;
}();

bool IsOperator(char c) { return c == '+' || c == '-' || c == '*' || c == '^' || c == '/'; }

// "a - b" and "a- b" are one field, and "a -b" is two.
bool Joins(std::string_view left, std::string_view right) {
  return IsOperator(left.back()) ||
         (IsOperator(right.front()) && (right.size() == 1 || (right.front() != '+' && right.front() != '-')));
}

std::string Level(size_t depth) {
  return depth == 0 ? "outside brackets" : "inside " + Counted(depth, "bracket");
}

}  // namespace

TextRows::TextRows(InputFile& file, Content content)
    : file_(file),
      text_(file),
      content_(content),
      max_text_(content == Content::kScalars ? 2 * kPartBytes : kMaxTextBytes) {
  const Preamble preamble = SkipPreamble(file, text_, content);
  first_line_ = text_.place().line;
  label_line_ = preamble.labelled ? first_line_ : 0;
  empty_quotes_line_ = preamble.empty_quotes_line;
}

bool TextRows::Next(Row& row, std::span<int64_t> words) {
  row.fields.clear();
  row.text.clear();
  row.partial = row.is_cut = false;
  for (;;) {
    const int c = text_.Peek();
    token_ = text_.place();
    if (c == TextStream::kEnd) {
      if (!open_.empty())
        file_.Unexpected(open_.back().place, Quoted({&open_.back().closer, 1}) + " for this bracket",
                         "the end of the file");
      return std::exchange(in_row_, false);
    }
    if (kInWord[c] || c == '"') {
      if (content_ == Content::kScalars && (row.size() >= kPartSize || row.text.size() >= kPartBytes)) {
        return row.partial = true;
      }
      if (c == '"' || c == '\'') {
        ReadQuoted(row, static_cast<char>(c));
      } else if (IsDigit(static_cast<char>(c)) || !PassRemark(c)) {
        ReadWord(row, words);
      }
      continue;
    }
    if (c == '#') {
      SkipComment(file_, text_);
      continue;
    }
    text_.Step();
    switch (c) {
      case ' ':
        ++gap_.spaces;
        break;
      case '\t':
        ++gap_.tabs;
        [[fallthrough]];
      case '\f':
      case '\x1a':  // the end mark of DOS files
        gap_.spaces += kWideSpace;
        break;
      case TextStream::kThinSpace:
        PassThinSpace(row);
        break;
      case '\n':
        if (EndLine(row)) return true;
        break;
      case ',':
      case ';':
      case '|':
        PassSeparator(static_cast<char>(c));
        break;
      case '[':
      case '(':
      case '{':
        Open(static_cast<char>(c));
        break;
      case ']':
      case ')':
      case '}':
        if (Close(row, static_cast<char>(c))) return true;
        break;
      default:
        Unexpected("a .npy file, or text in UTF-8 or with a byte-order mark",
                   "the byte " + std::to_string(c));
    }
  }
}

bool TextRows::EndLine(Row& row) {
  bool wrapped = !open_.empty();
  if (!wrapped && content_ == Content::kPolynomials && !row.fields.empty() && gap_.separator == 0 &&
      row.fields.back().number.form == Number::Form::kOther) {
    // A polynomial goes on after an operator, or where the next line starts with a lone sign.
    const std::string_view last = row.Text(row.fields.back());
    wrapped = IsOperator(last.back());
    if (!wrapped && HasVariable(last)) {
      const std::string_view next = text_.PeekLine(kLookAhead);
      const std::string_view start = next.substr(std::min(next.find_first_not_of(" \t"), next.size()));
      wrapped = start.starts_with("+ ") || start.starts_with("- ");
    }
  }
  if (wrapped) {
    gap_.spaces += kWideSpace;
    return false;
  }
  ++group_;
  gap_ = {};
  return std::exchange(in_row_, false);
}

void TextRows::PassSeparator(char separator) {
  if (!open_.empty() && open_.back().wrapper) {
    PassBlankSpace();
    if (text_.Peek() == open_.back().closer) return;
    const std::string_view rest = text_.PeekLine(kLookAhead);
    const size_t end = rest.find(')');
    if (open_.back().closer != ')' || !rest.starts_with("dtype=") || end == std::string_view::npos)
      file_.Unexpected(text_.place(), "one list alone in a call or an object", Quoted(rest));
    text_.Skip(end);
    return;
  }
  gap_.empty_cell = gap_.empty_cell || gap_.at_start || gap_.separator != 0;
  gap_.separator = separator;
  gap_.spaces = 0;
}

void TextRows::PassThinSpace(const Row& row) {
  const std::string_view next = text_.PeekLine(4);
  const bool three_digits = std::find_if_not(next.begin(), next.end(), IsDigit) - next.begin() == 3;
  if (three_digits && !row.fields.empty() && gap_.spaces == 0 && gap_.separator == 0) {
    Refuse("a no-break space after " + Quoted(row.Text(row.fields.back())) +
           " may group digits or part two numbers; remove it, or use a plain space");
  }
  ++gap_.spaces;
}

void TextRows::PassBlankSpace() {
  for (int c = text_.Peek(); c == ' ' || c == '\t' || c == '\n'; c = text_.Peek()) {
    gap_.spaces += c == ' ' ? 1 : kWideSpace;
    text_.Step();
  }
}

bool TextRows::PassRemark(int c) {
  if (c == '~' && !in_row_ && !gap_.at_start && gap_.spaces == 0 && gap_.separator == 0) {
    text_.Skip(1);
    return saw_column_mark_ = true;
  }
  if ((c == '%' || c == 'O') && gap_.at_start && open_.empty()) {
    if (const size_t size = NumberedLabelSize(text_.PeekLine(kLookAhead), content_)) {
      text_.Skip(size + (text_.Available().substr(size).starts_with(' ') ? 1 : 0));
      return true;
    }
  }
  if ((c != '/' && ((c != '%' && c != '`') || !gap_.at_start)) || !IsComment(text_.PeekLine(3))) return false;
  SkipComment(file_, text_);
  return true;
}

void TextRows::RequireRoom(const Row& row) const {
  if (row.text.size() <= max_text_) return;
  Refuse("too long: a number may have " + std::to_string(Rational::kMaxDigits) + " characters, and a list " +
         std::to_string(kMaxTextBytes));
}

void TextRows::AppendWordPart(Row& row) {
  for (std::string_view text = text_.Available(); !text.empty(); text = text_.Available()) {
    size_t size = 0;
    while (size < text.size() && kInWord[static_cast<uint8_t>(text[size])]) ++size;
    row.text += text.substr(0, size);
    text_.Skip(size);
    RequireRoom(row);
    if (size < text.size()) break;
  }
}

// Magma breaks a long number with a backslash, and may indent the rest. PARI sets an exponent apart.
bool TextRows::PassBreakInWord(Row& row, size_t offset) {
  const std::string_view word = std::string_view(row.text).substr(offset);
  const int next = text_.Peek();
  if (next == ' ' && word.find('.') != std::string_view::npos &&
      HasDetachedExponent(word, text_.PeekLine(4))) {
    text_.Skip(1);
    return true;
  }
  if (next != '\n' || !word.ends_with('\\')) return false;
  row.text.pop_back();
  text_.Step();
  if (word.size() == 1) return false;  // it stands between two words
  while (text_.Peek() == ' ') text_.Skip(1);
  if (const int c = text_.Peek(); c == TextStream::kEnd || !kInWord[c]) {
    Unexpected("this number to go on after its backslash", "no more of it");
  }
  return true;
}

// From the opening parenthesis to its partner, with each line end as a space.
void TextRows::AppendArguments(Row& row) {
  size_t depth = 0;
  do {
    const int c = text_.Peek();
    if (c == TextStream::kEnd) Unexpected("')' for this call", "the end of the file");
    text_.Step();
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    row.text += c == '\n' || c == '\t' ? ' ' : static_cast<char>(c);
    RequireRoom(row);
  } while (depth > 0);
}

void TextRows::ReadWord(Row& row, std::span<int64_t> words) {
  const size_t offset = row.text.size();
  do {
    AppendWordPart(row);
  } while (PassBreakInWord(row, offset));
  const std::string_view word = std::string_view(row.text).substr(offset);
  if (word.empty()) return;
  const bool is_call = IsLetter(word.front()) && text_.Peek() == '(';
  if (is_call && IsPolynomialCall(word) && content_ == Content::kPolynomials) {
    AppendArguments(row);
    AppendWordPart(row);
    AddField(row, offset);
  } else if (is_call) {
    OpenCall(word);
    row.text.resize(offset);
  } else {
    AddField(row, offset);
    if (row.size() == kFieldsOfCutRow) ReadRestAsWords(row, words);
  }
}

void TextRows::ReadRestAsWords(Row& row, std::span<int64_t> words) {
  if (words.size() <= row.size() || words.size() > kMaxNumbers) return;
  if (!std::ranges::all_of(row.fields, [](const Field& field) { return ToWord(field.number).has_value(); }))
    return;
  const Field& last = row.fields.back();
  if (last.separator != row.fields[1].separator || last.spaces != row.fields[1].spaces) return;
  std::string_view gap;
  if (last.separator == ',' && last.spaces <= 1) gap = last.spaces == 0 ? "," : ", ";
  if (last.separator == ' ' && last.spaces == 1) gap = " ";
  if (last.separator == ' ' && last.spaces == kWideSpace && !row_starts_with_tab_) gap = "\t";
  if (gap.empty() || (!open_.empty() && open_.back().wrapper)) return;

  const std::optional<size_t> size = PeekPlainRun(text_, gap, words.subspan(row.size()));
  if (!size) return;
  size_t end = *size;
  while (end < *size + 2 && (text_.PeekAt(end) == ' ' || text_.PeekAt(end) == ',')) ++end;
  if (text_.PeekAt(end) != (open_.empty() ? '\n' : open_.back().closer)) return;
  text_.Skip(*size);
  row.is_cut = true;
}

void TextRows::ReadQuoted(Row& row, char quote) {
  const size_t offset = row.text.size();
  text_.Skip(1);
  for (int c = text_.Peek(); c != quote; c = text_.Peek()) {
    if (c == TextStream::kEnd || c == '\n' || row.text.size() > max_text_) Refuse("a quote is not closed");
    if (c != ' ' || row.text.size() > offset) row.text += static_cast<char>(c);
    text_.Skip(1);
  }
  text_.Skip(1);
  while (row.text.size() > offset && row.text.back() == ' ') row.text.pop_back();
  if (row.text.size() > offset) {
    AddField(row, offset);
  } else {
    if (gap_.at_start && gap_.separator == 0 && text_.Peek() == '\n') empty_quotes_line_ = token_.line;
    gap_.empty_cell = true;
    if (!open_.empty()) RequireNoEmptyCell();
  }
}

void TextRows::RequireNoEmptyCell() const {
  const bool between_tabs = open_.empty() && !gap_.at_start && gap_.tabs > (row_starts_with_tab_ ? 0 : 1);
  if (empty_quotes_line_ != 0) file_.Unexpected({empty_quotes_line_, 1}, "a number", "an empty cell");
  if (!gap_.empty_cell && !between_tabs) return;
  const bool corner = token_.line == first_line_ && (!in_row_ || row_starts_with_tab_);
  Unexpected("a number",
             std::string("an empty cell in front of this one") +
                 (corner ? std::string("; if this is a header over an index, ") + kSaveBare : ""));
}

void TextRows::AddField(Row& row, size_t offset) {
  RequireNoEmptyCell();
  const std::string_view word = std::string_view(row.text).substr(offset);
  const Number number = ScanNumber(word);
  if (!in_row_) {
    BeginRow(row, word);
  } else if (gap_.separator == 0 && gap_.spaces == 0) {
    Unexpected("a separator", Quoted(word));
  }
  if (gap_.separator == 0 && !row.fields.empty() && Joins(row.Text(row.fields.back()), word)) {
    row.text.insert(offset, 1, ' ');
    Field& last = row.fields.back();
    last.size = static_cast<uint32_t>(row.text.size() - last.offset);
    last.number = {};
  } else {
    if (row.size() == kMaxNumbers)
      Refuse("a list may have at most " + std::to_string(kMaxNumbers) + " numbers");
    const char separator = gap_.separator != 0 ? gap_.separator : ' ';
    row.fields.push_back({number, token_, static_cast<uint32_t>(offset), static_cast<uint32_t>(word.size()),
                          gap_.spaces, gap_.at_start ? '\0' : separator});
  }
  gap_ = {.at_start = false};
}

void TextRows::BeginRow(Row& row, std::string_view first) {
  if (label_line_ != 0 && row_depth_ == 0) {
    file_.Refuse(label_line_, "this line may be a title or the start of the data; put # in front of a title");
  }
  if (row_depth_.value_or(depth_) != depth_) {
    Unexpected(
        "a number " + Level(*row_depth_) + ", like those from line " + std::to_string(first_line_) + " on",
        Quoted(first) + " " + Level(depth_));
  }
  row_depth_ = depth_;
  row.depth = depth_;
  row.line = token_.line;
  row.group = group_;
  row_starts_with_tab_ = gap_.tabs > 0;
  in_row_ = true;
}

void TextRows::Push(char closer, bool wrapper) {
  if (open_.size() == kMaxNesting)
    Refuse("brackets may nest at most " + std::to_string(kMaxNesting) + " deep");
  open_.push_back({closer, token_, wrapper});
}

void TextRows::Open(char opener) {
  if (opener == '{' && OpenObject()) return;
  if (in_row_) Unexpected("a number or the end of the row", Quoted({&opener, 1}));
  RequireNoEmptyCell();
  for (Bracket& outer : open_) outer.holds_lists = true;
  Push(opener == '[' ? ']' : opener == '(' ? ')' : '}', false);
  ++depth_;
  gap_ = {};
}

bool TextRows::OpenObject() {
  PassBlankSpace();
  const std::string_view rest = text_.PeekLine(kLookAhead);
  if (rest.size() < 2 || (rest[0] != '"' && rest[0] != '\'')) return false;
  const size_t end = rest.find(rest[0], 1);
  const size_t colon = end == std::string_view::npos ? end : rest.find_first_not_of(' ', end + 1);
  if (colon == std::string_view::npos || rest[colon] != ':') return false;
  text_.Skip(colon + 1);
  Push('}', true);
  return true;
}

void TextRows::OpenCall(std::string_view name) {
  if (!IsWrapper(name)) Unexpected("a number or a list", Quoted(std::string(name) + "(...)"));
  text_.Skip(1);
  Push(')', true);
  const std::string_view ring = text_.PeekLine(3);
  if (ring == "ZZ," || ring == "QQ,") text_.Skip(3);
}

bool TextRows::Close(Row& row, char closer) {
  if (open_.empty() || open_.back().closer != closer) {
    Refuse(std::string("'") + closer + "' closes no bracket of its kind");
  }
  const Bracket bracket = open_.back();
  open_.pop_back();
  if (bracket.wrapper) return false;
  if (bracket.holds_lists) {
    ++group_;
  } else if (!in_row_) {
    BeginRow(row, {&closer, 1});  // an empty list, which is NTL's zero
  } else if (closer == ')' && row.size() == 1 && row.fields[0].separator == 0 && gap_.separator == 0 &&
             !HasVariable(row.text)) {
    Refuse(Quoted("(" + row.text + ")") + " may be a list or a negative amount; use [ ] or a minus sign");
  }
  --depth_;
  gap_ = {.at_start = false};
  return std::exchange(in_row_, false);
}

}  // namespace offcenter::cli
