// Exact products in plain doubles with a matrix that is cut to suit them. Where they miss by a few bits, the
// matrix's high and its low bits make two products, which cost less than one in pairs. Where they have many
// to spare, two of its rows make one. Internal.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "offcenter/ring/fast_matrix.h"
#include "offcenter/ring/integer_row.h"
#include "offcenter/ring/poly_matrix.h"

namespace offcenter::internal {

// An integer within this of a number is the nearest one to it.
inline constexpr double kRoundsExactly = 0.499;

// From -2^(bits-1) to 2^(bits-1) - 1.
constexpr uint64_t Residue(uint64_t word, int bits) {
  const uint64_t half = uint64_t{1} << (bits - 1);
  return ((word + half) & (2 * half - 1)) - half;
}

// Those of the transpose.
FastMatrix FactorsOf(const Matrix& matrix, const Transforms& transforms, Precision precision);

// Needs the rounding mode "to nearest". Threads may share it. Each cut is made when it is first needed.
class RecutMatrix {
 public:
  struct Workspace {
    FastVector sum;
    std::vector<FastTerm> terms;
  };

  // It borrows the matrix, whose coefficients are narrow, and the transforms. Of the entries' Euclidean
  // norms, `column_norms` has the greatest in each column, and `row_norm` the greatest sum in a row.
  RecutMatrix(const Matrix& matrix, const Transforms& transforms, std::vector<double> column_norms,
              double row_norm, Gain gain);

  // Both write single words, and are false if plain doubles fall short or are not expected to do. `norm` is
  // the greatest among the vector's entries.
  bool MultiplyByHalves(std::span<IntegerRow> vector, double norm, uint64_t* words,
                        Workspace& workspace) const;
  bool MultiplyInTwos(std::span<IntegerRow> vector, uint64_t* words, Workspace& workspace) const;

  size_t table_bytes() const { return bytes_; }

 private:
  // The factors of the matrix with these rows, whose coefficient m is value(row, m).
  template <typename Value>
  std::unique_ptr<const FastMatrix> Cut(size_t rows, const Value& value) const;
  // Leaves the coefficients of one entry of the product in the workspace's sum, if they round exactly.
  bool Sum(const FastMatrix& factors, size_t row, std::span<IntegerRow> vector, Workspace& workspace) const;

  const Matrix& matrix_;
  const Transforms& transforms_;
  std::vector<double> column_norms_;
  int low_bits_ = 0;        // of the lower half
  double halves_norm_ = 0;  // of a vector's entries, up to which the halves should do
  double twos_bound_ = 0;   // on a product's coefficients, up to which two rows may share a transform
  Lazy<std::unique_ptr<const FastMatrix>> halves_;
  Lazy<std::unique_ptr<const FastMatrix>> twos_;
  mutable std::atomic<size_t> bytes_ = 0;
};

}  // namespace offcenter::internal
