// Plain lattices (N = 1) from the forms in which people have them: a basis, a Gram matrix, a generating set,
// or a matrix mod q.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"

namespace offcenter {

// Rows of one length.
using IntegerMatrix = std::vector<std::vector<Integer>>;
using RationalMatrix = std::vector<std::vector<Rational>>;

// The basis with these rows, which may be fewer than the columns. Throws DependentRows if they are no basis.
Basis PlainBasis(const IntegerMatrix& rows);
Basis RationalBasis(const RationalMatrix& rows);
// Basis::FromGram of these rows.
Basis GramBasis(const RationalMatrix& gram);

// The rank mod a large prime, which is quick to find: never above the true one, and nearly always equal to
// it.
size_t LeastRank(const IntegerMatrix& rows);

// Reduction takes as many rows and columns as Basis::kMaxCoefficients allows, up to these limits.
inline constexpr size_t kMaxGenerators = 8192;
inline constexpr size_t kMaxGeneratorBits = 65536;

// An LLL-reduced basis (δ = 0.99, η = 0.51) of the lattice that the rows generate. They may be dependent, and
// more than the columns. The time grows with the fourth power of the rank, unless the rows are nearly
// reduced.
//
// A lattice has many reduced bases, and FLINT's floating-point steps choose among them. One build of FLINT on
// one kind of processor always gives the same, and another may not. Seeded output depends on the basis, so
// where it must be the same everywhere, as for derandomized draws, reduce once and keep the result.
//
// A ProgressObserver hears only that it goes on. If the observer throws, the call ends at once, but FLINT
// finishes on a thread of its own.
Basis ReduceGenerators(const IntegerMatrix& rows, const Integer& denominator = 1);
// The same for the rows of a basis. Throws InvalidArgument for a Gram matrix, and unless N = 1.
Basis ReduceBasis(const Basis& basis);

// The two q-ary lattices of an n×m matrix A, for any q ≥ 1, prime or not. Each basis is the lattice's Hermite
// normal form, so it is the same everywhere: m×m and lower triangular, with each entry below the diagonal in
// [0, the diagonal entry above it). Its longest Gram-Schmidt norm is usually q, until it is reduced.

// Λ_q(A): the x in Z^m with x = s·A mod q for some s.
Basis QaryBasis(const IntegerMatrix& a, const Integer& q);
// Λ_q^⊥(A): the x in Z^m with A·x = 0 mod q.
Basis QaryKernelBasis(const IntegerMatrix& a, const Integer& q);

}  // namespace offcenter
