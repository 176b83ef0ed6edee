#include "offcenter/check/cells.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "offcenter/check/findings.h"
#include "offcenter/check/scale.h"

namespace offcenter::internal {

Cells::Cells(const GaussianLaw& law) : base_(Rational(law.center().mpq() + mpq_class(1, 2)).Floor()) {
  const Scale scale(law.width());
  shift_ = scale.exponent < 10 ? 0 : static_cast<int>(scale.exponent) - 6;
  step_ = std::ldexp(1 / scale.mantissa, shift_ - static_cast<int>(scale.exponent));
  middle_ = static_cast<long>(std::ceil(10 / step_)) + 2;
  const size_t count = 2 * middle_ + 1;
  const double origin = scale.Measure(Rational(base_ - law.center().mpq() - mpq_class(1, 2))) + step_ / 2;

  // Each side takes differences of its own tail, which lose at most eight bits.
  std::vector<double> tails(count + 1);
  for (size_t i = 1; i < count; ++i) {
    if (are_values() && i > 1 && i + 1 < count) continue;
    tails[i] = std::cmp_less_equal(i, middle_) ? law.Cdf(Start(i) - 1) : law.Tail(Start(i) - 1);
  }
  for (size_t i = 0; i < count; ++i) {
    const long index = static_cast<long>(i) - middle_;
    double probability = index == 0 ? 1 - tails[i] - tails[i + 1] : std::abs(tails[i + 1] - tails[i]);
    if (are_values() && i > 0 && i + 1 < count) probability = law.Pmf(Start(i));
    // Raising a probability that underflows only makes its cell's p-value larger.
    probabilities_.push_back(std::max(probability, 1e-300));
    positions_.push_back(origin + step_ * static_cast<double>(index));
  }
  below_.resize(count + 1);
  from_.resize(count + 1);
  for (size_t i = 0; i < count; ++i) below_[i + 1] = below_[i] + probabilities_[i];
  for (size_t i = count; i-- > 0;) from_[i] = from_[i + 1] + probabilities_[i];
}

size_t Cells::Find(const Integer& offset, Integer& scratch) const {
  scratch = offset >> shift_;
  if (!scratch.fits_slong_p()) return scratch < 0 ? 0 : size() - 1;
  return std::clamp(scratch.get_si(), -middle_, middle_) + middle_;
}

Integer Cells::Start(size_t cell) const {
  return base_ + (Integer(static_cast<long>(cell) - middle_) << shift_);
}

Chance Cells::ChanceOf(size_t first, size_t end) const {
  double inside = 0;
  for (size_t i = first; i < end; ++i) inside += probabilities_[i];
  return {inside, std::max(below_[first] + from_[end], 1e-300)};
}

size_t Cells::At(double position) const {
  return std::lower_bound(positions_.begin(), positions_.end() - 1, position) - positions_.begin();
}

std::string Cells::Name(size_t first, size_t end) const {
  constexpr long kShort = 1000000000;
  const bool short_values = abs(Start(0)) < kShort && abs(Start(size())) < kShort;
  const auto name = [&](size_t cell, bool last) {
    const Integer value = last ? Start(cell + 1) - 1 : Start(cell);
    if (short_values) return value.get_str();
    if (are_values()) return Printed("[c]%+ld", Integer(value - base_).get_si());
    return Printed("%+.2f", positions_[cell] + (last ? step_ : -step_) / 2);
  };
  const std::string unit = short_values || are_values() ? "" : " sigma";
  if (first == 0) return end == size() ? "any" : "<= " + name(end - 1, true) + unit;
  if (end == size()) return ">= " + name(first, false) + unit;
  if (are_values() && first + 1 == end) return name(first, false);
  return name(first, false) + ".." + name(end - 1, true) + unit;
}

std::vector<size_t> Cells::Group(double least) const {
  std::vector<size_t> groups;
  size_t group = 0;
  double held = 0;
  for (size_t i = 0; i < size(); ++i) {
    if (held >= least && from_[i] >= least) {
      ++group;
      held = 0;
    }
    held += probabilities_[i];
    groups.push_back(group);
  }
  return groups;
}

}  // namespace offcenter::internal
