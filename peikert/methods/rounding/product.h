// The exact product z·M with a fixed matrix over R: through the fast transform, at the least precision whose
// error is below 1/2, and by FLINT past the highest. Internal.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/methods/rounding/center_rows.h"
#include "offcenter/peikert/methods/rounding/fast_matrix.h"
#include "offcenter/peikert/methods/rounding/integer_row.h"
#include "offcenter/ring/flint_polynomial.h"

namespace offcenter::internal {

// It holds a copy of the basis.
PolynomialMatrix MatrixOf(const Basis& basis);

// Needs the rounding mode "to nearest". Threads may share it.
class Product {
 public:
  struct Workspace {
    FastVector sum;
    std::vector<FastTerm> terms;
  };

  // The factors of each precision are made when a product first needs them, with no Arb. Those of paired
  // doubles may be given instead.
  Product(PolynomialMatrix matrix, std::shared_ptr<const Transforms> transforms,
          std::optional<FastMatrix> paired = std::nullopt);

  // One z for each row of the matrix. `less`, if it is not null, has integers to subtract. Returns the
  // precision that it took, which is past Transforms::highest() for FLINT.
  Precision Multiply(std::span<IntegerRow> z, CenterRows* less, Workspace& workspace,
                     IntegerVector& out) const;

  const FastMatrix& At(Precision precision) const;
  size_t table_bytes() const { return table_bytes_; }

 private:
  FastMatrix Convert(Precision precision) const;
  // Returns the radius of the last column that it came to. All are written if that is below 1/2.
  long double TryAt(Precision precision, std::span<IntegerRow> z, Workspace& workspace,
                    MutableWords out) const;

  PolynomialMatrix matrix_;
  std::shared_ptr<const Transforms> transforms_;
  bool has_paired_;
  long double column_norm_ = 0;  // the greatest sum of the norms in a column
  Precision least_ = kPlain;     // that can hold the matrix
  Forecast forecast_;
  PerPrecision<FastMatrix> factors_;
  mutable std::atomic<size_t> table_bytes_ = 0;
};

}  // namespace offcenter::internal
