#include "offcenter/baselines/rejection.h"

#include <cmath>
#include <cstring>

namespace offcenter::baselines {
namespace {

constexpr int kWeightBits = 160;
// τ, with 2·exp(-τ²/2) < 2^-128.
constexpr double kReachInSigmas = 13.4;

uint32_t Word(Rng& rng) {
  uint32_t word = 0;
  std::memcpy(&word, rng.Take(sizeof word, 1).bytes, sizeof word);
  return word;
}

// Uniform below `size`, by multiplying and dropping the words that would bias the result.
uint32_t Below(uint32_t size, Rng& rng) {
  for (;;) {
    const uint64_t product = uint64_t{Word(rng)} * size;
    const auto rest = static_cast<uint32_t>(product);
    if (rest >= size || rest >= -size % size) return product >> 32;
  }
}

}  // namespace

Rejection::Rejection(Arithmetic arithmetic, double sigma)
    : arithmetic_(arithmetic),
      reach_(static_cast<int64_t>(std::ceil(kReachInSigmas * sigma))),
      rate_(-0.5 / (sigma * sigma)) {
  mpfr_init2(exact_rate_, kWeightBits);
  mpfr_init2(weight_, kWeightBits);
  mpfr_set_d(exact_rate_, sigma, MPFR_RNDN);
  mpfr_sqr(exact_rate_, exact_rate_, MPFR_RNDN);
  mpfr_d_div(exact_rate_, -0.5, exact_rate_, MPFR_RNDN);
}

Rejection::~Rejection() {
  mpfr_clear(exact_rate_);
  mpfr_clear(weight_);
}

int64_t Rejection::Sample(double center, Rng& rng) {
  const int64_t first = static_cast<int64_t>(std::floor(center)) - reach_;
  for (;;) {
    const int64_t x = first + Below(2 * reach_ + 2, rng);
    if (Accepts(x, center, Word(rng), rng)) return x;
  }
}

bool Rejection::Accepts(int64_t x, double center, uint32_t leading, Rng& rng) {
  if (arithmetic_ == Arithmetic::kLazy) {
    const double distance = static_cast<double>(x) - center;
    const double exponent = rate_ * distance * distance;
    // Half of all proposals have a weight below 2^-32, and need no exp.
    if (exponent < -22.2 && leading != 0) return false;
    // Any usual exp is far better than the 2^-42 that this allows it.
    const double excess = 0x1p32 * std::exp(exponent) - leading;
    if (std::abs(excess - 0.5) > 0.501) return excess > 0;
  }
  return AcceptsInMpfr(x, center, leading, rng);
}

bool Rejection::AcceptsInMpfr(int64_t x, double center, uint32_t leading, Rng& rng) {
  mpfr_set_si(weight_, x, MPFR_RNDN);
  mpfr_sub_d(weight_, weight_, center, MPFR_RNDN);
  mpfr_sqr(weight_, weight_, MPFR_RNDN);
  mpfr_mul(weight_, weight_, exact_rate_, MPFR_RNDN);
  mpfr_exp(weight_, weight_, MPFR_RNDN);
  for (uint32_t word = leading;; word = Word(rng)) {
    mpfr_mul_2ui(weight_, weight_, 32, MPFR_RNDN);
    mpfr_sub_ui(weight_, weight_, word, MPFR_RNDN);
    if (mpfr_cmp_ui(weight_, 0) <= 0) return false;
    if (mpfr_cmp_ui(weight_, 1) >= 0) return true;
  }
}

}  // namespace offcenter::baselines
