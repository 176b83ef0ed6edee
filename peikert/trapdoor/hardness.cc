#include "offcenter/peikert/trapdoor/hardness.h"

#include <cmath>
#include <numbers>

namespace offcenter {
namespace {

// The model says nothing of smaller blocks. LLL, which is free, stands for them.
constexpr double kLeastBlock = 50;
constexpr double kLllLogDelta = 0.0198;

// The logarithm of BKZ's root-Hermite factor.
double LogDelta(double block) {
  using std::numbers::e;
  using std::numbers::pi;
  return (std::log(pi * block) / block + std::log(block / (2 * pi * e))) / (2 * (block - 1));
}

// `succeeds(β, ln δ)` says whether such blocks suffice. One of the whole dimension always does.
template <typename Succeeds>
int Bits(double dimension, const Succeeds& succeeds) {
  if (dimension <= kLeastBlock || succeeds(2, kLllLogDelta)) return 0;
  double block = kLeastBlock;
  while (block < dimension && !succeeds(block, LogDelta(block))) block += std::ceil(block / 2048);
  return static_cast<int>(0.292 * block);
}

// The primal attack: the secret's projection on the last block is shorter than that block's first vector.
int KeyRecoveryBits(const TrapdoorShape& shape) {
  const auto fixed = static_cast<double>(shape.secret_dimension + 1);
  const double greatest = fixed + static_cast<double>(shape.rows);
  const auto log_q = static_cast<double>(std::log(shape.q));
  return Bits(greatest, [&](double block, double log_delta) {
    const double dimension = std::clamp(std::sqrt(fixed * log_q / log_delta), fixed, greatest);
    return std::log(shape.secret_sigma * std::sqrt(block)) <=
           (2 * block - dimension) * log_delta + (1 - fixed / dimension) * log_q;
  });
}

// The forger leaves some equations to the identity's columns, at a square of q²/12 each, and solves the rest
// in the sublattice that suits the reduction best.
int ForgeryBits(const TrapdoorShape& shape, double max_norm) {
  constexpr int kShares = 64;
  const long double q = shape.q;
  const auto rows = static_cast<double>(shape.rows);
  const auto columns = static_cast<double>(shape.columns);
  return Bits(columns, [&](double /*block*/, double log_delta) {
    for (int share = 0; share < kShares; ++share) {
      const double left = std::floor(rows * share / kShares);
      const long double square = max_norm * max_norm - left * q * q / 12;
      const double log_volume = (rows - left) * static_cast<double>(std::log(q));
      const double dimension = std::clamp(std::sqrt(log_volume / log_delta), rows - left, columns - left);
      if (square > 0 && dimension * log_delta + log_volume / dimension <= std::log(square) / 2) return true;
    }
    return false;
  });
}

}  // namespace

Hardness EstimateHardness(const TrapdoorShape& shape, double expected_norm) {
  const double max_norm = 1.1 * expected_norm;
  const bool is_trivial = max_norm >= shape.q * std::sqrt(static_cast<double>(shape.rows) / 12);
  return {KeyRecoveryBits(shape), is_trivial ? 0 : ForgeryBits(shape, max_norm), is_trivial};
}

}  // namespace offcenter
