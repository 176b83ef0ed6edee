// Gadget preimages at rank 1 as a prototype's author would write them, in doubles, and with one fault to
// order.
#pragma once

#include <cstdint>
#include <vector>

#include "offcenter/check/fourier.h"
#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::testing {

// Each leaves A·x = u.
enum class Fault {
  kNone,
  kConjugatedFactor,  // the conjugate of L, where L·L* is the top perturbation's covariance
  kMissingTranspose,  // L* in its place
  kDigitWidth,        // digit 5 is 1.5 times too wide, and p₁ narrowed to keep the top block's variance
  kUnpulledTop,       // p₁ is drawn around 0
};

class TextbookSampler {
 public:
  TextbookSampler(const GadgetKey& key, double sigma, Fault fault);

  IntegerVector Sample(const std::vector<int64_t>& target, Rng& rng) const;

 private:
  using Slots = std::vector<internal::Complex>;

  // The coefficients of R times the bottom polynomials.
  std::vector<double> TimesR(const std::vector<double>& bottom) const;
  std::vector<double> TopNoise(Rng& rng) const;
  void DrawDigits(int64_t value, Rng& rng, double* z) const;

  GadgetPublicKey key_;
  size_t slot_count_;
  internal::Fourier fourier_;
  Slots r_;
  double sigma_;
  double gadget_variance_;
  Fault fault_;
};

}  // namespace offcenter::testing
