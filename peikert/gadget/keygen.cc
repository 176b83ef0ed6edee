#include "offcenter/peikert/gadget/keygen.h"

#include <algorithm>

#include "offcenter/peikert/gadget/gadget_parts.h"
#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {
namespace {

// Most attempts stay below the bound.
constexpr size_t kAttempts = 1000;

Gadget GadgetOf(const GadgetParameters& parameters) {
  return {parameters.q, parameters.base, parameters.drop, parameters.order};
}

}  // namespace

int64_t GadgetSingularBound(const GadgetParameters& parameters) {
  const Gadget gadget = GadgetOf(parameters);
  const size_t rank = parameters.rank;
  internal::RequireGadgetShape(parameters.degree, rank, 2 * rank, gadget);
  internal::RequireGadgetTerms(gadget, {std::nullopt, parameters.tag_bound, parameters.preimages});
  RequireSigmaIn(parameters.trapdoor_width, "a trapdoor", "0.3", "2^30");
  const mpq_class variance = internal::RationalVariance(parameters.trapdoor_width);
  return internal::SingularBoundOf(variance, 2 * rank, rank * gadget.kept(), parameters.degree).get_si();
}

GadgetKey GenerateGadgetKey(const GadgetParameters& parameters, Rng& rng) {
  const internal::NearestRounding nearest;
  const int64_t bound = GadgetSingularBound(parameters);
  const Gadget gadget = GadgetOf(parameters);
  const size_t degree = parameters.degree;
  const size_t rank = parameters.rank;
  const PreimageParameters& own = parameters.preimages;
  internal::Hasher hasher;
  parameters.q.Hash(hasher.Word(degree));
  HashForm(gadget, hasher.Word(rank).Word(gadget.base()).Width(parameters.trapdoor_width));
  const Key& source_key = rng.key();
  Rng stream(source_key.Derive("gadget keygen", hasher.Finish(), rng.TakeVectors(1)));

  const std::vector<int64_t> uniform = ModularRing(degree, parameters.q).Uniform(stream, rank * rank);
  const PolyMatrix a_bar =
      WithIdentityFirst(parameters.q, {parameters.q.size() * rank, rank, degree, uniform});
  const Ziggurat ziggurat(parameters.trapdoor_width, {.security = kMaxSecurity});
  // A width that no key takes is then refused in seconds.
  const size_t patience =
      std::clamp<size_t>((1 << 22) / (2 * rank * rank * gadget.kept() * degree), 8, kAttempts / 2);
  size_t refused = 0;
  for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
    PolyMatrix r(2 * rank, rank * gadget.kept(), degree);
    ziggurat.Sample(stream, r.coefficients());
    GadgetKey key(gadget, a_bar, std::move(r), {bound, parameters.tag_bound, own});
    if (!IsWithin(internal::SingularValues(key.gram()), bound)) continue;
    if (!own.width) return key;
    const internal::WidthRules rules(key, internal::OptionsOf(own));
    const GadgetWidths widths = internal::WidthsOf(own, *own.width);
    if (rules.Accepts(key, widths)) return key;
    if (++refused < patience) continue;
    try {
      rules.Check(key, widths);
    } catch (const OutOfRange& error) {
      throw OutOfRange("none of " + std::to_string(refused) + " keys took this width. For the last, " +
                       error.what());
    }
  }
  throw Error("no trapdoor stayed below its bound in " + std::to_string(kAttempts) + " attempts");
}

}  // namespace offcenter
