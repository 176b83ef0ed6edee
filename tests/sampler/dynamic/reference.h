// The dynamic sampler as docs/internals/stream.md defines it, by Arb alone.
#pragma once

#include <algorithm>
#include <vector>

#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::testing {

inline double Uniform(Rng& rng) { return static_cast<double>(rng() >> 11) * 0x1p-53; }

// The next draw's p.
inline Probability DrawP(Rng& rng, const Width& width) {
  size_t side = 96;
  for (Integer limit = Integer(1) << 512; width.CompareSigma(limit) > 0; limit <<= 8) ++side;
  std::vector<uint8_t> bytes(side + 5, 0x80);
  rng.Side(rng.position()).Fill(std::span(bytes).subspan(4, side));
  rng.Fill(std::span(bytes).first(4));
  std::reverse(bytes.begin(), bytes.begin() + 4);
  return Probability::FromBytes(bytes);
}

// Whether v is the least with p < cdf(v).
inline bool IsQuantile(const Width& width, const Rational& center, const Probability& p, const Integer& v) {
  return internal::IsBelowCdf(width, p, v - center.mpq()) &&
         !internal::IsBelowCdf(width, p, v - 1 - center.mpq());
}

}  // namespace offcenter::testing
