#include "offcenter/check/integer_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "offcenter/check/histogram.h"
#include "offcenter/check/integer_drift.h"
#include "offcenter/check/low_bits.h"
#include "offcenter/check/neighbours.h"
#include "offcenter/check/repeats.h"
#include "offcenter/check/scale.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {

using internal::Printed;

class IntegerCheck::Impl {
 public:
  explicit Impl(const GaussianLaw& law);

  void Add(const Integer& sample);
  uint64_t count() const { return count_; }
  CheckReport Report(double false_alarm_rate) const;

 private:
  CheckReport::Finding TestExtremes() const;
  std::string DescribeSpread() const;

  GaussianLaw law_;
  internal::Scale scale_;
  internal::Cells cells_;
  double base_position_;  // (v - c)/σ at cells_.base(), the likeliest value
  double log_likeliest_;
  std::vector<uint64_t> counts_;
  internal::LowBits low_bits_;
  internal::Neighbours neighbours_;
  internal::Multiplicities multiplicities_;
  internal::Replays replays_;
  internal::IntegerDrift drift_;
  uint64_t count_ = 0;
  // Of the offsets from cells_.base().
  Integer least_, greatest_, sum_, sum_of_squares_;
  Integer offset_, scratch_;
};

IntegerCheck::Impl::Impl(const GaussianLaw& law)
    : law_(law),
      scale_(law.width()),
      cells_(law),
      base_position_(scale_.Measure(Rational(cells_.base() - law.center().mpq()))),
      // From σ = 2 on, the weights sum to σ·√(2π) within one part in 2^112.
      log_likeliest_(scale_.exponent < 1
                         ? std::log(law.Pmf(cells_.base()))
                         : -(base_position_ * base_position_ + std::log(2 * std::numbers::pi)) / 2 -
                               scale_.log()),
      counts_(cells_.size()),
      low_bits_(scale_.exponent),
      neighbours_(cells_, std::max(std::exp(log_likeliest_), 1e-300)),
      replays_(log_likeliest_),
      drift_(cells_, scale_) {}

void IntegerCheck::Impl::Add(const Integer& sample) {
  offset_ = sample - cells_.base();
  const size_t cell = cells_.Find(offset_, scratch_);
  ++counts_[cell];
  low_bits_.Add(sample);
  neighbours_.Add(offset_, cell);
  const double position = base_position_ + scale_.Measure(offset_);
  const internal::Fingerprints prints({&offset_, 1});
  multiplicities_.Add(prints.exact,
                      log_likeliest_ + (base_position_ * base_position_ - position * position) / 2);
  replays_.Add(prints);
  drift_.Add(position, cell);
  if (count_ == 0 || offset_ < least_) least_ = offset_;
  if (count_ == 0 || offset_ > greatest_) greatest_ = offset_;
  sum_ += offset_;
  mpz_addmul(sum_of_squares_.get_mpz_t(), offset_.get_mpz_t(), offset_.get_mpz_t());
  ++count_;
}

CheckReport::Finding IntegerCheck::Impl::TestExtremes() const {
  const Integer least = cells_.base() + least_;
  const Integer greatest = cells_.base() + greatest_;
  const double below = law_.Cdf(least);
  const double above = law_.Tail(greatest - 1);
  const Rational value(below < above ? least : greatest);
  const Rational deviations((value.mpq() - law_.center().mpq()) / scale_.sigma().mpq());
  return {"extreme",
          internal::Bonferroni(std::log(std::max(std::min(below, above), 1e-320)),
                               2 * static_cast<double>(count_)),
          (abs(value.mpq()) < 1e20 ? value.ToString() : "a sample") + " lies " + deviations.ToDecimal(3) +
              " sigma from the center"};
}

// From the exact sums, so that it is of use when the law is far off.
std::string IntegerCheck::Impl::DescribeSpread() const {
  const Integer n(static_cast<unsigned long>(count_));
  const mpq_class drift = Rational(cells_.base() * n + sum_, n).mpq() - law_.center().mpq();
  constexpr int kFractionBits = 64;
  const Rational deviation(sqrt(Integer((sum_of_squares_ * n - sum_ * sum_) << (2UL * kFractionBits))),
                           n << kFractionBits);
  std::string text = std::string("The samples have mean c ") + (drift < 0 ? "- " : "+ ") +
                     Rational(abs(drift)).ToDecimal() + " and standard deviation " + deviation.ToDecimal() +
                     ".";
  const double ratio = scale_.Measure(deviation);
  constexpr double kRootTwoPi = 2.5066282746310002;
  if (count_ >= kLeastSamples && law_.width().CompareSigma(1) >= 0 &&
      std::abs(std::abs(std::log(ratio)) - std::log(kRootTwoPi)) < 0.1) {
    text += " That is off by about sqrt(2 pi): were sigma and s mixed up?";
  }
  return text;
}

CheckReport IntegerCheck::Impl::Report(double false_alarm_rate) const {
  if (count_ == 0) throw InvalidArgument("there are no samples to check");
  const internal::Histogram histogram{cells_, counts_, count_};
  CheckReport report;
  report.false_alarm_rate = false_alarm_rate;
  report.subject = std::to_string(count_) + (count_ == 1 ? " sample" : " samples") +
                   " against the discrete Gaussian with " + law_.width().Describe() + " and center " +
                   law_.center().ToDecimal(12);
  report.bar_title = "Counts";
  report.bar_axis = "value";
  report.bars = histogram.Bars();

  report.findings = {histogram.TestChiSquare(), histogram.TestEachCell()};
  for (CheckReport::Finding& moment : histogram.TestMoments()) report.findings.push_back(std::move(moment));
  report.findings.push_back(histogram.TestTails());
  report.findings.push_back(TestExtremes());
  if (!low_bits_.empty()) report.findings.push_back(low_bits_.Test());
  const std::array order = {neighbours_.Test(), multiplicities_.Test("sample"), replays_.Test("sample"),
                            drift_.Test()};
  report.findings.insert(report.findings.end(), order.begin(), order.end());
  internal::Conclude(count_ < kLeastSamples
                         ? "too few samples to say anything: got " + std::to_string(count_) +
                               ", need at least " + std::to_string(kLeastSamples)
                         : "",
                     report);

  report.notes = {DescribeSpread()};
  if (report.findings.front().failed &&
      std::ranges::any_of(report.findings.end() - order.size(), report.findings.end(),
                          &CheckReport::Finding::failed)) {
    report.notes.emplace_back(
        "A wrong histogram can by itself fail the tests of neighbours, repeats and drift.");
  }
  if (report.bars.front().label.find("[c]") != std::string::npos) {
    report.notes.push_back("[c] is " + cells_.base().get_str() + ", the integer nearest to the center.");
  }
  if (report.verdict == CheckReport::Verdict::kPass && law_.width().CompareSigma(1) >= 0) {
    // Where the mean's and the variance's tests reach their thresholds, in the normal limit.
    const auto tests = static_cast<double>(report.findings.size());
    const double shift = std::sqrt(2 * std::log(2 * tests / false_alarm_rate) / static_cast<double>(count_));
    report.notes.push_back(
        Printed("This many samples can hide a center that is off by %.2g sigma, or a sigma off by %.2g%%.",
                shift, 100 * shift / std::sqrt(2)));
  }
  return report;
}

IntegerCheck::IntegerCheck(const GaussianLaw& law) : impl_(std::make_unique<Impl>(law)) {}
IntegerCheck::IntegerCheck(const IntegerCheck& other) : impl_(std::make_unique<Impl>(*other.impl_)) {}
IntegerCheck::~IntegerCheck() = default;

IntegerCheck& IntegerCheck::operator=(const IntegerCheck& other) {
  if (this != &other) impl_ = std::make_unique<Impl>(*other.impl_);
  return *this;
}

void IntegerCheck::Add(const Integer& sample) { impl_->Add(sample); }

void IntegerCheck::Add(std::span<const int64_t> samples) {
  Integer sample;
  for (const int64_t value : samples) impl_->Add(sample = static_cast<long>(value));
}

uint64_t IntegerCheck::count() const { return impl_->count(); }

CheckReport IntegerCheck::Report(double false_alarm_rate) const { return impl_->Report(false_alarm_rate); }

}  // namespace offcenter
