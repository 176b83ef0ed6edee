// Baselines for a new center each draw: propose an integer near the center, and keep it with probability ρ.
#pragma once

#include <cstdint>

#include <mpfr.h>

#include "offcenter/sampler/core/rng.h"

namespace offcenter::baselines {

// For λ = 128 and centers below 2^52. It holds scratch numbers, so it serves one thread.
class Rejection {
 public:
  enum class Arithmetic {
    // Every weight in MPFR, as in Gentry, Peikert and Vaikuntanathan's sampler.
    kMpfr,
    // Ducas and Nguyen's laziness: doubles first, and MPFR if they are too close to call. It gives the same
    // draws.
    kLazy,
  };

  Rejection(Arithmetic arithmetic, double sigma);
  Rejection(const Rejection&) = delete;
  Rejection& operator=(const Rejection&) = delete;
  ~Rejection();

  int64_t Sample(double center, Rng& rng);
  // Whether u < ρ(x - center), for a u whose first 32 digits are `leading`. A tie draws more.
  bool Accepts(int64_t x, double center, uint32_t leading, Rng& rng);

 private:
  bool AcceptsInMpfr(int64_t x, double center, uint32_t leading, Rng& rng);

  Arithmetic arithmetic_;
  int64_t reach_;
  double rate_;  // -1/2σ²
  mpfr_t exact_rate_;
  mpfr_t weight_;
};

}  // namespace offcenter::baselines
