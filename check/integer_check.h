// Tests anyone's samples against D(Z, σ, c), in bounded memory. docs/reference/check.md describes the tests.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "offcenter/check/report.h"
#include "offcenter/sampler/quantile/law.h"

namespace offcenter {

// Takes the samples in the order that they were drawn. A copy goes on independently.
class IntegerCheck {
 public:
  explicit IntegerCheck(const GaussianLaw& law);
  // A move is a copy, so that none is ever empty.
  IntegerCheck(const IntegerCheck& other);
  IntegerCheck& operator=(const IntegerCheck& other);
  ~IntegerCheck();

  void Add(const Integer& sample);
  void Add(std::span<const int64_t> samples);
  uint64_t count() const;

  // Independent draws from the law fail with a chance of at most `false_alarm_rate`, provided that their
  // number does not depend on earlier reports. Throws InvalidArgument if there are no samples.
  CheckReport Report(double false_alarm_rate = kDefaultFalseAlarmRate) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace offcenter
