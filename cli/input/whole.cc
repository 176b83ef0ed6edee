#include "offcenter/cli/input/whole.h"

#include <algorithm>
#include <bit>
#include <string>

#include "offcenter/cli/input/document.h"
#include "offcenter/cli/input/labels.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/printouts.h"

namespace offcenter::cli {
namespace {

// R heads a column with "x". Above a column that cannot be the polynomial x.
void DropVariableHeader(Document& document, std::vector<Row>& rows) {
  if (rows.size() > 2 && MayBeHeader(rows[0])) {
    document.file().Note(rows[0].line, "skipped " + Quoted(rows[0].text) + " as a header");
    rows.erase(rows.begin());
  }
}

// An empty column under such a header looks like the polynomial x.
void NoteLoneVariable(InputFile& file, const std::vector<Row>& rows) {
  if (rows.size() == 1 && MayBeHeader(rows[0])) file.Note(rows[0].line, kLoneVariableNote);
}

// One row or one column. Returns whether the spelling leaves trailing zeros off by nature.
template <typename T>
bool ToList(Document& document, const std::vector<Row>& rows, std::vector<T>& out) {
  if (rows.size() == 1) return document.ToPolynomial(rows[0], out);
  for (const Row& row : rows) {
    if (HasPolynomial(row))
      document.file().Refuse(row.line, "a polynomial stands among other rows, where one list is due");
    document.RequirePlainList(row);
    if (row.size() != 1) RefuseTable(document.file(), row);
    document.Convert(row, row.fields[0], out.emplace_back());
  }
  return false;
}

std::string AdviceOnLength(const std::string& doubt, size_t degree) {
  if (!doubt.empty()) return doubt + ": if so, remove it, and if not, write out all N coefficients";
  return "give --n " + std::to_string(degree) + " if trailing zeros are left off";
}

// A list that is padded has no length to show that it starts with something else.
void NoteDoubt(InputFile& file, std::span<const Row> rows, size_t coefficients, size_t degree) {
  const std::string doubt = DoubtAboutList(rows);
  if (!doubt.empty() && coefficients < degree) file.Note(rows[0].line, doubt + ", but was read as data");
}

}  // namespace

void RequireDegree(const InputFile& file, uint64_t line, size_t degree, const std::string& doubt) {
  if (degree > kMaxInputDegree) file.Refuse(line, "N may be at most " + std::to_string(kMaxInputDegree));
  if (std::has_single_bit(degree)) return;
  file.Refuse(line, "there are " + std::to_string(degree) + " coefficients, and N must be a power of two; " +
                        AdviceOnLength(doubt, std::bit_ceil(degree)) +
                        (doubt.empty() ? ", or the greater N that you mean" : ""));
}

void NoteGuessedDegree(const Document& document, uint64_t line, size_t degree) {
  if (document.ring_degree()) return;
  document.file().Note(line,
                       "took N = " + std::to_string(degree) + " from the highest term; --n sets another");
}

template <typename T>
void FitToDegree(const Document& document, uint64_t line, size_t degree, bool may_be_short,
                 std::vector<T>& polynomial, const std::string& doubt) {
  const InputFile& file = document.file();
  if (const size_t named = document.ring_degree().value_or(degree); named != degree) {
    file.Refuse(line, "the modulus has degree " + std::to_string(named) + ", and N is " +
                          std::to_string(degree) + "; give all in one ring");
  }
  if (polynomial.size() == degree) return;
  const std::string counts =
      "there are " + std::to_string(polynomial.size()) + " coefficients, and N is " + std::to_string(degree);
  if (polynomial.size() > degree)
    file.Refuse(line, counts + "; give N of them, with no index, header or length");
  if (!may_be_short)
    file.Refuse(line,
                counts + (doubt.empty() ? "; give them all, or " : "; ") + AdviceOnLength(doubt, degree));
  polynomial.resize(degree);
}

std::vector<Integer> ReadPolynomial(InputFile& file, std::optional<size_t> n) {
  Document document(file, Content::kPolynomials);
  std::vector<Row> rows = document.ReadAll();
  DropSpacers(rows);
  DropVariableHeader(document, rows);
  NoteLoneVariable(file, rows);
  std::vector<Integer> polynomial;
  const bool trimmed = ToList(document, rows, polynomial);
  const uint64_t line = rows.back().line;
  if (!n) n = document.ring_degree();
  if (n) {
    if (!trimmed) NoteDoubt(file, rows, polynomial.size(), *n);
    FitToDegree(document, line, *n, true, polynomial);
    return polynomial;
  }
  RequireDegree(file, line, polynomial.size(), trimmed ? "" : DoubtAboutList(rows));
  if (trimmed && polynomial.size() == 1) file.Refuse(line, "N cannot be told from this spelling; give --n");
  if (trimmed) NoteGuessedDegree(document, line, polynomial.size());
  return polynomial;
}

template <typename T>
std::vector<T> ReadVector(InputFile& file, const VectorShape& shape) {
  Document document(file, Content::kPolynomials);
  std::vector<Row> rows = document.ReadAll();
  const size_t size = shape.rank * shape.degree;
  if (rows.size() != shape.rank) DropSpacers(rows);
  if (rows.size() != shape.rank) DropVariableHeader(document, rows);
  NoteLoneVariable(file, rows);
  std::vector<T> vector;
  std::vector<T> polynomial;
  const auto append = [&](uint64_t line, bool may_be_short, const std::string& doubt = "") {
    FitToDegree(document, line, shape.degree, may_be_short, polynomial, doubt);
    vector.insert(vector.end(), polynomial.begin(), polynomial.end());
  };

  if (rows.size() == shape.rank) {
    const bool written_out = std::any_of(rows.begin(), rows.end(), HasPolynomial);
    for (const Row& row : rows) {
      if (shape.degree != 2 && MayBeDecimalComma(row)) RefuseDecimalComma(file, row);
      const bool trimmed = document.ToPolynomial(row, polynomial);
      if (!trimmed && shape.padded) NoteDoubt(file, {&row, 1}, polynomial.size(), shape.degree);
      append(row.line, trimmed || shape.padded || (written_out && row.size() == 1),
             DoubtAboutList({&row, 1}));
    }
  } else if (rows.size() == 1 && rows[0].size() == shape.rank && HasPolynomial(rows[0])) {
    for (const Field& field : rows[0].fields) {
      document.ToPolynomial(rows[0], field, polynomial);
      append(field.line, true);
    }
  } else if (shape.rank == 1) {
    ToList(document, rows, polynomial);
    if (shape.padded) NoteDoubt(file, rows, polynomial.size(), shape.degree);
    append(rows.back().line, shape.padded, DoubtAboutList(rows));
  } else {
    ToList(document, rows, vector);
    if (vector.size() != size || HasPolynomial(rows[0])) {
      file.Refuse(
          rows.back().line,
          "the lattice needs " + std::to_string(size) + " numbers or " + std::to_string(shape.rank) +
              " polynomials, got " +
              (HasPolynomial(rows[0]) ? "one polynomial" : std::to_string(vector.size()) + " numbers") +
              "; give no index or header");
    }
  }
  return vector;
}

template std::vector<Integer> ReadVector(InputFile&, const VectorShape&);
template std::vector<Rational> ReadVector(InputFile&, const VectorShape&);
template void FitToDegree(const Document&, uint64_t, size_t, bool, std::vector<Integer>&, const std::string&);
template void FitToDegree(const Document&, uint64_t, size_t, bool, std::vector<Rational>&,
                          const std::string&);

}  // namespace offcenter::cli
