// The inputs that are read whole: a polynomial, a matrix, a vector. docs/reference/input.md lists their
// spellings.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/cli/input/document.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/lattice/fractions.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

// `n` is the user's --n, which lets lists leave trailing zeros off. All these throw ParseError.

// A power of two of coefficients, constant term first.
std::vector<Integer> ReadPolynomial(InputFile& file, std::optional<size_t> n);

// A matrix of any shape, by rows, of polynomials that have the same power of two of coefficients.
using PolynomialMatrix = std::vector<std::vector<std::vector<Integer>>>;
PolynomialMatrix ReadMatrix(InputFile& file, std::optional<size_t> n);
std::vector<std::vector<std::vector<Rational>>> ReadRationalMatrix(InputFile& file, std::optional<size_t> n);

// The same in far less memory. An integer that may have been rounded is refused among fractions too.
struct FlatMatrix {
  BasisShape shape;
  Fractions numbers;
};
enum class Entries { kIntegers, kRationals };
FlatMatrix ReadFlatMatrix(InputFile& file, std::optional<size_t> n, Entries entries);

struct VectorShape {
  size_t rank;  // how many polynomials
  size_t degree;
  bool padded;  // --n was given
};

// The coefficients of `rank` polynomials, one after the other. T is Integer or Rational.
template <typename T>
std::vector<T> ReadVector(InputFile& file, const VectorShape& shape);

// The rest is what the readers share.

// The rows of one vector: a list, a column, a row of polynomials, or one row for each. Among `trimmed`
// spellings, which leave trailing zeros off, a lone number is a constant. Returns whether these are such.
template <typename T>
bool ToVector(Document& document, std::span<const Row> rows, const VectorShape& shape, bool trimmed,
              std::vector<T>& out);

// Pads `polynomial` to `degree` coefficients if it may be short, and refuses any other length.
template <typename T>
void FitToDegree(const Document& document, uint64_t line, size_t degree, bool may_be_short,
                 std::vector<T>& polynomial);
// Refuses any count of coefficients but a power of two.
void RequireDegree(const InputFile& file, uint64_t line, size_t degree);
// For an N that comes from the highest term.
void NoteGuessedDegree(const Document& document, uint64_t line, size_t degree);

}  // namespace offcenter::cli
