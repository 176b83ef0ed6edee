// Tests anyone's gadget preimages: A·x = u exactly, and statistically for any trace of the trapdoor in their
// covariances. docs/reference/gadget.md describes the tests.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/check/report.h"
#include "offcenter/peikert/gadget/preimage.h"

namespace offcenter {

class GadgetCheck {
 public:
  // Both throw OutOfRange unless 0.1 ≤ σ ≤ 2^128. Under dropped digits, the first width is by default the one
  // that a sampler takes under the key's own parameters.
  GadgetCheck(const GadgetKey& key, const GadgetWidths& widths);
  // Without the tests that need R.
  GadgetCheck(const GadgetPublicKey& key, const GadgetWidths& widths);
  // Whichever of the two it holds.
  GadgetCheck(const TrapdoorKey& key, const GadgetWidths& widths);
  GadgetCheck(GadgetCheck&&) noexcept;
  GadgetCheck& operator=(GadgetCheck&&) noexcept;
  ~GadgetCheck();

  // Each preimage may have its own variant, but all have one length. One that repeats the first answer to its
  // target is taken for a derandomized sampler's, and counts for the equation alone.
  void Add(std::span<const int64_t> target, const IntegerVector& preimage, const GadgetVariant& variant = {});
  // One without its first d polynomials, under dropped digits. Its error is held to their law.
  void AddApproximate(std::span<const int64_t> target, const IntegerVector& preimage,
                      const GadgetVariant& variant = {});
  uint64_t count() const;

  // Independent draws from the law fail with a chance of at most `false_alarm_rate`, provided that their
  // number does not depend on earlier reports. Throws InvalidArgument if there are no preimages.
  CheckReport Report(double false_alarm_rate = kDefaultFalseAlarmRate) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace offcenter
