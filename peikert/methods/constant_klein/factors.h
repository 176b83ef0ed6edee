// The secret constants of a draw, with bounds on their errors. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/constant_klein/kernels.h"

namespace offcenter::internal::constant_klein {

// The polynomials lie as in klein/ring_factors.h. Each array of doubles has the slots of one after another.
struct Factors {
  // All zero.
  explicit Factors(const BasisShape& given);
  size_t bytes() const;

  BasisShape shape;
  PairMatrix center;    // C
  PairMatrix feedback;  // -L
  PairMatrix basis;  // each slot is within 2^-56·(1 + its modulus), if the polynomial's slots are below 2^48
  // In the order of the draws, with a row for each polynomial of z.
  PairMatrix weights;  // μ = d/(d + e), at each node
  PairMatrix spreads;  // a/W, at each leaf

  SecretArray<double> center_errors;
  SecretArray<double> feedback_errors;
  SecretArray<double> widths;  // σ/√D_i, to 0.1%
  // Bounds the relative error of each D of the tree, with that of 20 more operations on pairs.
  double relative_error = 0;
};

// What the factors take from the public parameters, each right to 2^-104.
struct Variances {
  DoublePair sigma;
  DoublePair eta;
  DoublePair r;
  int log_w;
};

// In constant time, for a basis of one-word coefficients whose determinant is q. The result is nonzero if the
// factors are of no use: σ is too small or nearly so, or a number is too large.
uint64_t FactorNtru(const Basis& basis, const Variances& variances, const PairMatrix& roots,
                    Factors& factors);

// Its two steps. The slots of a polynomial with this 1-norm come within SlotError. The second takes them in
// factors.basis, with the sum of those errors for each row.
double SlotError(size_t degree, double norm);
uint64_t FactorNtruSlots(int64_t q, const std::array<double, 2>& row_errors, const Variances& variances,
                         Factors& factors);

// a/W, where a = √(width² - r²).
Ball SpreadOf(const Ball& width, const Ball& r, int log_w, long precision);

struct ArbFactors {
  Factors factors;
  int log_w;
};
// For any basis. Without a W, it takes that of the widest leaf. Throws OutOfRange, naming the least σ, if the
// width is too small.
ArbFactors FactorByArb(const LatticeParameters& parameters, const Width& r, std::optional<int> log_w);

}  // namespace offcenter::internal::constant_klein
