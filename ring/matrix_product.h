// Exact products of a fixed matrix over Z[x]/(x^N+1) with column vectors. All coefficients are at most 2^61
// in size. It needs rounding to nearest. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/ring/poly_matrix.h"
#include "offcenter/sampler/core/fork.h"

#include "offcenter/ring/forecast.h"
#include "offcenter/ring/transforms.h"

namespace offcenter::internal {

// Built when a product first needs them.
class SharedTransforms {
 public:
  explicit SharedTransforms(size_t degree) : degree_(degree) {}
  const Transforms& Get() const {
    return *transforms_.Get([&] { return std::make_unique<const Transforms>(degree_); });
  }

 private:
  size_t degree_;
  Lazy<std::unique_ptr<const Transforms>> transforms_;
};

class MatrixProduct {
 public:
  // It serves any product, and grows as it needs to.
  struct Workspace {
    // In plain doubles each entry of the vector goes into all the rows' sums while it is in the cache.
    std::vector<FastVector> columns;
    std::vector<FastVector> rows;
    std::vector<bool> row_has_terms;
    SecretArray<int64_t> numbers;  // in their place at N = 1
    SecretArray<int64_t> converted;
    std::vector<FastTerm> terms;
    SecretArray<uint64_t> words;
  };

  MatrixProduct(std::shared_ptr<const PolyMatrix> matrix, std::shared_ptr<const SharedTransforms> transforms);

  const PolyMatrix& matrix() const { return *matrix_; }
  size_t table_bytes(Precision precision) const;

  // The least that should do, if each polynomial of the vector has at most this Euclidean norm.
  Precision PrecisionFor(long double norm) const;
  // Builds now what the first product at that precision would.
  void Prepare(Precision precision) const;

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

  // Calls take(row, words) for each entry of the product from `first_row` on, at whatever precision it needs.
  template <typename Take>
  void Apply(std::span<const int64_t> vector, size_t first_row, Workspace& workspace,
             const Take& take) const {
    size_t row = first_row;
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
  using Factors = std::vector<FastFactor>;

  const Factors& FactorsAt(Precision precision) const;
  long double LargestNorm(std::span<const int64_t> vector) const;
  void Transform(size_t column, const Coefficients& coefficients, Precision precision,
                 Workspace& workspace) const;
  // Null if the row is zero.
  FastVector* SumOf(size_t row, Precision precision, Workspace& workspace) const;
  Words RowOfNumbers(size_t row, Workspace& workspace) const;

  std::shared_ptr<const PolyMatrix> matrix_;
  std::shared_ptr<const SharedTransforms> shared_;
  const Transforms* transforms_ = nullptr;  // null at N = 1
  std::vector<bool> column_is_used_;
  Precision least_ = kPlain;
  Forecast forecast_;
  PerPrecision<Factors> factors_;
};

}  // namespace offcenter::internal
