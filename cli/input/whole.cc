#include "offcenter/cli/input/whole.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <string>

#include "offcenter/cli/input/document.h"
#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/printouts.h"

namespace offcenter::cli {
namespace {

// A lone variable is R's header above a column, unless there is just a row for each polynomial.
std::vector<Row> ReadRows(Document& document, size_t polynomials) {
  std::vector<Row> rows = document.ReadAll();
  if (rows.size() != polynomials) DropSpacers(rows);
  if (rows.size() == 1 && MayBeHeader(rows[0])) document.file().Note(rows[0].line, kLoneVariableNote);
  if (rows.size() > 2 && rows.size() != polynomials && MayBeHeader(rows[0])) {
    document.file().Note(rows[0].line, "skipped " + Quoted(rows[0].text) + " as a header");
    rows.erase(rows.begin());
  }
  return rows;
}

// One row or one column. Returns whether the spelling leaves trailing zeros off by nature.
template <typename T>
bool ToList(Document& document, std::span<const Row> rows, std::vector<T>& out) {
  if (rows.size() == 1) return document.ToPolynomial(rows[0], out);
  for (const Row& row : rows) {
    document.RequirePlainList(row);
    if (row.size() > 0 && !HasPolynomial(row)) document.Convert(row, row.fields[0], out.emplace_back());
    if (row.size() != 1 || HasPolynomial(row)) RefuseTable(document.file(), row);
  }
  return false;
}

constexpr const char* kPadding = "; only with --n may trailing zeros be left off";

// A row that is padded has no length to show that it starts with an index, or with its length.
void NotePadding(InputFile& file, const Row& row, size_t degree) {
  if (row.size() > 2 && row.size() < degree && (Holds(row, 0, 0) || Holds(row, 0, row.size() - 1)))
    file.Note(row.line, "read the first number as a coefficient, and not as an index or a length");
}

}  // namespace

void RequireDegree(const InputFile& file, uint64_t line, size_t degree) {
  if (degree > kMaxInputDegree) file.Refuse(line, "N may be at most " + std::to_string(kMaxInputDegree));
  if (!std::has_single_bit(degree))
    file.Unexpected({line}, "a power of two of coefficients", std::to_string(degree) + kPadding);
}

void NoteGuessedDegree(const Document& document, uint64_t line, size_t degree) {
  if (document.ring_degree()) return;
  document.file().Note(line,
                       "took N = " + std::to_string(degree) + " from the highest term; --n sets another");
}

template <typename T>
void FitToDegree(const Document& document, uint64_t line, size_t degree, bool may_be_short,
                 std::vector<T>& polynomial) {
  const InputFile& file = document.file();
  if (const size_t named = document.ring_degree().value_or(degree); named != degree) {
    file.Refuse(line, "the modulus has degree " + std::to_string(named) + ", and N is " +
                          std::to_string(degree) + "; give all in one ring");
  }
  if (polynomial.size() > degree || (polynomial.size() < degree && !may_be_short)) {
    file.Unexpected({line}, "N = " + Counted(degree, "coefficient"),
                    std::to_string(polynomial.size()) + (polynomial.size() < degree ? kPadding : ""));
  }
  polynomial.resize(degree);
}

std::vector<Integer> ReadPolynomial(InputFile& file, std::optional<size_t> n) {
  Document document(file, Content::kPolynomials, Table::kVectors);
  const std::vector<Row> rows = ReadRows(document, 1);
  std::vector<Integer> polynomial;
  const bool trimmed = ToList(document, rows, polynomial);
  const uint64_t line = rows.back().line;
  if (!n) n = document.ring_degree();
  if (n) {
    if (!trimmed) NotePadding(file, rows[0], *n);
    FitToDegree(document, line, *n, true, polynomial);
    return polynomial;
  }
  RequireDegree(file, line, polynomial.size());
  if (trimmed && polynomial.size() == 1) file.Refuse(line, "N cannot be told from this spelling; give --n");
  if (trimmed) NoteGuessedDegree(document, line, polynomial.size());
  return polynomial;
}

template <typename T>
bool ToVector(Document& document, std::span<const Row> rows, const VectorShape& shape, bool trimmed,
              std::vector<T>& out) {
  const bool written_out = std::ranges::any_of(rows, HasPolynomial);
  trimmed = trimmed || written_out;
  const bool in_fields = rows.size() == 1 && shape.rank > 1 && rows[0].size() == shape.rank && trimmed;
  out.clear();
  if (!in_fields && rows.size() != shape.rank) {
    ToList(document, rows, out);
    if (shape.rank == 1) FitToDegree(document, rows.back().line, shape.degree, shape.padded, out);
    if (out.size() == shape.rank * shape.degree && !written_out) return trimmed;
    document.file().Unexpected(
        {rows.back().line},
        Counted(shape.rank * shape.degree, "number") + " or " + Counted(shape.rank, "polynomial"),
        written_out ? "one polynomial" : Counted(out.size(), "number"));
  }
  std::vector<T> polynomial;
  for (size_t i = 0; i < shape.rank; ++i) {
    const Row& row = rows[in_fields ? 0 : i];
    if (shape.padded && shape.degree > 2 && !in_fields) RequireNoDecimalComma(document.file(), row);
    const bool is_short = in_fields ? document.ToPolynomial(row, row.fields[i], polynomial)
                                    : document.ToPolynomial(row, polynomial);
    trimmed = trimmed || is_short;
    FitToDegree(document, row.line, shape.degree,
                is_short || in_fields || shape.padded || (trimmed && row.size() == 1), polynomial);
    std::ranges::move(polynomial, std::back_inserter(out));
  }
  return trimmed;
}

template <typename T>
std::vector<T> ReadVector(InputFile& file, const VectorShape& shape) {
  Document document(file, Content::kPolynomials, Table::kVectors);
  const std::vector<Row> rows = ReadRows(document, shape.rank);
  std::vector<T> vector;
  if (!ToVector(document, rows, shape, false, vector)) NotePadding(file, rows[0], shape.degree);
  return vector;
}

template bool ToVector(Document&, std::span<const Row>, const VectorShape&, bool, std::vector<Integer>&);
template bool ToVector(Document&, std::span<const Row>, const VectorShape&, bool, std::vector<Rational>&);
template std::vector<Integer> ReadVector(InputFile&, const VectorShape&);
template std::vector<Rational> ReadVector(InputFile&, const VectorShape&);
template void FitToDegree(const Document&, uint64_t, size_t, bool, std::vector<Integer>&);
template void FitToDegree(const Document&, uint64_t, size_t, bool, std::vector<Rational>&);

}  // namespace offcenter::cli
