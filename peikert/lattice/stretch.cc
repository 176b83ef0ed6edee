#include "offcenter/peikert/lattice/stretch.h"

#include <cmath>
#include <optional>

#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {
namespace {

// The center's coordinates times the factor, if all of these are doubles.
std::optional<SecretArray<double>> ExactProducts(const Center& center, const Integer& factor) {
  if (!center.low().empty() || BitLength(factor) > 53) return std::nullopt;
  const NearestRounding nearest;
  const double times = factor.get_d();
  SecretArray<double> products(center.high().begin(), center.high().end());
  for (double& value : products) {
    const double product = value * times;
    if (std::fma(value, times, -product) != 0) return std::nullopt;
    value = product;
  }
  return products;
}

}  // namespace

Width Stretched(const Width& width, const Basis& basis) {
  const Rational value = width.value().mpq() * basis.scale();
  return width.is_s() ? Width::S(value) : Width::Sigma(value);
}

Covariance Stretched(const Covariance& covariance, const Basis& basis) {
  if (basis.gram() != nullptr)
    throw InvalidArgument("a covariance does not go with a Gram matrix, which has no vectors; give a width");
  if (basis.scale() == 1) return covariance;
  const Integer square = basis.scale() * basis.scale();
  std::vector rows(covariance.size(), std::vector<Covariance::Entry>(covariance.size()));
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < rows.size(); ++j) {
      for (const Rational& value : covariance.at(i, j)) rows[i][j].emplace_back(value.mpq() * square);
    }
  }
  return Covariance(std::move(rows));
}

Center Stretched(const Center& center, const Basis& basis) {
  const Integer factor = basis.denominator();
  if (factor == 1 || center.zero_from() == 0) return center;
  if (center.is_coset()) {
    WipedNumbers<Integer> coset(basis.dimension());
    for (size_t i = 0; i < center.zero_from(); ++i) coset[i] = -center[i].numerator() * factor;
    return Center::Coset(coset);
  }
  if (const auto products = ExactProducts(center, factor)) return Center::Around(std::span(*products));
  WipedNumbers<Rational> point(basis.dimension());
  for (size_t i = 0; i < center.zero_from(); ++i) point[i] = center[i].mpq() * factor;
  return Center::Around(point);
}

}  // namespace offcenter::internal
