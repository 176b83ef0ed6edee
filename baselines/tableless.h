// Samplers of the discrete Gaussian that need no table.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/baselines/bits.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::baselines {

// Rejection from a uniform x, with ρ(x) computed to 128 bits in each trial, as Buchmann et al. measure it.
class CenteredRejection {
 public:
  explicit CenteredRejection(double sigma) : sigma_(sigma) {}
  int64_t Sample(Bits& bits) const;
  static size_t table_bytes() { return 0; }

 private:
  double sigma_;
};

// Agrawal, Bu and Kinsy's rejection sampler: doubles, and a cut at 9σ. Their range for x is [0, 9]; this one
// is the integers up to ⌈9σ⌉ of both signs.
class DoubleRejection {
 public:
  explicit DoubleRejection(double sigma);
  int64_t Sample(Bits& bits) const;
  static size_t table_bytes() { return 0; }

 private:
  int64_t last_;
  double scale_;
};

// Algorithm D of Karney, "Sampling Exactly from the Normal Distribution": integers only, and no error at all.
class Karney {
 public:
  // Throws OutOfRange unless σ's numerator and denominator are below 2^27.
  explicit Karney(const Rational& sigma);
  int64_t Sample(Bits& bits) const;
  static size_t table_bytes() { return 0; }

 private:
  uint64_t numerator_;
  uint64_t denominator_;
};

}  // namespace offcenter::baselines
