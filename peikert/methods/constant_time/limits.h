// All that the time and the addresses of a constant-time draw learn of the basis. For a size-reduced basis of
// two rows and columns, such as an NTRU key, it follows from N, σ, r, ε and the determinant. Internal.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/rounding/factors.h"

namespace offcenter::internal {

struct PublicLimits {
  friend bool operator==(const PublicLimits&, const PublicLimits&) = default;

  int log_w;
  // Each bounds the entries of one matrix of factors.h, in every slot.
  double center;
  double perturbation;
  double feedback;
  double basis;
  // These bound Euclidean norms: of a polynomial of the center, of one of the perturbation's integers, and of
  // each polynomial of z.
  double center_norm;
  double integer_norm;
  std::vector<double> row_norms;
};

// The W of a 2×2 basis, and how many times the least that would do. Nothing for another shape, or past 2^20.
struct WidthByDeterminant {
  int log_w;
  double excess;
};
std::optional<WidthByDeterminant> WidthFromDeterminant(const LatticeParameters& parameters, const Width& r);

// `has_feedback` says that A is diagonal and K is not zero, as in the hybrid sampler.
PublicLimits LimitsOf(const LatticeParameters& parameters, const Factors& factors, bool has_feedback);

}  // namespace offcenter::internal
