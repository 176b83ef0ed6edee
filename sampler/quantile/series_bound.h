// The quantile of the discrete Gaussian in terms of the normal one. Internal.
//
// Let Q invert the F of cdf.h, and y = Q(p) + 1/2, so that the draw is the integer nearest to c + y.
// With w = Φ⁻¹(p), for σ ≥ 0.995 and |w| ≤ 5,
//
//   | y - w·(σ - 1/(24σ) + (2w² - 11)/(5760σ³)) |  ≤  (16 + w⁴)·2^-15/σ⁵.
//
// The series is the Euler-Maclaurin expansion of F, inverted. tests/sampler/quantile/series_proof_test.cc
// proves the bound for the whole range, in ball arithmetic. The series' slope in w is between 0 and σ there.
#pragma once

namespace offcenter::internal::quantile::series {

inline constexpr double kLeastSigma = 1;

inline constexpr double kFirst = -1.0 / 24;
inline constexpr double kSecond = -11.0 / 5760;
inline constexpr double kSecondOfSquare = 2.0 / 5760;

inline constexpr double kRemainderOffset = 16;
inline constexpr double kRemainderScale = 0x1p-15;
// The steps evaluate the remainder at a w that is off by less than 10^-4, which changes it by under 0.1%.
inline constexpr double kPaddedRemainderScale = 1.01 * kRemainderScale;

// Bounds the series' slope in σ. proofs/samplers/series.py proves it.
inline constexpr double kSlopeInSigma = 6;

// Bounds the error of a(n) from the terms k ≤ 4 of normal_table.h. The error is greatest at the lower edge of
// a segment, and the same test checks every edge.
inline constexpr double kQuarticError = 0x1p-33;

}  // namespace offcenter::internal::quantile::series
