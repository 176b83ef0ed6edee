// A draw in ball arithmetic, at whatever precision it takes. It defines the output; the fast route only finds
// the same coordinates sooner. Internal.
#pragma once

#include <functional>
#include <vector>

#include "offcenter/peikert/lattice/exact_finish.h"
#include "offcenter/peikert/methods/rounding/factors.h"
#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::internal {

struct IntegerSamplers {
  Ziggurat perturbation;  // at W
  Cdt rounding;           // at r
};

// The perturbation reads its key's stream from the start, row by row. The rounding reads from position 2^62,
// so that one key can serve both.
inline Rng RoundingStream(const Key& key) {
  Rng rng(key);
  rng.Seek(uint64_t{1} << 62);
  return rng;
}

class BallRoute {
 public:
  // Draws the next coordinate, if it is the same for all centers between these two.
  using Rounding =
      std::function<std::optional<Integer>(const Rational& lower, const Rational& upper, Rng& rng)>;

  // The perturbation's integers have the width 2^log_w.
  BallRoute(FactorProblem problem, int log_w) : problem_(std::move(problem)), log_w_(log_w) {}

  // z, the vector's coordinates in the basis. They are rounded in the stream's order.
  std::vector<Integer> Round(const Center& center, std::span<const Integer> integers, const Key& rounding_key,
                             const Rounding& round) const;
  // The same where these two draw the integers and round.
  std::vector<Integer> Round(const Center& center, const Key& perturbation_key, const Key& rounding_key,
                             const IntegerSamplers& samplers) const;

 private:
  FactorProblem problem_;
  int log_w_;
  FactorCache<Factors> factors_;
};

}  // namespace offcenter::internal
