// A k×m matrix over R = Z[x]/(x^N+1) whose rows span a lattice. Usually m = k, and never less. It may have
// a denominator, or be known by its Gram matrix alone.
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

// k rows of m polynomials, each with N coefficients.
struct BasisShape {
  size_t rank;
  size_t columns;
  size_t degree;
};

// Its rows are linearly independent. The last copy wipes them.
class Basis {
 public:
  static constexpr size_t kMaxRank = 4096;
  static constexpr size_t kMaxDimension = size_t{1} << 22;     // mN, which the error bounds assume
  static constexpr size_t kMaxCoefficients = size_t{1} << 25;  // kmN, which memory follows
  static constexpr size_t kMaxWork = size_t{1} << 37;          // k²mN, which set-up time follows
  static constexpr size_t kMaxCoefficientBits = 4096;          // also of a denominator
  static constexpr size_t kMaxWords = size_t{1} << 29;         // kmN times the words of the longest

  // k rows of m polynomials, each with N coefficients. A plain integer lattice has N = 1.
  explicit Basis(std::vector<std::vector<Polynomial>> rows);
  // The same from all kmN coefficients, row by row, which takes far less memory. Each is divided by the
  // positive `denominator`.
  Basis(const BasisShape& shape, IntegerVector coefficients, Integer denominator = 1);
  // The lattice that has this symmetric, positive definite k×k matrix G of inner products, given as above.
  // Its points are known by their coordinates z, so the rows are the identity, centers are coordinates too,
  // and z has the weight exp(-(z-c)·G·(z-c)ᵀ/2σ²).
  static Basis FromGram(size_t rank, IntegerVector entries, Integer denominator = 1);
  // Throws OutOfRange if a basis of this shape, with coefficients of this many words, would pass the limits
  // above.
  static void RequireSize(size_t rank, size_t columns, size_t degree, size_t words = 1);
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
  BasisShape shape() const { return {rank(), columns(), degree()}; }

  // The least common denominator of the rows. The next three give the numerators over it.
  Integer denominator() const { return gram_ ? 1 : scale_; }
  // Its first call keeps a copy of all entries, at some 100 bytes each.
  const Polynomial& at(size_t row, size_t column) const;
  // All kmN, row by row.
  IntegerVector Coefficients() const;
  // The lattice vector z·B.
  std::vector<Integer> Combine(std::span<const Integer> z) const;

  // What it was made from, over one denominator: the coefficients, or the entries of the Gram matrix.
  IntegerVector GivenNumerators() const { return gram_ ? gram_->values() : Coefficients(); }
  Integer given_denominator() const { return gram_ ? scale_ * scale_ : scale_; }

  // For samplers, which see an integer lattice: this one, stretched by scale(). That is denominator(), or a
  // number whose square clears the denominators of a Gram matrix.
  const Integer& scale() const { return scale_; }
  // Names the stretched lattice.
  const Digest& digest() const;
  // The determinant of a basis from OfNtruKey, and otherwise 0.
  int64_t ntru_modulus() const { return ntru_modulus_; }
  // From a 2×2 Bᵀ with the determinant q, in the fewest words. It is not checked, so no entry is read.
  static Basis OfNtruKey(internal::Matrix transposed, int64_t q);
  // Bᵀ, which takes the column z to z·B.
  const std::shared_ptr<const internal::Matrix>& transposed() const { return transposed_; }
  // scale()²·G. Null unless the basis came from FromGram.
  const internal::Matrix* gram() const { return gram_.get(); }
  // Bounds the standard deviation of an entry of a vector, over the stretched σ. It is 1 but for a Gram
  // matrix.
  double spread() const { return spread_; }

  friend bool operator==(const Basis& a, const Basis& b) {
    return a.digest() == b.digest() && a.scale_ == b.scale_;
  }

 private:
  struct Entries;

  Basis();
  Basis(internal::Matrix gram, Integer scale);
  // Takes the digest, and checks that the rows are independent.
  void Adopt(const internal::Matrix& rows);

  std::shared_ptr<const internal::Matrix> transposed_;
  std::shared_ptr<const internal::Matrix> gram_;
  std::shared_ptr<const Entries> entries_;  // for at() and digest(), from their first calls on
  Integer scale_ = 1;
  double spread_ = 1;
  int64_t ntru_modulus_ = 0;
};

namespace internal {

// That of Z^(size·N).
Basis IdentityBasis(size_t size, size_t degree);

}  // namespace internal
}  // namespace offcenter
