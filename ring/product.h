// The exact product M·v with a fixed matrix over R: through the fast transform or the dense layer, at the
// least precision whose error is below 1/2, and by FLINT past the highest. Internal.
//
// Where paired doubles miss by only a few bits, the product mod 2^k in plain doubles supplies those, for much
// less than a third limb would cost. recut_matrix.h has two more ways to stay in plain doubles.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/ring/dense/fixed_factor.h"
#include "offcenter/ring/recut_matrix.h"

namespace offcenter::internal {

// Needs the rounding mode "to nearest". Threads may share it.
class Product {
 public:
  // It serves any product, and grows as it needs to.
  struct Workspace : RecutMatrix::Workspace {
    // The vector mod 2^k, and its product.
    std::vector<IntegerRow> residues;
    IntegerVector residue_product;
    // The rest is for a vector that is loaded entry by entry.
    std::vector<FastVector> columns;
    std::vector<FastVector> rows;
    std::vector<bool> row_has_terms;
    std::vector<FastShare> shares;
    SecretArray<int64_t> converted;
    SecretArray<uint64_t> words;
    // And this for MultiplyEach.
    std::vector<IntegerRow> entries;
    dense::Rows dense_rows;
    dense::Sum dense_sum;
  };

  // The factors of each precision are made when a product first needs them, with no Arb. Those of paired
  // doubles may be given instead. With no transforms it is dense, and offers only the next three calls.
  Product(std::shared_ptr<const Matrix> matrix, std::shared_ptr<const Transforms> transforms,
          std::optional<FastMatrix> paired = std::nullopt);

  // A dense product is several times as fast for kBatch vectors at once. The words of each `out` leave room
  // for adding integers up to 2^addend_bits in size. Returns how many products FLINT had to make.
  static constexpr size_t kBatch = 32;
  struct Job {
    Words vector;
    IntegerVector* out;
  };
  size_t MultiplyEach(std::span<const Job> jobs, long addend_bits, Workspace& workspace) const;
  // Of all that is built so far, the transforms too.
  size_t table_bytes() const;
  bool is_dense() const { return !transforms_; }

  // The radius of paired doubles up to which the product mod 2^k mends them.
  double mendable_radius() const;
  // Those of Mᵀ.
  const FastMatrix& FactorsAt(Precision precision) const;

  // For a vector of any size, which may have its slots already. The words of `out` leave room for adding
  // integers up to `addend` in size.
  struct Result {
    MutableWords words;
    bool is_by_flint;
    bool is_mended = false;
    bool is_by_halves = false;
    bool is_in_twos = false;
  };
  Result Multiply(std::span<IntegerRow> vector, long double addend, Workspace& workspace,
                  IntegerVector& out) const;

  // The rest is for a matrix and a vector of up to 2^61 in size, which is loaded entry by entry. In plain
  // doubles each entry goes into all the rows' sums while it is in the cache.

  // The least that should do, if each polynomial of the vector has at most this Euclidean norm. Prepare also
  // builds its tables.
  Precision PrecisionFor(long double norm) const;
  Precision Prepare(long double norm) const;

  void Start(Workspace& workspace) const;
  // Takes the N coefficients of one entry of the vector. A caller who knows them to be below 2^51 may give
  // the sum of their squares, as doubles add it up.
  void Load(size_t column, const int64_t* coefficients, Precision precision, Workspace& workspace,
            std::optional<double> squares = std::nullopt) const;
  // The same for such integers in doubles.
  void Load(size_t column, const double* coefficients, Precision precision, Workspace& workspace,
            double squares) const;
  // Once all are loaded: the N integers of one entry of the product, which last until the next call. Empty if
  // the precision is too low for this vector.
  std::optional<Words> Row(size_t row, Precision precision, Workspace& workspace) const;

  // Calls take(row, words) for each entry of the product, at whatever precision it needs.
  template <typename Take>
  void Apply(std::span<const int64_t> vector, Workspace& workspace, const Take& take) const {
    size_t row = 0;
    for (Precision precision = PrecisionFor(LargestNorm(vector)); row < matrix_->rows(); ++precision.limbs) {
      Start(workspace);
      for (size_t j = 0; j < matrix_->columns(); ++j)
        Load(j, &vector[j * matrix_->degree()], precision, workspace);
      for (; row < matrix_->rows(); ++row) {
        const std::optional<Words> words = Row(row, precision, workspace);
        if (!words) break;
        take(row, *words);
      }
    }
  }

 private:
  FastMatrix MakeFactors(Precision precision) const;
  long double LargestNorm(std::span<const int64_t> vector) const;
  void Transform(size_t column, const Coefficients& coefficients, Precision precision,
                 Workspace& workspace) const;
  // The coefficients of one entry of the product, from slots_of(column). Null if the row is zero.
  template <typename SlotsOf>
  const FastVector* SumOf(const FastMatrix& factors, size_t row, Precision precision, const SlotsOf& slots_of,
                          Workspace& workspace) const;
  // Returns their radius. If that is below `tolerance`, the nearest integers are written to room(width).
  template <typename Room>
  long double Round(const FastVector* sum, Precision precision, long double tolerance,
                    const Room& room) const;
  // That of the matrix mod 2^k.
  const Product& OfResidues() const;
  // Makes a product exact whose coefficients are off by less than 2^(k-1).
  void MendLowBits(std::span<const IntegerRow> vector, MutableWords product, Workspace& workspace) const;
  bool MultiplyDensely(std::span<const Job> jobs, long addend_bits, Workspace& workspace) const;
  MutableWords MultiplyByFlint(const IntegerVector& vector, size_t addend_width, IntegerVector& out) const;

  std::shared_ptr<const Matrix> matrix_;
  std::shared_ptr<const Transforms> transforms_;
  dense::FixedFactor dense_;
  bool has_paired_;
  std::vector<double> column_norms_;  // the greatest in each
  long double row_norm_ = 0;          // the greatest sum of the norms in a row
  Precision least_ = kPlain;          // that can hold the matrix
  Forecast forecast_;
  int residue_bits_ = 1;  // k
  // The norms of a vector's entries up to which plain doubles should do, and paired doubles with
  // their mending.
  double plain_norm_ = 0;
  double paired_norm_ = 0;
  Lazy<std::unique_ptr<const Product>> of_residues_;
  std::optional<RecutMatrix> recut_;  // of a narrow matrix
  PerPrecision<FastMatrix> factors_;
  mutable std::atomic<size_t> factor_bytes_ = 0;
};

}  // namespace offcenter::internal
