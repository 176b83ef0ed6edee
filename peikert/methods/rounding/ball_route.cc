#include "offcenter/peikert/methods/rounding/ball_route.h"

namespace offcenter::internal {
namespace {

// One row of x: slot j takes integers 2j and 2j + 1 as its real and imaginary part.
Slots PerturbationSlots(std::span<const Integer> integers, const Factors& factors) {
  Slots slots(SlotCount(integers.size()));
  for (size_t m = 0; m < integers.size(); ++m) {
    arb_mul(m % 2 == 0 ? acb_realref(slots[m / 2]) : acb_imagref(slots[m / 2]), Ball(integers[m]),
            factors.integer_scale, factors.precision);
  }
  return slots;
}

Slots CenterSlots(const Center& center, size_t first, size_t degree, const Factors& factors) {
  if (first >= center.zero_from()) return {};
  std::vector<Ball> coefficients;
  coefficients.reserve(degree);
  for (size_t m = 0; m < degree; ++m) coefficients.emplace_back(center[first + m], factors.precision);
  return factors.transform.Forward(coefficients);
}

// Nothing unless the factors' precision decides each coordinate.
std::optional<std::vector<Integer>> RoundInBalls(const Basis& basis, const Factors& factors,
                                                 const Center& center, std::span<const Integer> integers,
                                                 const BallRoute::Rounding& round, Rng rng) {
  const size_t degree = basis.degree();
  const size_t rank = basis.rank();
  std::vector<Slots> c(basis.columns());
  for (size_t j = 0; j < c.size(); ++j) c[j] = CenterSlots(center, j * degree, degree, factors);
  std::vector<Slots> x(rank);
  for (size_t j = 0; j < rank; ++j) x[j] = PerturbationSlots(integers.subspan(j * degree, degree), factors);
  WipedNumbers<Integer> z(basis.coordinate_count());
  std::vector<Slots> z_slots(rank);
  for (size_t i = rank; i-- > 0;) {
    Slots sum;
    for (size_t j = 0; j < c.size(); ++j) sum.AddProduct(c[j], factors.center.at(j, i), factors.precision);
    for (size_t j = 0; j < rank; ++j) {
      sum.AddProduct(x[j], factors.perturbation.at(j, i), factors.precision);
      sum.AddProduct(z_slots[j], factors.feedback.at(j, i), factors.precision);
    }
    const std::vector<Ball> y = factors.transform.Inverse(sum);
    for (size_t m = 0; m < degree; ++m) {
      if (mag_cmp_2exp_si(arb_radref(y[m]), -8) > 0) return std::nullopt;
      std::optional<Integer> draw = round(y[m].Lower(), y[m].Upper(), rng);
      if (!draw) return std::nullopt;
      z[i * degree + m] = *std::move(draw);
    }
    if (i > 0)
      z_slots[i] = factors.transform.Forward(std::span<const Integer>(z).subspan(i * degree, degree));
  }
  return std::vector<Integer>(std::move(z));
}

}  // namespace

std::vector<Integer> BallRoute::Round(const Center& center, std::span<const Integer> integers,
                                      const Key& rounding_key, const Rounding& round) const {
  return factors_.Refine(
      192 + log_w_ / 64 * 64, "rounding a lattice vector",
      [&](long precision) { return WithLogW(ComputeFactors(problem_, precision), log_w_); },
      [&](const Factors& factors) {
        return RoundInBalls(problem_.basis, factors, center, integers, round, RoundingStream(rounding_key));
      });
}

std::vector<Integer> BallRoute::Round(const Center& center, const Key& perturbation_key,
                                      const Key& rounding_key, const IntegerSamplers& samplers) const {
  Rng rng(perturbation_key);
  WipedNumbers<Integer> integers(problem_.basis.coordinate_count());
  for (Integer& integer : integers) integer = samplers.perturbation.SampleInteger(rng);
  return Round(center, integers, rounding_key,
               [&](const Rational& lower, const Rational& upper, Rng& digits) {
                 return samplers.rounding.SampleBetween(lower, upper, digits);
               });
}

}  // namespace offcenter::internal
