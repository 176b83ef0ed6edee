// ReadMatrix: the layouts of a matrix, and the files that only look like one.
#include <algorithm>
#include <deque>
#include <functional>
#include <string>
#include <utility>

#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/printouts.h"
#include "offcenter/cli/input/whole.h"

namespace offcenter::cli {
namespace {

// Cuts `count` fields out as a row of their own.
Row Slice(const Row& row, size_t first, size_t count) {
  Row part;
  part.line = row.fields[first].place.line;
  part.depth = 1;
  for (size_t i = first; i < first + count; ++i) {
    Field& field = part.fields.emplace_back(row.fields[i]);
    field.offset = static_cast<uint32_t>(part.text.size());
    part.text += row.Text(row.fields[i]);
  }
  part.fields[0].separator = 0;
  return part;
}

// FLINT's "2 3  1 0 5 0 1 7": the numbers of rows and columns, and then the entries.
std::vector<Row> SplitFlints(const InputFile& file, const Row& row) {
  const auto count = [&](size_t i) {
    const Number& number = row.fields[i].number;
    return number.form == Number::Form::kInteger && !number.negative && number.digits <= kMaxInputRank
               ? number.digits
               : 0;
  };
  if (row.depth != 0 || row.size() < 3 || count(0) == 0 || count(1) == 0 || row.fields[2].spaces != 2)
    return {};
  const bool complete = row.size() == 2 + count(0) * count(1);
  if ((!complete || count(0) != count(1)) && !SpacedLikeFlint(row, 2)) return {};
  if (!complete) {
    file.Unexpected(
        row.fields[2].place,
        Counted(count(0) * count(1), "number") + " after FLINT's size of a matrix, which two spaces mark",
        std::to_string(row.size() - 2));
  }
  std::vector<Row> rows;
  rows.reserve(count(0));
  for (size_t i = 0; i < count(0); ++i) rows.push_back(Slice(row, 2 + i * count(1), count(1)));
  return rows;
}

// PARI's [1,0;5,1], or a matrix of one row.
std::vector<Row> SplitAtSemicolons(Document& document, const Row& row) {
  const InputFile& file = document.file();
  std::vector<Row> rows;
  for (size_t first = 0, end = 1; first < row.size(); ++end) {
    if (end < row.size() && row.fields[end].separator != ';') continue;
    rows.push_back(Slice(row, first, end - first));
    first = end;
  }
  const bool only_semicolons = rows.size() == row.size();
  if (document.SawColumnMark() || (only_semicolons && row.depth > 0)) {
    file.Refuse(row.line,
                "this may be meant by rows or by columns; put each vector of the basis in brackets of its "
                "own, as in [[3, -2]]");
  }
  if (rows.size() == 1 || only_semicolons) {
    RequireNoDecimalComma(file, row);
    if (document.AnnouncedLength(row)) RefuseFlintPolynomial(file, row);
    return {row};
  }
  // Without brackets, 1,5;2,5;3,5 is rather three numbers with decimal commas.
  if (row.depth == 0 && rows.size() != rows[0].size()) document.RequirePlainList(row);
  return rows;
}

template <typename T>
struct Entry {
  std::vector<T> coefficients;
  uint64_t line = 0;
  bool may_be_short = false;
};

// Whether the innermost lists are polynomials, not rows of the matrix.
bool RowsAreEntries(const std::vector<Row>& rows) {
  if (rows[0].depth > 2) return true;
  const auto same_group = [](const Row& a, const Row& b) { return a.group == b.group; };
  return rows.front().group != rows.back().group &&
         std::adjacent_find(rows.begin(), rows.end(), same_group) != rows.end();
}

void RequireRank(const InputFile& file, const Row& row, size_t rows, size_t columns) {
  if (rows <= kMaxInputRank && columns <= kMaxInputRank) return;
  file.Refuse(row.line, "the rank may be at most " + std::to_string(kMaxInputRank) +
                            ", and so may the number of columns");
}

void RequireRowLength(const InputFile& file, uint64_t line, size_t length, size_t columns) {
  if (length == columns) return;
  file.Unexpected({line}, "a row of length " + std::to_string(columns) + " like the first",
                  "length " + std::to_string(length));
}

template <typename T>
std::vector<std::vector<Entry<T>>> ToEntries(Document& document, const std::vector<Row>& rows) {
  std::vector<std::vector<Entry<T>>> matrix;
  const bool nested = RowsAreEntries(rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    if (!nested || i == 0 || row.group != rows[i - 1].group) matrix.emplace_back();
    RequireRank(document.file(), row, matrix.size(), nested ? matrix.back().size() + 1 : row.size());
    if (nested) {
      Entry<T>& entry = matrix.back().emplace_back(Entry<T>{{}, row.line, false});
      entry.may_be_short = document.ToPolynomial(row, entry.coefficients);
      continue;
    }
    if (row.size() == 0) document.file().Refuse(row.line, "a row of the matrix is empty");
    document.RequirePlainList(row);
    for (const Field& field : row.fields) {
      document.ToPolynomial(row, field,
                            matrix.back().emplace_back(Entry<T>{{}, field.place.line, true}).coefficients);
    }
  }
  return matrix;
}

// What the first row or column may be instead of entries. Empty if there is no doubt.
std::string Doubt(const std::vector<Row>& rows) {
  const Row& first = rows[0];
  uint64_t next = Holds(first, 0, 1) && rows.size() > 1 ? 1 : 0;
  const auto counts_on = [&](const Row& row) { return Holds(row, 0, next++); };
  if (rows.size() > 1 && MayBeColumnNumbers(first)) return "the first row may be a header";
  if (first.size() > (rows.size() > 1 ? 1 : 2) && std::ranges::all_of(rows, counts_on))
    return "the first column may be an index";
  const bool sizes = rows.size() > 1 && Holds(first, 0, rows.size() - 1) &&
                     (first.size() == 1 || (first.size() == 2 && Holds(first, 1, 2)));
  return sizes ? "the first row may give the size of the matrix" : "";
}

// Nearly any table is some rectangular matrix, so one that may well be something else is refused.
void RequirePlainRectangle(const InputFile& file, const std::vector<Row>& rows, std::optional<size_t> n,
                           const std::string& doubt) {
  const uint64_t line = rows[0].line;
  if (!doubt.empty()) {
    file.Refuse(line, doubt + "; if so, " + kSaveBare + "; if it holds entries, put each row in brackets");
  }
  if (rows.size() > 1 && MayBeHeader(rows[0])) {
    file.Refuse(line,
                "this lone variable may be a header or an entry; put # in front of a header, or 1* in front "
                "of an entry");
  }
  if (rows[0].depth == 3) return;
  if (RowsAreEntries(rows) && rows[0].depth == 2) {
    file.Refuse(line,
                "these may be several matrices, or the rows of one matrix of polynomials; give one, with "
                "brackets around the whole");
  }
  if (!RowsAreEntries(rows) && n.value_or(1) > 1 && std::ranges::none_of(rows, HasPolynomial)) {
    file.Refuse(line,
                "with --n, each list may be a polynomial or a row of constants; use three levels of "
                "brackets, as in [[[1, 2], [3, 4]]] for one row of two polynomials");
  }
}

void RequirePlainShape(InputFile& file, const std::vector<Row>& rows, std::optional<size_t> n,
                       const BasisShape& shape) {
  const std::string doubt = Doubt(rows);
  if (shape.rank != shape.columns) {
    RequirePlainRectangle(file, rows, n, doubt);
    file.Note(0,
              "read a matrix of " + Counted(shape.rank, "row") + " and " + Counted(shape.columns, "column"));
  } else if (!doubt.empty() && (shape.columns > 2 || rows[0].fields.back().separator != ' ')) {
    file.Note(rows[0].line, doubt + ", but was read as entries");
  }
}

// It gets each coefficient in order, and may move from it.
template <typename T>
using Sink = std::function<void(T&)>;

// Past this many fields, a table of numbers is not held as text. One polynomial would take it past its limit.
constexpr size_t kLargeTable = kMaxNumbers / 2;

bool StartsATable(const std::vector<Row>& rows) {
  return rows.size() > 1 && !RowsAreEntries(rows) && std::ranges::none_of(rows, [&](const Row& row) {
           return row.size() != rows[0].size() || HasPolynomial(row) || MayBeFlintPolynomial(row);
         });
}

// Converts these rows and all that follow. Of each but the first, it keeps only the field that Doubt reads.
template <typename T>
BasisShape ReadTable(Document& document, std::vector<Row> rows, std::optional<size_t> n,
                     const Sink<T>& take) {
  const size_t columns = rows[0].size();
  T value;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    RequireRank(document.file(), row, i + 1, row.size());
    RequireRowLength(document.file(), row.line, row.size(), columns);
    document.RequirePlainList(row);
    for (const Field& field : row.fields) {
      document.Convert(row, field, value);
      take(value);
    }
    document.ReleaseTableRow(columns);
    if (i > 0) {
      Row first = Slice(row, 0, 1);
      first.depth = row.depth;
      first.group = row.group;
      std::swap(rows[i], first);
    }
    if (Row next; i + 1 == rows.size() && document.Next(next)) rows.push_back(std::move(next));
  }
  if (RowsAreEntries(rows)) document.file().Refuse(0, "there are several matrices; give one");
  const BasisShape shape = {rows.size(), columns, 1};
  RequirePlainShape(document.file(), rows, n, shape);
  return shape;
}

template <typename T>
BasisShape Read(Document& document, std::optional<size_t> n, const Sink<T>& take) {
  InputFile& file = document.file();
  std::vector<Row> rows;
  size_t fields = 0;
  for (Row row; document.Next(row);) {
    const bool turns_large = fields <= kLargeTable && (fields += row.size()) > kLargeTable;
    document.Keep(row, rows);
    if (turns_large && n.value_or(1) == 1 && StartsATable(rows))
      return ReadTable(document, std::move(rows), n, take);
  }
  if (rows[0].depth > 3) file.Refuse(rows[0].line, "a matrix has at most three levels of brackets");
  DropSpacers(rows);
  if (rows.size() == 1 && rows[0].depth < 2 && rows[0].size() > 1) {
    std::vector<Row> split = SplitFlints(file, rows[0]);
    rows = split.empty() ? SplitAtSemicolons(document, rows[0]) : std::move(split);
  }
  // Aligned columns give some rows the look of FLINT's polynomials, but hardly all.
  const auto flints = std::ranges::find_if(rows, MayBeFlintPolynomial);
  if (flints != rows.end() && std::ranges::all_of(rows, [](const Row& row) {
        return row.size() == 1 || MayBeFlintPolynomial(row) || (row.size() == 2 && SpacedLikeFlint(row, 1));
      })) {
    RefuseFlintPolynomial(file, *flints);
  }
  std::vector<std::vector<Entry<T>>> entries = ToEntries<T>(document, rows);
  const size_t columns = entries[0].size();
  for (const std::vector<Entry<T>>& row : entries) RequireRowLength(file, row[0].line, row.size(), columns);
  RequirePlainShape(file, rows, n, {entries.size(), columns, 1});

  size_t longest = 0;
  bool all_trimmed = true;
  for (const std::vector<Entry<T>>& row : entries) {
    for (const Entry<T>& entry : row) {
      longest = std::max(longest, entry.coefficients.size());
      all_trimmed = all_trimmed && entry.may_be_short;
    }
  }
  const size_t degree = n.value_or(longest);
  RequireDegree(file, rows[0].line, degree);
  if (!n && all_trimmed && degree > 1) NoteGuessedDegree(document, 0, degree);
  rows = {};
  document.Release();
  document.Reserve(0, entries.size() * columns * degree);
  for (std::vector<Entry<T>>& row : entries) {
    for (Entry<T>& entry : row) {
      FitToDegree(document, entry.line, degree, n || entry.may_be_short, entry.coefficients);
      for (T& coefficient : std::exchange(entry.coefficients, {})) take(coefficient);
    }
  }
  return {entries.size(), columns, degree};
}

template <typename T>
std::vector<std::vector<std::vector<T>>> ReadNested(InputFile& file, std::optional<size_t> n) {
  Document document(file, Content::kPolynomials, Table::kMatrix);
  std::deque<T> all;
  const BasisShape shape = Read<T>(document, n, [&](T& value) { all.push_back(std::move(value)); });
  std::vector matrix(shape.rank, std::vector<std::vector<T>>(shape.columns));
  for (auto& row : matrix) {
    for (std::vector<T>& entry : row) {
      entry.reserve(shape.degree);
      for (; entry.size() < shape.degree; all.pop_front()) entry.push_back(std::move(all.front()));
    }
  }
  return matrix;
}

}  // namespace

PolynomialMatrix ReadMatrix(InputFile& file, std::optional<size_t> n) { return ReadNested<Integer>(file, n); }

std::vector<std::vector<std::vector<Rational>>> ReadRationalMatrix(InputFile& file, std::optional<size_t> n) {
  return ReadNested<Rational>(file, n);
}

FlatMatrix ReadFlatMatrix(InputFile& file, std::optional<size_t> n, Entries entries) {
  Document document(file, Content::kPolynomials, Table::kMatrix);
  document.GuardIntegers();
  FlatMatrix matrix{};
  const auto take = [&](const auto& value) {
    try {
      matrix.numbers.Append(value);
    } catch (const OutOfRange& error) {
      file.Refuse(0, error.what());
    }
  };
  matrix.shape =
      entries == Entries::kIntegers ? Read<Integer>(document, n, take) : Read<Rational>(document, n, take);
  return matrix;
}

}  // namespace offcenter::cli
