// Gadget preimages at rank 1 as a prototype's author would write them, in doubles, and with one fault to
// order.
#pragma once

#include <cstdint>
#include <vector>

#include "offcenter/check/fourier.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::testing {

// Each leaves A·x = u.
enum class Fault {
  kNone,
  kConjugatedFactor,    // the conjugate of L, where L·L* is the top perturbation's covariance
  kConjugatedTrapdoor,  // the whole perturbation is made for T with the conjugate of R
  kMissingTranspose,    // L* in the place of L
  kDigitWidth,          // digit 5 of the last modulus is 1.5 times too wide, and p₁ narrowed to hide that
  kUnpulledTop,         // p₁ is drawn around 0
  kForgottenDigits,     // the perturbation is made for T without H·G_L
  kForgottenTag,        // the same, but narrowed by the mean of what that adds
};

class TextbookSampler {
 public:
  // Under dropped digits the first width must be given.
  TextbookSampler(const GadgetKey& key, const GadgetWidths& widths, Fault fault,
                  const GadgetVariant& variant = {});

  IntegerVector Sample(const std::vector<int64_t>& target, Rng& rng) const;

 private:
  using Slots = std::vector<internal::Complex>;

  Slots SlotsOf(std::span<const int64_t> coefficients) const;
  // The coefficients of a matrix times some polynomials.
  std::vector<double> Times(const Slots& matrix, const std::vector<double>& vector) const;
  // The top perturbation's covariance in a slot, and then its Cholesky factor.
  Slots Covariance(size_t slot, const GadgetWidths& widths) const;
  Slots Factor(Slots covariance) const;
  std::vector<double> TopNoise(Rng& rng) const;
  void DrawDigits(const Gadget::Block& block, int64_t value, Rng& rng, double* z) const;

  GadgetKey key_;
  GadgetVariant variant_;
  size_t slot_count_;
  size_t top_;
  internal::Fourier fourier_;
  Slots r_;
  Slots assumed_r_;  // by the perturbation
  Slots low_;        // h·g_L
  double bottom_sigma_;
  double gadget_variance_;
  Fault fault_;
  std::vector<Slots> factors_;
};

}  // namespace offcenter::testing
