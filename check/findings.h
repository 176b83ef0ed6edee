// What the tests of a check share to write its report. Internal.
#pragma once

#include <cstdint>
#include <string>

#include "offcenter/check/report.h"
#include "offcenter/formats/text.h"

namespace offcenter::internal {

using Finding = CheckReport::Finding;

// Shares the false-alarm rate equally among the findings and sets the verdict. Without a failure, a
// `doubt` that is not empty says why the check cannot pass.
void Conclude(const std::string& doubt, CheckReport& report);

// Keeps the finding with the lesser p-value. `describe` runs only if the new one is kept.
template <typename Describe>
void KeepWorst(Finding& worst, double log_p, Describe describe) {
  if (!worst.detail.empty() && log_p >= worst.log_p) return;
  worst.log_p = log_p;
  worst.detail = describe();
}

// "1234 times, expected 1180.5".
std::string Times(uint64_t count, double expected);
// How many standard errors the bar is off.
double Deviation(const CheckReport::Bar& bar);

}  // namespace offcenter::internal
