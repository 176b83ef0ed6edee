// Sizes and errors are moduli in a slot, u = 2^-53, and the tree has S slots and h levels. grid-inl.h has the
// bound of each operation. Take the integers that were drawn as given, right or not.
//
// 1. A leaf's z - y is at most 34 of its widths: 10r + 1/2 from H, and 32a from x. The leaves are orthogonal,
//    so the mean over the slots of D_i·|z_i - y_i|² is at most N·(34σ)². That bounds each slot, by R.
// 2. Going down, z - y is half a difference or a weighted mean, and so is z. If Y bounds y_i, then Y + 2R
//    bounds every number of the tree, and sets the grid.
// 3. Going up from integers, a node of S' slots has low parts below 2S'·Δ. A level doubles the error and adds
//    7S'·uΔ, which makes 7hS·uΔ. A center's coefficients start with low parts below 2Δ, and so end with 4S·Δ,
//    and an error of (14h + 3)·S·uΔ.
// 4. Going down enlarges no error, as in klein/ring_route.cc. The odd halves bring in the 7hS·uΔ of step 3,
//    and low parts that add up to L = (2S + 2h)·Δ. A level adds at most u·(9L + 10Δ), and a leaf
//    u·(2L + 20Δ).
// 5. With the relative error δ, a weight is off by 2δ, and multiplies a number below 2R. As a ≥ 2^-13·σ_j
//    and σ_j < W, an offset's x·a/W is off by less than 2^18·W·δ.
// 6. z·B is formed in plain doubles, as in klein/ring_route.cc. As L ≤ 1/8, the slots of z are right to u·h,
//    which the 1 that is added to each size covers.
#include "offcenter/peikert/methods/constant_klein/plan.h"

#include <bit>

#include "offcenter/peikert/methods/constant_klein/sizes.h"
#include "offcenter/peikert/methods/constant_time/perturbation.h"

namespace offcenter::internal::constant_klein {
namespace {

constexpr double kUnit = 0x1p-53;
constexpr double kStep = 34;
static_assert((OffsetTable::kReach + 1) * (OffsetTable::kReach + 1) +
                  PerturbationIntegers::kReach * PerturbationIntegers::kReach <
              kStep * kStep);

double QuantumFor(double size) { return PowerAbove(klein::kPadding * size) * 0x1p-51; }

// What is known of all the slots of a polynomial.
struct Computed {
  double error;
  double low;
};

// One slot of a sum of products.
struct Sum {
  void Add(double size_of_term, Computed term, double factor, double factor_error) {
    size += size_of_term * factor;
    error += term.error * factor + size_of_term * factor_error;
    low += term.low * factor;
  }
  void Cover(const Sum& other) {
    *this = {Greater(size, other.size), Greater(error, other.error), Greater(low, other.low)};
  }

  double size = 0;
  double error = 0;
  double low = 0;
};

}  // namespace

Plan::Plan(const Factors& factors, int center_bits, int log_w) : magics(factors.shape.rank) {
  const auto [rank, columns, degree] = factors.shape;
  const size_t slots = degree / 2;
  const auto s_count = static_cast<double>(slots);
  const double h = std::countr_zero(slots);
  const double reach = kStep * 1.4143 * s_count;  // √(S·N) = √2·S

  const double center_size = static_cast<double>(degree) * static_cast<double>(uint64_t{1} << center_bits);
  const double center_quantum = QuantumFor(center_size);
  const Computed center = {(14 * h + 3) * s_count * kUnit * center_quantum, 4 * s_count * center_quantum};
  center_magic = kUnitMagic * center_quantum;

  SecretArray<double> z_sizes(rank * slots);
  SecretArray<Computed> z(rank);
  for (size_t i = rank; i-- > 0;) {
    Sum y;
    double residual = 0;
    for (size_t s = 0; s < slots; ++s) {
      Sum sum;
      for (size_t j = 0, entry = i; j < columns; ++j, entry += rank)
        sum.Add(center_size, center, ModulusOf(factors.center, 2 * entry, s),
                factors.center_errors[entry * slots + s]);
      for (size_t j = i + 1; j < rank; ++j) {
        const size_t entry = j * (j - 1) / 2 + i;
        sum.Add(z_sizes[j * slots + s], z[j], ModulusOf(factors.feedback, 2 * entry, s),
                factors.feedback_errors[entry * slots + s]);
      }
      y.Cover(sum);
      residual = Greater(residual, reach * factors.widths[i * slots + s]);
      z_sizes[i * slots + s] = sum.size + reach * factors.widths[i * slots + s];
    }
    const double quantum = QuantumFor(y.size + y.low + 2 * residual);
    magics[i] = kUnitMagic * quantum;
    z[i] = {7 * h * s_count * kUnit * quantum, 2 * s_count * quantum};

    const auto terms = static_cast<double>(columns + rank - 1 - i);
    const double low = (2 * s_count + 2 * h) * quantum;
    const double of_sum = kUnit * ((5 + terms) * y.low + terms * (10 + 2 * terms) * quantum);
    const double of_tree = z[i].error + kUnit * ((9 * h + 2) * low + (10 * h + 20) * quantum);
    const double of_constants =
        factors.relative_error * (4 * h * residual + 0x1p18 * static_cast<double>(uint64_t{1} << log_w));
    center_error =
        Greater(center_error, klein::kPadding * (y.error + of_sum + of_tree + of_constants) + 0x1p-90);
    low_parts = Greater(low_parts, low + 3 * quantum);
  }

  for (size_t j = 0; j < columns; ++j) {
    for (size_t s = 0; s < slots; ++s) {
      double size = 0;
      for (size_t i = 0; i < rank; ++i)
        size += (z_sizes[i * slots + s] + 1) * (ModulusOf(factors.basis, 2 * (i * columns + j), s) + 1);
      product_error = Greater(product_error, size);
    }
  }
  product_error *= klein::kPadding * kUnit * (5 * h + static_cast<double>(rank) + 8);
}

uint64_t Plan::Fails(double tolerance) const {
  return Exceeds(center_error, tolerance) | Exceeds(low_parts, 0.125) | Exceeds(product_error, 0.49);
}

}  // namespace offcenter::internal::constant_klein
