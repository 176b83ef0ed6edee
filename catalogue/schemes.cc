#include "offcenter/catalogue/schemes.h"

#include <algorithm>
#include <string>

#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::catalogue {
namespace {

// Keys record these numbers, so a row never changes. docs/guide/prototypes.md says where each comes from.
constexpr Scheme kSchemes[] = {
    {"falcon-512", "ntru", 512, 12289, "klein", "165.736617183", "2^-35.5"},
    {"falcon-1024", "ntru", 1024, 12289, "klein", "168.388571447", "2^-36"},
    {"antrag-512", "ntru", 512, 12289, "hybrid", "168.280", "2^-38", "1.32"},
    {"antrag-1024", "ntru", 1024, 12289, "hybrid", "179.986", "2^-37", "1.32"},
    {"mitaka-512", "ntru", 512, 12289, "hybrid", "299.976", "2^-38", "1.32"},
    {"mitaka-1024", "ntru", 1024, 12289, "hybrid", "340.948", "2^-37", "1.32"},
    {"lattice-ibe", "ntru", 512, 1 << 30, "klein", "83745", "2^-35.5"},
    {"dlp-2048", "ntru", 2048, (1 << 26) - 5, "klein", "21628", "2^-132"},
    {"gadget-1024", "gadget", 1024, 8380417, "", "4229.47", "2^-132"},
};

// Antrag's widths refuse about half of the keys, and the others none.
constexpr int kMaxSchemeAttempts = 1000;

std::string ShapeText(std::string_view kind, size_t degree, const Moduli& q, size_t rank, int64_t base) {
  const std::string ring = " key with N = " + std::to_string(degree) + ", q = " + q.ToString();
  if (kind == "ntru") return "an NTRU" + ring;
  return "a gadget" + ring + ", d = " + std::to_string(rank) + ", b = " + std::to_string(base);
}

TrapdoorKey Candidate(const Scheme& scheme, Rng& rng) {
  const PreimageParameters own = scheme.parameters();
  if (scheme.kind == "ntru") return GenerateNtruKey(scheme.degree, scheme.q, rng).WithParameters(own);
  return GenerateGadgetKey({.degree = scheme.degree, .q = scheme.q, .rank = scheme.rank, .base = scheme.base},
                           rng)
      .WithParameters(own);
}

}  // namespace

PreimageParameters Scheme::parameters() const {
  PreimageParameters own = {.width = Width::Sigma(Rational::Parse(sigma)),
                            .smoothing = Rational::Parse(smoothing)};
  if (!sampler.empty()) own.algorithm = LatticeAlgorithmOf(EntryNamed(sampler, Domain::kLattice));
  if (!r.empty()) own.r = Width::Sigma(Rational::Parse(r));
  return own;
}

void Scheme::RequireFit(const TrapdoorKey& key) const {
  const GadgetMatrix* gadget = key.kind() == "gadget" ? &key.As<GadgetMatrix>() : nullptr;
  const std::string wanted = ShapeText(kind, degree, q, rank, base);
  const bool drops = gadget != nullptr && gadget->gadget().drop() > 0;
  const std::string found =
      ShapeText(key.kind(), key.degree(), key.moduli(), gadget != nullptr ? gadget->rank() : 0,
                gadget != nullptr ? gadget->base() : 0) +
      (drops ? " and dropped digits" : "");
  if (found != wanted)
    throw InvalidArgument("the scheme " + std::string(name) + " needs " + wanted + ", and this is " + found);
}

std::span<const Scheme> Schemes() { return kSchemes; }

const Scheme& SchemeNamed(std::string_view name) {
  const Scheme* found = std::ranges::find(kSchemes, name, &Scheme::name);
  if (found != std::end(kSchemes)) return *found;
  throw InvalidArgument("scheme must be " + Alternatives(OptionNamed("scheme").choices) + ", got '" +
                        std::string(name) + "'");
}

// With the name in the stream's key, one seed's keys for two schemes are unrelated.
TrapdoorKey GenerateKey(const Scheme& scheme, Rng& rng) {
  const uint64_t index = rng.TakeVectors(1);
  Rng stream(rng.key().Derive("scheme keygen", internal::Hasher().Text(scheme.name).Finish(), index));
  for (int attempt = 0; attempt < kMaxSchemeAttempts; ++attempt) {
    TrapdoorKey key = Candidate(scheme, stream);
    if (LeastSigma(key).mpq() <= Rational::Parse(scheme.sigma).mpq()) return key;
  }
  throw OutOfRange("the width of " + std::string(scheme.name) + " sufficed for none of " +
                   std::to_string(kMaxSchemeAttempts) + " keys");
}

}  // namespace offcenter::catalogue
