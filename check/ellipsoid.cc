#include "offcenter/check/ellipsoid.h"

#include <cmath>
#include <numeric>
#include <string>

#include "offcenter/peikert/lattice/fractions.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

// Entry (row, column) of the matrix of numbers whose row i·N + t holds the coefficients of x^t times row i.
template <typename Polynomials>
Rational UnfoldedEntry(const Polynomials& matrix, size_t row, size_t column) {
  const size_t degree = matrix.degree();
  const size_t shift = row % degree;
  const size_t power = column % degree;
  const Rational value = matrix.at(row / degree, column / degree)[(degree + power - shift) % degree];
  return power < shift ? Rational(-value.mpq()) : value;
}

// The condition is Σ ‖row i of L‖·‖column i of L⁻¹‖. Coordinate i of an offset is about the one in size, and
// its rounding error is multiplied by the other.
constexpr double kMaxConditionToWhiten = 0x1p30;
// Factoring in doubles loses its square.
constexpr double kMaxConditionToFactor = 0x1p17;

// Empty if the precision is too low.
std::optional<double> ConditionOf(const SlotMatrix& lower, const SlotMatrix& inverse) {
  Ball sum;
  Ball size;
  for (size_t i = 0; i < lower.rank(); ++i) {
    Ball row;
    Ball column;
    for (size_t j = 0; j < lower.rank(); ++j) {
      acb_abs(size, lower(i, j), 64);
      arb_hypot(row, row, size, 64);
      acb_abs(size, inverse(j, i), 64);
      arb_hypot(column, column, size, 64);
    }
    if (row.LowerDouble() > 0x1p900 || column.LowerDouble() > 0x1p900) return INFINITY;
    arb_addmul(sum, row, column, 64);
  }
  return arb_rel_accuracy_bits(sum) > 56 ? std::optional(sum.Nearest()) : std::nullopt;
}

}  // namespace

Ellipsoid::Ellipsoid(const Basis& basis)
    : size_(basis.rank()),
      degree_(1),
      is_covariance_(false),
      coefficient_([basis](size_t i, size_t j, size_t) { return basis.gram()->Entry(i, j)[0]; }) {}

Ellipsoid::Ellipsoid(const Covariance& covariance, const Basis& basis, const Scale& scale)
    : size_(basis.columns()), degree_(basis.degree()), is_covariance_(true) {
  const mpq_class variance = scale.sigma().mpq() * scale.sigma().mpq();
  coefficient_ = [covariance, variance, is_plain = degree_ == 1](size_t i, size_t j,
                                                                 size_t power) -> Rational {
    if (is_plain) return UnfoldedEntry(covariance, i, j).mpq() / variance;
    return power < covariance.degree() ? Rational(covariance.at(i, j)[power].mpq() / variance) : 0;
  };
}

Basis Ellipsoid::FitTo(const Covariance& covariance, const Basis& basis) {
  if (covariance.size() == basis.columns() &&
      (covariance.degree() == basis.degree() || covariance.degree() == 1))
    return basis;
  if (covariance.dimension() != basis.dimension()) {
    throw InvalidArgument("the covariance has dimension " + std::to_string(covariance.dimension()) +
                          ", but the lattice's vectors have " + std::to_string(basis.dimension()) +
                          " coordinates");
  }
  Basis::RequireSize(basis.coordinate_count(), basis.dimension(), 1);
  Fractions plain;
  for (size_t i = 0; i < basis.coordinate_count(); ++i) {
    for (size_t j = 0; j < basis.dimension(); ++j) plain.Append(UnfoldedEntry(basis, i, j));
  }
  return {{basis.coordinate_count(), basis.dimension(), 1}, plain.Numerators(), basis.denominator()};
}

std::optional<std::vector<SlotMatrix>> Ellipsoid::InBalls(long precision) const {
  const BallTransform transform(degree_, precision);
  std::vector<SlotMatrix> matrices;
  while (matrices.size() < SlotCount(degree_)) matrices.emplace_back(size_);
  for (size_t i = 0; i < size_; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      std::vector<Ball> entry;
      while (entry.size() < degree_) entry.emplace_back(coefficient_(i, j, entry.size()), precision);
      const Slots slots = transform.Forward(entry);
      for (size_t slot = 0; slot < matrices.size(); ++slot) acb_set(matrices[slot](i, j), slots[slot]);
    }
  }
  for (SlotMatrix& lower : matrices) {
    if (lower.Cholesky(precision) != Definite::kYes) return std::nullopt;
    const std::optional<SlotMatrix> inverse = lower.RightInverse(precision);
    const std::optional<double> condition = inverse ? ConditionOf(lower, *inverse) : std::nullopt;
    if (!condition) return std::nullopt;
    if (*condition > kMaxConditionToWhiten) {
      throw OutOfRange(
          std::string(is_covariance_ ? "the covariance" : "the Gram matrix") +
          " is too skewed for a check: its widths differ by about 2^30 or more, along directions "
          "that are no axes, or pass 2^900");
    }
    if (is_covariance_) lower = inverse->Adjoint();
  }
  return matrices;
}

std::vector<std::vector<double>> Ellipsoid::InDoubles() const {
  std::vector lower(size_, std::vector<double>(size_));
  std::vector transposed_inverse(size_, std::vector<double>(size_));
  const auto inner = [](const std::vector<double>& a, const std::vector<double>& b, size_t first,
                        size_t end) {
    return std::inner_product(a.data() + first, a.data() + end, b.data() + first, 0.0);
  };
  for (size_t i = 0; i < size_; ++i) {
    ReportProgress("factoring the law's shape", i, size_);
    for (size_t j = 0; j <= i; ++j) {
      const double rest = coefficient_(i, j, 0).ToDouble() - inner(lower[i], lower[j], 0, j);
      lower[i][j] = j < i ? rest / lower[j][j] : std::sqrt(rest);
    }
    for (size_t j = 0; j <= i; ++j)
      transposed_inverse[j][i] =
          ((i == j ? 1 : 0) - inner(lower[i], transposed_inverse[j], j, i)) / lower[i][i];
  }
  double condition = 0;
  for (size_t i = 0; i < size_; ++i) {
    condition += std::sqrt(inner(lower[i], lower[i], 0, size_)) *
                 std::sqrt(inner(transposed_inverse[i], transposed_inverse[i], 0, size_));
  }
  if (!(condition < kMaxConditionToFactor)) return {};
  return is_covariance_ ? transposed_inverse : lower;
}

}  // namespace offcenter::internal
