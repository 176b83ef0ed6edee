#include "offcenter/sampler/ziggurat/height_check.h"

#include <cmath>

namespace offcenter::internal::ziggurat {
namespace {

// Every fraction with this leading digit lies from Least(digit) to Least(digit) + kStep.
constexpr double kStep = 0x1p-53;
double Least(uint64_t digit) { return static_cast<double>(digit >> 11) * kStep; }

template <typename Real>
std::optional<bool> SideOfChord(Real bottom, Real top, Real sigma, Real distance, Real least) {
  // Lengths are below 2^26 columns, so a handful of roundings err by less than 2^-23.
  constexpr double kMargin = 0x1p-20;
  // Where the inner chord has the fraction's height. The outer one has it a column further out.
  const Real chord = bottom - least * (bottom - top);
  if (bottom + kMargin < sigma && distance + kMargin < chord) return true;
  if (top + 1 - kMargin > sigma && distance - kMargin > chord + 1) return false;
  return std::nullopt;
}

// The integers are exact in doubles and no term is negative, so each side adds at most three roundings.
template <typename Real>
std::optional<bool> SideOfCurve(Real bottom, Real height, Real peak, Real rho, Real least) {
  const Real curve = peak * rho;
  if (bottom + (least + kStep) * height < curve * (1 - Curve::kMargin)) return true;
  if (bottom + least * height > curve * (1 + Curve::kMargin)) return false;
  return std::nullopt;
}

}  // namespace

HeightCheck::HeightCheck(const Partition& partition, bool straight_line, bool precompute_rho)
    : partition_(partition), straight_line_(straight_line) {
  if (!precompute_rho) return;
  column_size_ = std::ldexp(1, partition.layout().offset_bits);
  rho_.resize(Partition::BaseColumns(partition.width(), partition.security(), 0) / 2 + 1);
  for (size_t x = 0; x < rho_.size(); ++x) {
    rho_[x] = partition.curve().Approximate(static_cast<double>(x) / column_size_);
  }
}

size_t HeightCheck::RhoTableBytes(const Width& width, int security) {
  return (Partition::BaseColumns(width, security, 0) / 2 + 1) * sizeof(double);
}

// The curve crosses the row's bottom between `bottom` and `bottom` + 1 columns from 0, and its top between
// `top` and `top` + 1. Inside σ it is concave, so the chord through the two inner ends lies under it; outside
// it is convex, so the chord through the outer ends lies above. The base row's bottom has no crossing.
std::optional<bool> HeightCheck::ByChord(uint32_t row, double distance, uint64_t digit) const {
  const RowTable columns = partition_.columns();
  if (row == 0 || columns[row + 1] <= 1) return std::nullopt;
  const double shift = partition_.layout().offset_bits > 0 ? 1 : 0.5;
  const double bottom = 0.5 * columns[row] - shift;
  const double top = 0.5 * columns[row + 1] - shift;
  return SideOfChord(bottom, top, partition_.curve().sigma(), distance, Least(digit));
}

std::optional<bool> HeightCheck::ByDoubles(uint32_t row, double distance, uint64_t digit) const {
  const auto x = static_cast<size_t>(distance * column_size_);  // exact wherever there is a table
  const double rho = x < rho_.size() ? rho_[x] : partition_.curve().Approximate(distance);
  return SideOfCurve(static_cast<double>(partition_.Bottom(row)), static_cast<double>(partition_.Height(row)),
                     static_cast<double>(partition_.peak()), rho, Least(digit));
}

std::optional<bool> HeightCheck::ByArb(uint32_t row, const Integer& x, const Integer& digits,
                                       long bits) const {
  if (bits > kMaxDrawPrecision) throw PrecisionExhausted("a height follows the curve for too many digits");
  const Integer low = (Integer(partition_.Bottom(row)) << bits) + digits * partition_.Height(row);
  // A tie needs a rational ρ(x), so x = 0, and there the ball is exact.
  const auto compare_with_curve = [&](const Integer& level) {
    return Refine(128, "comparing a height with the curve", [&](long precision) -> std::optional<int> {
      Ball gap = partition_.curve().Enclose(x, precision);
      arb_mul_ui(gap, gap, partition_.peak(), precision);
      arb_mul_2exp_si(gap, gap, bits);
      arb_sub(gap, Ball(level), gap, precision);
      if (arb_is_zero(gap) != 0) return 0;
      if (arb_contains_zero(gap) != 0) return std::nullopt;
      return arb_is_positive(gap) != 0 ? 1 : -1;
    });
  };
  if (compare_with_curve(low) >= 0) return false;
  if (compare_with_curve(low + partition_.Height(row)) <= 0) return true;
  return std::nullopt;
}

}  // namespace offcenter::internal::ziggurat
