#include "offcenter/check/report.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "offcenter/check/findings.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

using internal::Printed;

std::string PValue(double log_p) {
  if (std::isinf(log_p)) return "0";
  return log_p < -300 * std::numbers::ln10 ? "<1e-300" : Printed("%.2g", std::exp(log_p));
}

std::string Amount(double value) { return Printed(value >= 1000 && value < 1e15 ? "%.0f" : "%.4g", value); }

std::string Histogram(const CheckReport& report) {
  constexpr double kColumns = 44;
  double top = 1e-300;
  size_t label_size = report.bar_axis.size();
  for (const CheckReport::Bar& bar : report.bars) {
    top = std::max({top, bar.observed, bar.expected});
    label_size = std::max(label_size, bar.label.size());
  }
  const auto width = static_cast<int>(label_size);
  std::string text =
      report.bar_title + " (# observed, | expected; z is the gap in standard errors)\n" +
      Printed("  %*s %10s %10s %7s\n", width, report.bar_axis.c_str(), "observed", "expected", "z");
  for (const CheckReport::Bar& bar : report.bars) {
    std::string drawn(std::lround(bar.observed / top * kColumns), '#');
    const size_t mark = std::lround(bar.expected / top * kColumns);
    drawn.resize(std::max(drawn.size(), mark), ' ');
    drawn.insert(mark, 1, '|');
    const double z = internal::Deviation(bar);
    text += Printed("  %*s %10s %10s %7s  %s\n", width, bar.label.c_str(), Amount(bar.observed).c_str(),
                    Amount(bar.expected).c_str(), Printed(std::abs(z) < 1000 ? "%+.1f" : "%+.0e", z).c_str(),
                    drawn.c_str());
  }
  return text;
}

}  // namespace

void RequireFalseAlarmRate(double rate) {
  if (!(rate >= 1e-100 && rate <= 0.5)) {
    throw OutOfRange(Printed("a false-alarm rate must be from 1e-100 to 0.5, got %g", rate));
  }
}

std::string CheckReport::ToText() const {
  std::string text = subject + "\n\n";
  if (!bars.empty()) text += Histogram(*this) + "\n";
  text += Printed("  %-12s %-6s %8s\n", "test", "result", "p");
  for (const Finding& finding : findings) {
    text += Printed("  %-12s %-6s %8s  %s\n", finding.test.c_str(), finding.failed ? "FAIL" : "ok",
                    PValue(finding.log_p).c_str(), finding.detail.c_str());
  }
  text += Printed("\nA test fails at p <= %.2g, so a correct sampler fails with a chance of at most %g.\n",
                  false_alarm_rate / static_cast<double>(findings.size()), false_alarm_rate);
  for (const std::string& note : notes) text += note + "\n";
  const char* word = verdict == Verdict::kPass ? "PASS" : verdict == Verdict::kFail ? "FAIL" : "INCONCLUSIVE";
  return text + word + ": " + conclusion + "\n";
}

namespace internal {

void Conclude(const std::string& doubt, CheckReport& report) {
  RequireFalseAlarmRate(report.false_alarm_rate);
  const double threshold = std::log(report.false_alarm_rate / static_cast<double>(report.findings.size()));
  std::string failed;
  for (Finding& finding : report.findings) {
    finding.failed = finding.log_p <= threshold;
    if (finding.failed) failed += (failed.empty() ? "" : ", ") + finding.test;
  }
  if (!failed.empty()) {
    report.verdict = CheckReport::Verdict::kFail;
    report.conclusion = "the samples do not follow this law (" + failed + ")";
  } else if (!doubt.empty()) {
    report.verdict = CheckReport::Verdict::kInconclusive;
    report.conclusion = doubt;
  } else {
    report.verdict = CheckReport::Verdict::kPass;
    report.conclusion = "no test tells the samples from this law";
  }
}

std::string Times(uint64_t count, double expected) {
  return std::to_string(count) + (count == 1 ? " time" : " times") + ", expected " + Amount(expected);
}

double Deviation(const CheckReport::Bar& bar) {
  // Where a count is all but certain, its gap is only rounding.
  const double gap = bar.observed - bar.expected;
  return std::abs(gap) <= 1e-12 * bar.expected ? 0 : gap / std::max(bar.standard_error, 1e-150);
}

}  // namespace internal
}  // namespace offcenter
