// What a check found, and its forms as text and as a chart.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace offcenter {

inline constexpr double kDefaultFalseAlarmRate = 1e-6;
// With fewer samples a check can fail, but it cannot pass.
inline constexpr uint64_t kLeastSamples = 100;

// Throws OutOfRange unless the rate is from 1e-100 to 0.5.
void RequireFalseAlarmRate(double rate);

struct CheckReport {
  enum class Verdict { kPass, kFail, kInconclusive };

  struct Finding {
    std::string test;
    // The natural logarithm of a bound on the chance that a correct sampler does as badly in this test.
    double log_p = 0;
    std::string detail;
    bool failed = false;
  };

  struct Bar {
    std::string label;
    double observed = 0;
    double expected = 0;
    double standard_error = 0;
  };

  Verdict verdict = Verdict::kInconclusive;
  std::string subject;     // what was held against which law
  std::string conclusion;  // one line
  double false_alarm_rate = kDefaultFalseAlarmRate;
  std::vector<Finding> findings;
  std::vector<std::string> notes;
  std::string bar_title;
  std::string bar_axis;
  std::vector<Bar> bars;

  std::string ToText() const;
  std::string ToSvg() const;
};

}  // namespace offcenter
