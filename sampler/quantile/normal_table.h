// The nodes around which the normal quantile is expanded. Internal.
//
// Let q = min(p, 1-p), n = q·2^32, and a(n) = -Φ⁻¹(q) ≥ 0. Each octave of n is cut into 32 segments, and a
// node is the middle of one, so it lies within 1/65 of itself from every n in the segment. With the slope g =
// 2^-32/φ(a) and u = (node - n)·g,
//
//   a(n) = a + Σ_{k≥1} P_k(a)·u^k/k!,   P_1 = 1,   P_{k+1} = P_k' + k·a·P_k.
//
// Three facts bound the steps that use this.
// (1) No coefficient is negative, so a tail of the series is greatest at the segment's lower edge.
// (2) Mills's ratio M = q/φ(a) = n·g grows with q, M ≤ 1.26, and a·M < 1. So the slope within a segment is at
//     most 65/64 of the node's, and |u| ≤ 1.26/65.
// (3) At n = node/10 the series sums to at most 1.26·ln 10 < 2.91, as da/d(ln q) = -M. Here u is at
//     least 58.5 times smaller than there, so by (1) the terms from k on sum to at most 2.91/58.5^k.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace offcenter::internal::quantile {

struct NormalTable {
  static constexpr int kSegmentBits = 5;
  // Below this n, which is a > 4.91, the entries are NaN, so that no step decides.
  static constexpr double kLeastN = 0x1p11;
  // n runs from 1/2 to 2^31.
  static constexpr size_t kSize = size_t{32} << kSegmentBits;

  // A segment is a run of doubles that agree above bit kShift.
  static constexpr int kShift = 52 - kSegmentBits;
  static constexpr uint64_t kFirstSegment = std::bit_cast<uint64_t>(0.5) >> kShift;
  static constexpr uint64_t kHalfSegment = uint64_t{1} << (kShift - 1);

  static size_t Index(double n) { return (std::bit_cast<uint64_t>(n) >> kShift) - kFirstSegment; }
  static double Node(size_t index) {
    return std::bit_cast<double>((index + kFirstSegment) << kShift | kHalfSegment);
  }

  // Built by Arb on first use, and constant from then on.
  static const NormalTable& Get();

  // Near a(n), for an n from kLeastN on. No bound rests on how near.
  double Estimate(double n) const {
    const size_t index = Index(n);
    const double x = a[index];
    const double u = (Node(index) - n) * slope[index];
    return x + u +
           u * u * (x / 2 + u * ((1.0 / 6 + x * x * (2.0 / 6)) + u * x * (7.0 / 24 + x * x * (6.0 / 24))));
  }

  // a + a_low is within 2^-72 of the node's a, and slope + slope_low within one part in 2^68 of its g.
  std::array<double, kSize> a;
  std::array<double, kSize> slope;
  std::array<double, kSize> a_low;
  std::array<double, kSize> slope_low;
  // a and slope once more, in turns, so that one load reads both.
  std::array<double, 2 * kSize> pairs;
};

}  // namespace offcenter::internal::quantile
