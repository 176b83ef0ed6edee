// A center's polynomials, in the forms that the fast transform takes. Internal.
#pragma once

#include <span>
#include <vector>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/ring/transforms.h"

namespace offcenter::internal {

// Refilling it allocates nothing, once it has held as much.
class CenterRows {
 public:
  // As doubles. Both arguments must outlive the rows.
  void Load(const Center& center, const Transforms& transforms);
  // As words too, to at least these bits after the point.
  void AddWords(long least_fraction_bits);

  const Center& center() const { return *center_; }
  // Up to the last one that is not zero.
  std::span<const Coefficients> rows() const { return rows_; }
  // The greatest of their norms.
  long double norm() const { return norm_; }

  // Subtracts them from a vector. They must be integers.
  void SubtractFrom(MutableWords vector);

 private:
  const Center* center_ = nullptr;
  const Transforms* transforms_ = nullptr;
  std::vector<Coefficients> rows_;
  long double norm_ = 0;
  IntegerVector scratch_;
};

}  // namespace offcenter::internal
