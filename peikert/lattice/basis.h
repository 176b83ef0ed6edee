// A k×m matrix over R = Z[x]/(x^N+1) whose rows span a lattice. Usually m = k, and never less.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "offcenter/ring/poly_matrix.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter {

// The rows that were given as a basis generate a lattice, but are no basis of it.
class DependentRows : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

// Its rows are linearly independent. The last copy wipes them.
class Basis {
 public:
  static constexpr size_t kMaxRank = 2048;
  static constexpr size_t kMaxCoefficients = size_t{1} << 22;  // kmN, which memory follows
  static constexpr size_t kMaxWork = size_t{1} << 33;          // k²mN, which set-up time follows
  static constexpr size_t kMaxCoefficientBits = 4096;

  // k rows of m polynomials, each with N coefficients. A plain integer lattice has N = 1.
  explicit Basis(std::vector<std::vector<Polynomial>> rows);
  // Throws OutOfRange if a basis of this shape would pass the limits above.
  static void RequireSize(size_t rank, size_t columns, size_t degree);
  // The ideal (g): k = 1.
  static Basis Ideal(Polynomial g);
  // Copies share their data. A move is a copy, so that none is ever empty.
  Basis(const Basis&) = default;
  Basis& operator=(const Basis&) = default;

  size_t degree() const { return transposed_->degree(); }
  size_t rank() const { return transposed_->columns(); }
  size_t columns() const { return transposed_->rows(); }
  // mN: a vector is its m polynomials, one after another.
  size_t dimension() const { return columns() * degree(); }
  // kN, the length of the z in a vector z·B.
  size_t coordinate_count() const { return rank() * degree(); }
  const Polynomial& at(size_t row, size_t column) const;

  // The lattice vector z·B.
  std::vector<Integer> Combine(std::span<const Integer> z) const;

  const Digest& digest() const { return digest_; }

  // For samplers: Bᵀ, which takes the column z to z·B.
  const std::shared_ptr<const internal::Matrix>& transposed() const { return transposed_; }

 private:
  struct Entries;

  std::shared_ptr<const internal::Matrix> transposed_;
  std::shared_ptr<const Entries> entries_;  // for at(), from its first call on
  Digest digest_;
};

namespace internal {

// That of Z^(size·N).
Basis IdentityBasis(size_t size, size_t degree);

}  // namespace internal
}  // namespace offcenter
