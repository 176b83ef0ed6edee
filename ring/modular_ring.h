// Z_q[x]/(x^N+1), for N a power of two and any q from 2 to 2^62, or a product of such: the arithmetic that a
// prototype needs around its samplers. Nothing here runs in constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/ring/gadget.h"
#include "offcenter/ring/moduli.h"
#include "offcenter/ring/poly_matrix.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter {

namespace internal {
class Transforms;
}

enum class DigitRange : uint8_t {
  kUnsigned,  // from 0 to b - 1
  kBalanced,  // at most b/2 in size
};

// A polynomial is N coefficients with the constant term first, and a vector is its polynomials one after
// another. Arguments may be any integers, and results are in [0, q). A wrong length throws InvalidArgument.
// With several moduli, both are in the residue form of moduli.h.
class ModularRing {
 public:
  ModularRing(size_t degree, const Moduli& q);
  // Copies share their tables. A move is a copy, so that none is ever empty.
  ModularRing(const ModularRing&) = default;
  ModularRing& operator=(const ModularRing&) = default;

  size_t degree() const { return degree_; }
  const Moduli& moduli() const { return moduli_; }
  // Throws InvalidArgument if there are several.
  int64_t q() const { return moduli_.word(); }
  // The ring of one of them.
  ModularRing Part(size_t index) const;

  // The polynomial a times each polynomial of b.
  std::vector<int64_t> Multiply(std::span<const int64_t> a, std::span<const int64_t> b) const;
  // A matrix times a column vector, or times a matrix. Here b may also be plain integers.
  std::vector<int64_t> Multiply(const PolyMatrix& a, std::span<const int64_t> b) const;
  PolyMatrix Multiply(const PolyMatrix& a, const PolyMatrix& b) const;
  PolyMatrix Reduce(PolyMatrix a) const;
  // From plain integers.
  PolyMatrix Residues(const PolyMatrix& integers) const;
  void Residues(const IntegerVector& integers, std::span<int64_t> out) const;
  // Back to those in (-q/2, q/2].
  IntegerVector Centered(std::span<const int64_t> a) const;

  // `out` may be an operand. Either span, and the second matrix, may be plain integers.
  void Add(std::span<const int64_t> a, std::span<const int64_t> b, std::span<int64_t> out) const;
  void Subtract(std::span<const int64_t> a, std::span<const int64_t> b, std::span<int64_t> out) const;
  PolyMatrix Add(PolyMatrix a, const PolyMatrix& b) const;
  PolyMatrix Subtract(PolyMatrix a, const PolyMatrix& b) const;
  // Each polynomial at 1/x. A matrix is not transposed.
  void Conjugate(std::span<const int64_t> a, std::span<int64_t> out) const;
  PolyMatrix Conjugate(PolyMatrix a) const;

  // G, with `rank` rows. The gadget must have this ring's moduli.
  PolyMatrix MatrixOf(const Gadget& gadget, size_t rank = 1) const;
  // G⁻¹(a): plain digits z with G·z = a. If L digits are dropped, G·z misses a by less than b^L.
  PolyMatrix Decompose(const Gadget& gadget, const PolyMatrix& a,
                       DigitRange range = DigitRange::kUnsigned) const;
  void Decompose(const Gadget& gadget, size_t rows, std::span<const int64_t> a, std::span<int64_t> out,
                 DigitRange range = DigitRange::kUnsigned) const;

  // Empty if there is none.
  std::optional<std::vector<int64_t>> Inverse(std::span<const int64_t> a) const;
  std::optional<PolyMatrix> Inverse(const PolyMatrix& a) const;

  // `count` uniform polynomials.
  std::vector<int64_t> Uniform(Rng& rng, size_t count = 1) const;
  // The same as a public function of the ring, the purpose and the message: a random oracle. A greater count
  // starts with the same polynomials.
  std::vector<int64_t> Hash(std::string_view purpose, std::string_view message, size_t count = 1) const;

  friend bool operator==(const ModularRing& a, const ModularRing& b) {
    return a.degree_ == b.degree_ && a.moduli_ == b.moduli_;
  }

  // For products: built on first use, and null at N = 1.
  std::shared_ptr<const internal::Transforms> transforms() const;

 private:
  struct LazyTransforms;

  void RequireRing(const PolyMatrix& a) const;
  // How many rows it has mod each modulus.
  size_t RowsOf(const PolyMatrix& residues) const;
  // The same for coefficients.
  size_t ShareOf(size_t size) const;
  void RequireTerms(const PolyMatrix& a, const PolyMatrix& b) const;
  void RequireOwn(const Gadget& gadget) const;

  size_t degree_;
  Moduli moduli_;
  std::shared_ptr<const LazyTransforms> transforms_;
};

namespace internal {

// Throws InvalidArgument, naming `what`, unless the two agree.
void RequireCoefficients(std::string_view what, size_t given, size_t needed);

}  // namespace internal
}  // namespace offcenter
