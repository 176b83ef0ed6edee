// A program that links the static library with another FLINT than it was built with. Each way in must refuse.
#include <cstdio>
#include <functional>

#include "offcenter/offcenter.h"

int main() {
  using namespace offcenter;
  Rng rng = Rng::FromSeed(1);
  const std::function<void()> uses[] = {
      [] {
        LatticeSampler(LatticeAlgorithm::kHybrid, PlainBasis({{5, 1}, {2, 7}}), Width::Sigma(90));
      },
      [] {
        LatticeSampler(LatticeAlgorithm::kPeikert, Basis::Ideal({3, 1, 4, 1}), Width::Sigma(900));
      },
      [] {
        ReduceGenerators({{5, 1}, {2, 7}, {3, 3}});
      },
      [] { GaussianLaw(Width::Sigma(3), Rational(1, 3)).Pmf(0); },
      [&] { GenerateNtruKey(16, 12289, rng); },
      [] {
        NtruKey(17, {1, 0}, {0, 0}, {0, 0}, {17, 0}).PublicKey();
      },
  };
  for (const auto& use : uses) {
    try {
      use();
      return 1;
    } catch (const SystemError& error) {
      std::puts(error.what());
    }
  }
}
