#include "offcenter/catalogue/published_width.h"

#include <algorithm>
#include <cmath>

namespace offcenter::catalogue {

Rational PublishedSigma(const NtruKey& key, const PreimageOptions& options) {
  // The least σ of Z^2N is the factor that any basis of this shape takes.
  const Polynomial zero(key.degree());
  Polynomial one = zero;
  one[0] = 1;
  const Basis identity({{one, zero}, {zero, one}});
  const auto q = static_cast<double>(key.q());
  const double ideal =
      LatticeSampler::LeastSigma(options.algorithm, identity, options.lattice).ToDouble() * std::sqrt(q);
  const Rational least = PreimageSampler::LeastSigma(key, options);

  Rational falcon = std::ceil(1.17 * ideal);
  if (options.algorithm == LatticeAlgorithm::kKlein && falcon.mpq() >= least.mpq()) return falcon;
  // keygen.h has this bound, and the 2% cover its "much".
  const double crowding = std::sqrt(std::min(1.0, static_cast<double>(key.degree()) / q));
  mpq_class sigma = std::ceil(1.02 / (0.95 - crowding / 2) * ideal);
  while (sigma < least.mpq()) sigma *= 2;
  return sigma;
}

}  // namespace offcenter::catalogue
