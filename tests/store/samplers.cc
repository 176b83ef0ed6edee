#include "offcenter/tests/store/samplers.h"

#include "offcenter/peikert/lattice/driver.h"

namespace offcenter::test {
namespace {

template <typename Sampler>
requires(!std::is_base_of_v<TrapdoorSampler, Sampler>) std::vector<Integer> DrawsOf(const Sampler& sampler,
                                                                                    size_t count, Rng& rng) {
  std::vector<int64_t> out(count);
  if constexpr (std::is_same_v<Sampler, Cdt> || std::is_same_v<Sampler, Isochronous>) {
    std::vector<double> centers(count);
    for (size_t i = 0; i < count; ++i) centers[i] = static_cast<double>(i * 617 % 4001) / 2000.5 - 1;
    sampler.Sample(centers, rng, out);
  } else if constexpr (std::is_same_v<Sampler, Ziggurat>) {
    if (sampler.fits_int64()) sampler.Sample(rng, out);
  } else {
    sampler.Sample(rng, out);
  }
  std::vector<Integer> draws(out.begin(), out.end());
  draws.push_back(sampler.Sample(Rational(7), rng));
  return draws;
}

std::vector<Integer> DrawsOf(const LatticeSampler& sampler, size_t count, Rng& rng) {
  const internal::ReplayedPerturbations replayed;
  std::vector<double> point(sampler.basis().dimension());
  for (size_t i = 0; i < point.size(); ++i) point[i] = static_cast<double>(i * 617 % 4001) / 3;
  std::vector<Integer> draws;
  IntegerVector vector;
  while (draws.size() < count) {
    sampler.Sample(Center::Around(point), rng, vector);
    for (const Integer& x : vector.ToIntegers()) draws.push_back(x);
    sampler.Sample(Center(), sampler.Perturb(rng), vector);
    for (const Integer& x : vector.ToIntegers()) draws.push_back(x);
  }
  return draws;
}

std::vector<Integer> DrawsOf(const TrapdoorSampler& sampler, size_t /*count*/, Rng& rng) {
  IntegerVector preimage;
  sampler.Sample(sampler.Target("a message"), rng, preimage);
  return preimage.ToIntegers();
}

std::vector<Integer> DrawsOf(const GadgetCosetSampler& sampler, size_t /*count*/, Rng& rng) {
  return sampler.Sample(1, rng).ToIntegers();
}

}  // namespace

Basis SmallBasis(size_t degree, size_t rank) {
  std::vector<std::vector<Polynomial>> rows(rank, std::vector<Polynomial>(rank, Polynomial(degree)));
  long state = 1;
  for (size_t i = 0; i < rank; ++i) {
    for (Polynomial& entry : rows[i]) {
      for (Integer& coefficient : entry) coefficient = (state = state * 75 % 65537) % 19 - 9;
    }
    rows[i][i][0] -= 128;
  }
  return Basis(std::move(rows));
}

std::vector<AnySampler> SmallSamplers() {
  const CdtOptions small = {.security = 64, .centers = 2, .lookup_bytes = 1, .degree = 3};
  return {
      TwinCdt(Width::Sigma(Rational(1, 10)), small),
      LazyCdt(Width::S(8), small),
      TaylorCdt(Width::Sigma(1.5), small),
      Ziggurat(Width::Sigma(215), {.rectangles = 13, .straight_line = true, .precompute_rho = true}),
      HardenedZiggurat(Width::Sigma(19), {.security = 100, .rectangles = 4, .form = HardenedForm::kStrict}),
      Isochronous(Width::Sigma(1.5), {.security = 40}),
      PeikertSampler(SmallBasis(8, 1), Width::Sigma(1e9), {.security = 64, .tables = small}),
      HybridSampler(SmallBasis(2, 2), Width::S(9000),
                    {.rounding = Resolver::kTaylor, .r = Width::S(7), .tables = small})};
}

std::vector<Integer> Draws(const AnySampler& sampler, size_t count) {
  Rng rng = Rng::FromSeed(5);
  return std::visit([&](const auto& one) { return DrawsOf(one, count, rng); }, sampler);
}

}  // namespace offcenter::test
