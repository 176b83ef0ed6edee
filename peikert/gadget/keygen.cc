#include "offcenter/peikert/gadget/keygen.h"

#include <bit>

#include "offcenter/peikert/gadget/coset/gadget.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

#include "offcenter/peikert/gadget/trapdoor_gram.h"

namespace offcenter {
namespace {

// Most attempts pass.
constexpr int kAttempts = 1000;

// ⌈√square⌉.
Integer RootAbove(size_t square) { return square == 0 ? Integer(0) : Integer(sqrt(Integer(square - 1)) + 1); }

}  // namespace

int64_t GadgetSingularBound(const GadgetParameters& parameters) {
  const auto& [degree, q, rank, base, width] = parameters;
  const internal::Gadget gadget(q, base);
  internal::RequireGadgetShape(degree, rank, 2 * rank, gadget.digits);
  RequireSigmaIn(width, "a trapdoor", "0.3", "2^30");
  const size_t log = std::countr_zero(degree);
  const Integer spread = RootAbove(rank * gadget.digits * degree) + RootAbove(2 * rank * degree) +
                         RootAbove((log * log * degree + 99) / 100);
  return Integer(sqrt(Rational(internal::RationalVariance(width) * spread * spread).Floor())).get_si() + 1;
}

GadgetKey GenerateGadgetKey(const GadgetParameters& parameters, Rng& rng) {
  const int64_t bound = GadgetSingularBound(parameters);
  const auto& [degree, q, rank, base, width] = parameters;
  internal::Hasher hasher;
  hasher.Word(degree).Word(q).Word(rank).Word(base);
  hasher.Width(width);
  const Key& source_key = rng.key();
  Rng stream(source_key.Derive("gadget keygen", hasher.Finish(), rng.TakeVectors(1)));

  const ModularRing ring(degree, q);
  const PolyMatrix a_hat(rank, rank, degree, ring.Uniform(stream, rank * rank));
  PolyMatrix r(2 * rank, rank * internal::Gadget(q, base).digits, degree);
  const Ziggurat ziggurat(width, {.security = kMaxSecurity});
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    ziggurat.Sample(stream, r.coefficients());
    GadgetKey key(q, base, a_hat, r, bound);
    if (internal::GramSlots(key.gram()).AreBelow(Integer(bound) * bound - mpq_class(1, 2))) return key;
  }
  throw Error("no trapdoor stayed below its bound in " + std::to_string(kAttempts) + " attempts");
}

}  // namespace offcenter
