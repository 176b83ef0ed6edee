#include "offcenter/sampler/quantile/quantile.h"

#include <cmath>
#include <optional>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal {

bool IsBelowCdf(const Width& width, const Probability& p, const Rational& t) {
  const Rational value = p.ToRational();
  // F increases strictly and F(-1/2) = 1/2, a tie that no enclosure could settle.
  if (2 * value.mpq() == 1) return 2 * t.mpq() > -1;
  // Neighbouring steps of the cdf are about 1/σ apart, so fewer bits than σ has would seldom decide.
  const long sigma_bits = static_cast<long>(BitLength(width.value().Floor()));
  const long start = std::min(64 + sigma_bits, kMaxDrawPrecision);
  return Refine(
      start, "comparing p with the cdf",
      [&](long precision) -> std::optional<bool> {
        const Ball cdf = Cdf(width, t, precision);
        const Ball probability(value, precision + 8);
        if (arb_lt(probability, cdf) != 0) return true;
        if (arb_ge(probability, cdf) != 0) return false;
        return std::nullopt;
      },
      kMaxDrawPrecision);
}

Integer ExactQuantile(const Width& width, const Rational& center, const Probability& p, Integer least,
                      Integer greatest) {
  while (least < greatest) {
    const Integer middle = (least + greatest) >> 1;
    if (IsBelowCdf(width, p, middle - center.mpq())) {
      greatest = middle;
    } else {
      least = middle + 1;
    }
  }
  return least;
}

Integer ExactQuantile(const Width& width, const Rational& center, const Probability& p) {
  // With b bytes, p and 1 - p are at least 2^-8b, which exceeds the tail ρ(k) once k ≥ σ·√(12b). An s only
  // overstates σ.
  const long deviations = 1 + static_cast<long>(std::sqrt(12.0 * static_cast<double>(p.bytes().size())));
  const Integer reach = Rational(width.value().mpq() * deviations).Floor() + 2;
  return ExactQuantile(width, center, p, center.Floor() - reach, center.Floor() + reach);
}

}  // namespace offcenter::internal
