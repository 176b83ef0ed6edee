// The baseline: Peikert's sampler done the plain way, as in section 6 of Aguilar-Melchor, Albrecht and
// Ricosset. It draws 160-bit normals, multiplies them by the square root with FLINT, rounds by rejection,
// and multiplies by g with FLINT.
#pragma once

#include <vector>

#include "offcenter/baselines/rejection.h"

#include "offcenter/ring/flint_polynomial.h"

namespace offcenter::baselines {

class PlainPeikert {
 public:
  // σ exceeds r·max|g(ζ)|, and N is at least 2.
  PlainPeikert(const Polynomial& g, double sigma, double r,
               Rejection::Arithmetic rounding = Rejection::Arithmetic::kMpfr);

  Polynomial Sample(Rng& rng);
  size_t table_bytes() const;

 private:
  size_t degree_;
  internal::FmpzPoly g_;
  internal::FmpzPoly root_;  // in fixed point
  Rejection rounding_;
};

}  // namespace offcenter::baselines
