#include "offcenter/sampler/rejection/acceptance.h"

#include <algorithm>
#include <cmath>

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {
namespace {

// Within these, no double below overflows or is subnormal.
constexpr long kMaxDoubleSigmaLog2 = 200;
constexpr size_t kMaxDoubleSumBits = 500;
constexpr double kMaxDoubleExponent = 32;
// Against less than 2^-31 for the chance's relative error.
constexpr double kChanceMargin = 0x1p-28;

// exp(x) within one part in 2^32, for |x| ≤ 32 that is itself right to one part in 2^48, in any rounding
// mode.
//
// With |t| ≤ 2^-11, the cubic is short by under t⁴/23 < 2^-48.5 of exp(t), its roundings add 2^-51.9, and t's
// own error 2^-59. The power multiplies that 2^-48.3 by 2^16, and its squarings add 2^16·2^-52.
double NearExp(double x) {
  const double t = x * 0x1p-16;
  double power = 1 + t * (1 + t * (0.5 + t / 6));
  for (int i = 0; i < 16; ++i) power *= power;
  return power;
}

// 1/2σ².
Ball ExponentScale(const Width& width, long precision) {
  Ball scale = SigmaBall(width, precision);
  arb_sqr(scale, scale, precision);
  arb_inv(scale, scale, precision);
  arb_mul_2exp_si(scale, scale, -1);
  return scale;
}

}  // namespace

Acceptance::Acceptance(const Width& width, const Rational& repetitions, bool is_bimodal)
    : width_(width),
      repetitions_(repetitions),
      is_bimodal_(is_bimodal),
      near_repetitions_(repetitions.ToDouble()) {
  if (width.CeilLog2Sigma() <= kMaxDoubleSigmaLog2) scale_ = ExponentScale(width, 128).Nearest();
}

bool Acceptance::Decide(const InnerProducts& sums, Rng& rng) const {
  const uint64_t leading = rng();
  if (const std::optional<bool> answer = InDoubles(sums, leading)) return *answer;
  SideStream further = rng.Side(rng.position() - sizeof leading);
  return InArb(sums, leading, further);
}

// The bimodal chance is 2/(M·(1/a + 1/b)), for the plain form's exponentials a at v and b at -v.
std::optional<bool> Acceptance::InDoubles(const InnerProducts& sums, uint64_t leading) const {
  if (scale_ == 0 || std::max(BitLength(sums.zv), BitLength(sums.vv)) > kMaxDoubleSumBits)
    return std::nullopt;
  // The integer is exact. Cutting it, the scale and the product are each off by at most 2^-52.
  const auto exponent = [&](long sign) {
    Integer sum = 2 * sign * sums.zv - sums.vv;
    const double near = sum.get_d();
    Wipe(sum);
    return near * scale_;
  };
  const double at_v = exponent(1);
  const double at_minus_v = is_bimodal_ ? exponent(-1) : 0;
  if (std::max(std::abs(at_v), std::abs(at_minus_v)) > kMaxDoubleExponent) return std::nullopt;
  const double inverse = is_bimodal_ ? (NearExp(at_v) + NearExp(at_minus_v)) / 2 : NearExp(at_v);
  // u lies in [low, low + 1)·2^-53.
  const double scaled_chance = 0x1p53 / (near_repetitions_ * inverse);
  const auto low = static_cast<double>(leading >> 11);
  if (low + 1 <= scaled_chance * (1 - kChanceMargin)) return true;
  if (low >= scaled_chance * (1 + kChanceMargin)) return false;
  return std::nullopt;
}

// By logarithms, since an exponent may have any size.
bool Acceptance::InArb(const InnerProducts& sums, uint64_t leading, SideStream& further) const {
  Integer digits = leading;
  long digit_count = 64;
  const auto attempt = [&](long precision) -> std::optional<bool> {
    for (; digit_count < precision; digit_count += 64) digits = (digits << 64) + further.Word();
    Ball left(Integer(2 * digits + 1));
    mag_one(arb_radref(left));
    arb_mul_2exp_si(left, left, -digit_count - 1);
    arb_mul(left, left, Ball(repetitions_, precision), precision);

    const Ball scale = ExponentScale(width_, precision);
    Ball cross(sums.zv);
    arb_mul_2exp_si(cross, cross, 1);
    if (is_bimodal_) {
      // cosh w = exp|w|·(1 + exp(-2|w|))/2
      arb_abs(cross, cross);
      Ball factor;
      arb_mul_si(factor, cross, -2, precision);
      arb_mul(factor, factor, scale, precision);
      arb_exp(factor, factor, precision);
      arb_add_ui(factor, factor, 1, precision);
      arb_mul_2exp_si(factor, factor, -1);
      arb_mul(left, left, factor, precision);
    }
    arb_log(left, left, precision);
    Ball right(sums.vv);
    arb_sub(right, right, cross, precision);
    arb_mul(right, right, scale, precision);
    if (arb_lt(left, right) != 0) return true;
    if (arb_ge(left, right) != 0) return false;
    return std::nullopt;
  };
  const bool answer = Refine(64, "deciding a rejection step", attempt, kMaxDrawPrecision);
  Wipe(digits);
  return answer;
}

}  // namespace offcenter::internal
