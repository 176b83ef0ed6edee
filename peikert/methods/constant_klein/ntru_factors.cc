// The factors of an NTRU basis in pairs of doubles, in constant time. Here u = 2^-103, as in
// ring/pairs-inl.h.
//
// In a slot let the rows be v and w, with the errors e_v and e_w, and let ε = e_v/|v| + 8u. Then
//
//   D_0 = |v|²,  D_1 = q²/D_0,  L = ⟨w, v⟩/D_0,  C_j0 = conj(v_j)/D_0,  C_01 = -v_1/q,  C_11 = v_0/q.
//
// D_0 has a relative error below 2ε, and its inverse one of 2ε + 8u. So C_j0 is off by at most 4ε/|v|, L by
// (e_w + 4ε·|w|)/|v|, and C_j1 by 2ε·|v|/q. Both means of the tree grow with each argument and scale with the
// two, so a level enlarges no relative error, and adds 11u.
#include <bit>

#include "offcenter/peikert/methods/constant_klein/factors.h"
#include "offcenter/peikert/methods/constant_klein/sizes.h"
#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/constant_klein/ntru_factors.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/peikert/methods/klein/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::constant_klein::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using internal::HWY_NAMESPACE::OneLane;
using Real = klein::HWY_NAMESPACE::Real<OneLane, true>;

constexpr double kRoundoff = klein::Roundoff(klein::Arithmetic::kPaired);

HWY_INLINE Real RealOf(DoublePair pair) {
  return {hn::Set(OneLane(), pair.high), hn::Set(OneLane(), pair.low)};
}
HWY_INLINE DoublePair PairOf(Real real) { return {hn::GetLane(real.high), hn::GetLane(real.low)}; }
HWY_INLINE Real Negated(Real real) { return {hn::Neg(real.high), hn::Neg(real.low)}; }

// The first guesses come from the bits, and are within 1/8. Five of Newton's steps leave 2^-51 and rounding.

// Right to 8u.
HWY_INLINE Real Inverse(Real x) {
  const double high = PairOf(x).high;
  auto y = std::bit_cast<double>(0x7FE0000000000000 - std::bit_cast<uint64_t>(high));
  for (int step = 0; step < 5; ++step) y += y * (1 - high * y);
  const Real guess = RealOf({y, 0});
  return guess.Plus(guess, RealOf({1, 0}).Minus(x, guess));
}

HWY_INLINE double InverseRoot(double x) {
  auto y = std::bit_cast<double>(0x5FE8000000000000 - (std::bit_cast<uint64_t>(x) >> 1));
  for (int step = 0; step < 5; ++step) y += 0.5 * y * (1 - x * y * y);
  return y;
}

// Right to 16u.
HWY_INLINE Real Root(Real x) {
  const double y = InverseRoot(PairOf(x).high);
  const Real guess = RealOf({PairOf(x).high * y, 0});
  return guess.Plus(RealOf({0.5 * y, 0}), x.Minus(guess, guess));
}

// Level by level, so that the processor can overlap the nodes. Each odd half takes the place of the lower
// slots, which leaves the D of the leaves in the order of the draws.
void GrowTree(DoublePair* d, size_t slots, size_t row, PairMatrix& weights) {
  const int levels = std::countr_zero(slots);
  for (int level = 0; level < levels; ++level) {
    const size_t half = slots >> (level + 1);
    for (size_t node = 0; node < size_t{1} << level; ++node) {
      // Each ancestor's own weights come first, and so do those of an odd half that is done.
      size_t first = 0;
      for (int above = 0; above < level; ++above) {
        const size_t size = slots >> (above + 1);
        first += size + (node >> (level - 1 - above) & 1) * (size / 2) * (levels - 1 - above);
      }
      DoublePair* const own = d + 2 * half * node;
      for (size_t j = 0; j < half; ++j) {
        const Real upper = RealOf(own[half + j]);
        const Real sum = RealOf(own[j]) + upper;
        const Real weight = RealOf(own[j]) * Inverse(sum);
        weights.Set(row, first + j, PairOf(weight));
        own[j] = PairOf(weight * Real{upper.high + upper.high, upper.low + upper.low});
        own[half + j] = PairOf(sum.Half());
      }
    }
  }
}

// Nonzero unless each width exceeds η by more than its error.
uint64_t SetSpreads(const DoublePair* d, size_t slots, size_t row, const Variances& variances,
                    PairMatrix& spreads) {
  const Real scale = RealOf({std::bit_cast<double>(uint64_t(1023 - variances.log_w) << 52), 0});
  uint64_t is_narrow = 0;
  for (size_t j = 0; j < slots; ++j) {
    const Real variance = RealOf(variances.sigma) * Inverse(RealOf(d[j]));
    const double room = PairOf(variance - RealOf(variances.eta)).high - 0x1p-56 * variances.eta.high;
    is_narrow |= std::bit_cast<uint64_t>(room) >> 63;
    const DoublePair spread = PairOf(Root(variance - RealOf(variances.r)) * scale);
    spreads.Set(row, 2 * j, spread);
    spreads.Set(row, 2 * j + 1, spread);
  }
  return is_narrow;
}

}  // namespace

uint64_t FactorSlots(int64_t q, const std::array<double, 2>& row_errors, const Variances& variances,
                     Factors& factors) {
  const size_t slots = factors.basis.columns();
  const Real modulus =
      RealOf(ExactSum(static_cast<double>(q >> 32 << 32), static_cast<double>(q & 0xFFFFFFFF)));
  const Real over_q = Inverse(modulus);
  const double sigma = variances.sigma.high * InverseRoot(variances.sigma.high);
  SecretArray<DoublePair> d(2 * slots);  // D_1, then D_0
  double worst = 0;
  for (size_t s = 0; s < slots; ++s) {
    Real b[8] = {};  // the real and the imaginary parts of v_0, v_1, w_0 and w_1
    for (size_t part = 0; part < 8; ++part) b[part] = RealOf(factors.basis.Get(part, s));
    const Real square = (b[0] * b[0]).Plus(b[1], b[1]) + (b[2] * b[2]).Plus(b[3], b[3]);
    const Real inverse = Inverse(square);
    d[s] = PairOf(modulus * modulus * inverse);
    d[slots + s] = PairOf(square);
    const Real center[8] = {
        b[0] * inverse, Negated(b[1]) * inverse, Negated(b[2]) * over_q, Negated(b[3]) * over_q,
        b[2] * inverse, Negated(b[3]) * inverse, b[0] * over_q,          b[1] * over_q};
    for (size_t part = 0; part < 8; ++part) factors.center.Set(part, s, PairOf(center[part]));
    const Real re = (b[4] * b[0]).Plus(b[5], b[1]) + (b[6] * b[2]).Plus(b[7], b[3]);
    const Real im = (b[5] * b[0]).Minus(b[4], b[1]) + (b[7] * b[2]).Minus(b[6], b[3]);
    factors.feedback.Set(0, s, PairOf(Negated(re * inverse)));
    factors.feedback.Set(1, s, PairOf(Negated(im * inverse)));

    const double over_length = InverseRoot(PairOf(square).high);
    const double dual_length = PairOf(square).high * over_length * PairOf(over_q).high;
    const double error = row_errors[0] * over_length + 8 * kRoundoff;
    for (size_t j = 0; j < 2; ++j) {
      factors.center_errors[2 * j * slots + s] = 4 * error * over_length;
      factors.center_errors[(2 * j + 1) * slots + s] = 2 * error * dual_length;
    }
    const double length = ModulusOf(factors.basis, 4, s) + ModulusOf(factors.basis, 6, s);
    factors.feedback_errors[s] = (row_errors[1] + 4 * error * length) * over_length;
    factors.widths[s] = sigma * over_length;
    factors.widths[slots + s] = sigma * dual_length;
    worst = Greater(worst, error);
  }
  factors.relative_error = 2 * worst + (11 * std::countr_zero(slots) + 32) * kRoundoff;

  uint64_t is_useless = Exceeds(factors.relative_error, 0x1p-60);
  for (size_t row = 0; row < 2; ++row) {
    GrowTree(&d[row * slots], slots, row, factors.weights);
    is_useless |= SetSpreads(&d[row * slots], slots, row, variances, factors.spreads);
  }
  return is_useless;
}

}  // namespace offcenter::internal::constant_klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::constant_klein {

// klein/ring_route.cc shows it.
double SlotError(size_t degree, double norm) {
  return klein::kPadding * klein::Roundoff(klein::Arithmetic::kPaired) *
         (5 * std::countr_zero(degree / 2) + 1) * norm;
}

uint64_t FactorNtruSlots(int64_t q, const std::array<double, 2>& row_errors, const Variances& variances,
                         Factors& factors) {
  return OFFCENTER_CHOOSE_KERNEL(FactorSlots)(q, row_errors, variances, factors);
}

uint64_t FactorNtru(const Basis& basis, const Variances& variances, const PairMatrix& roots,
                    Factors& factors) {
  const size_t degree = basis.degree();
  const size_t slots = degree / 2;
  const klein::RingKernels kernels = klein::RingKernels::Choose(klein::Arithmetic::kPaired, false);
  SecretArray<double> coefficients(2 * degree);
  SecretArray<double> values(2 * degree);
  std::array<double, 2> row_errors = {};
  uint64_t is_useless = 0;
  for (size_t entry = 0; entry < 4; ++entry) {
    const int64_t* given = &basis.transposed()->values().int64s()[(entry % 2 * 2 + entry / 2) * degree];
    for (size_t t = 0; t < degree; ++t) coefficients[2 * t] = static_cast<double>(given[t]);
    double norm = 0;
    kernels.forward({slots, roots.From(0, 0), nullptr}, coefficients.data(), values.data(), &norm);
    // The coefficients were exact, and the slots are within 2^-56.
    is_useless |= Exceeds(norm, 0x1p40);
    row_errors[entry / 2] += SlotError(degree, norm);
    for (size_t part = 0; part < 2; ++part) {
      for (size_t s = 0; s < slots; ++s)
        factors.basis.Set(2 * entry + part, s, {values[part * slots + s], values[(2 + part) * slots + s]});
    }
  }
  return is_useless | FactorNtruSlots(basis.ntru_modulus(), row_errors, variances, factors);
}

}  // namespace offcenter::internal::constant_klein
#endif
