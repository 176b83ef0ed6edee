// A rough estimate of how hard a key is to break, by the core-SVP model: the best known attack needs BKZ with
// blocks of β, and costs 2^(0.292·β). It is no security analysis. docs/guide/prototypes.md has the method.
#pragma once

#include <algorithm>
#include <cstddef>

namespace offcenter {

struct Hardness {
  int bits() const { return std::min(key_recovery_bits, forgery_bits); }

  int key_recovery_bits;
  // Against a verifier that takes 1.1 times the expected norm.
  int forgery_bits;
  // Whether that verifier takes the target itself, padded with zeros.
  bool forging_is_trivial;
};

// A public matrix mod q, as one over the integers.
struct TrapdoorShape {
  long double q;
  size_t rows;
  size_t columns;
  // The matrix hides an LWE secret of this dimension, with a sample for each row.
  size_t secret_dimension;
  double secret_sigma;  // of the secret and of the errors
};

Hardness EstimateHardness(const TrapdoorShape& shape, double expected_norm);

}  // namespace offcenter
