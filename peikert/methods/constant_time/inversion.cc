// The tables, and the draw in Arb. inversion_kernel.cc has what sees secrets in constant time.
#include "offcenter/peikert/methods/constant_time/inversion.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::internal {
namespace {

// Tables from 57 to 64 bits read ten bytes. By itself one leaves at most 2^-security of its draws undecided.
int TableSecurity(int accuracy) { return std::max(57, accuracy - 4); }

}  // namespace

std::optional<Integer> InvertExactly(const Width& width, const Rational& lower, const Rational& upper,
                                     size_t leading_bytes, int security, Rng& rng) {
  const size_t further_bytes = (security + 7) / 8;
  SecretArray<uint8_t> digits(leading_bytes + further_bytes + 1, 0x80);
  const Rng::Leading leading = rng.Take(leading_bytes, 1);
  std::reverse_copy(leading.bytes, leading.bytes + leading_bytes, digits.begin());
  rng.Side(leading.position).Fill({&digits[leading_bytes], further_bytes});
  const Probability p = Probability::FromBytes(digits);
  // The draw never falls as the center rises.
  Integer draw = ExactQuantile(width, lower, p);
  if (lower == upper || IsBelowCdf(width, p, draw - upper.mpq())) return draw;
  return std::nullopt;
}

CenteredScan::CenteredScan(const Width& width) : kernel_(ChooseScanKernel()) {
  std::vector<uint64_t> all;
  for (long j = 1; all.empty() || all.back() != 0; ++j) {
    const Integer tail = Refine(128, "a threshold of the scan", [&](long precision) {
      Ball cdf = Cdf(width, Rational(-j), precision);
      arb_mul_2exp_si(cdf, cdf, 64);
      return cdf.Floor();
    });
    all.push_back(tail.get_ui());
  }
  tails_ = Runs(all);
  count_ = all.size();
}

// The cdf's slope is below 1/2σ, and the digits that the kernel does not read move p by less than half of the
// weight of its last one. Both go into the margin, and a draw is undecided within twice the margin of a value
// of the cdf.
//
// Those digits must not mislead the scan either, which has a slack of 1/64 in the cdf's argument. From 2^-64
// up they move p by one part in 2^17, which that covers. Further out 1/64 is worth one part in 8σ, and the
// check below gives them half of it.
UncertainRounding::UncertainRounding(const Width& width, int accuracy)
    : table_(IsochronousTable::Build(width, TableSecurity(accuracy))),
      kernel_(ChooseIsochronousFractionKernel()) {
  const double sigma = width.ApproximateSigma();
  const double unread = std::ldexp(0.5, table_.precision - 8 * int{kLeadingBytes});
  const double units = std::ceil(std::ldexp(0.5001 / sigma, table_.precision - accuracy) + unread);
  table_.margin += static_cast<uint64_t>(units);
  if (table_.draw_bytes != kLeadingBytes || 2 * table_.margin > kLimbMask ||
      16 * sigma * unread > static_cast<double>(table_.thresholds.back() - 1))
    throw Error("the isochronous table does not suit a lattice's rounding");
  const auto values = static_cast<double>(2 * (table_.thresholds.size() + 1));
  undecided_ = std::exp2(table_.undecided_log2) + std::ldexp(4 * values * units, -table_.precision);
}

}  // namespace offcenter::internal
