#include "offcenter/peikert/ntru/preimage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "offcenter/peikert/lattice/coset_batch.h"
#include "offcenter/peikert/methods/constant_time/secret_center.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/ring/short_integers.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter {
namespace {

PreimageOptions OptionsOf(const PreimageParameters& parameters) {
  return {parameters.algorithm,
          {.security = parameters.security,
           .r = parameters.r,
           .smoothing = parameters.smoothing,
           .constant_time = parameters.constant_time}};
}

PreimageParameters ParametersOf(const std::optional<Width>& width, const PreimageOptions& options) {
  const LatticeOptions& lattice = options.lattice;
  return {width, lattice.security, lattice.smoothing, options.algorithm, lattice.r, lattice.constant_time};
}

PreimageParameters WithWidth(PreimageParameters parameters, const NtruKey& key) {
  if (!parameters.width)
    parameters.width = Width::Sigma(PreimageSampler::PublishedSigma(key, OptionsOf(parameters)));
  return parameters;
}

LatticeOptions WithCenterBits(LatticeOptions options, int64_t q) {
  options.center_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(q - 1)));
  return options;
}

NtruKey HavingPublicKey(const NtruKey& key) {
  key.RequirePublicKey();
  return key;
}

class NtruTrapdoor final : public internal::Trapdoor {
 public:
  NtruTrapdoor(const internal::Tables& saved, const NtruKey& given, const std::optional<Width>& width,
               const PreimageOptions& options)
      : key(HavingPublicKey(given)),
        modulus(key.q()),
        has_key_parameters(ParametersOf(width, options) == key.parameters()),
        filled(WithWidth(ParametersOf(width, options), key)),
        sampler(saved, options.algorithm, key.ToBasis(), *filled.width,
                WithCenterBits(options.lattice, key.q())) {}

  TrapdoorShape shape() const override {
    Integer square;
    for (size_t i = 0; i < degree(); ++i) square += key.f()[i] * key.f()[i] + key.g()[i] * key.g()[i];
    return {static_cast<long double>(q()), degree(), 2 * degree(), degree(),
            std::sqrt(square.get_d() / (2.0 * static_cast<double>(degree())))};
  }
  size_t degree() const override { return key.degree(); }
  size_t target_size() const override { return degree(); }
  const Moduli& moduli() const override { return modulus; }
  int64_t q() const { return key.q(); }
  size_t preimage_size(const GadgetVariant& variant) const override {
    return variant.tag || variant.extension ? key.public_key().preimage_size(variant) : 2 * degree();
  }
  double expected_norm(const GadgetVariant& variant) const override {
    return sampler.width().ApproximateSigma() * std::sqrt(preimage_size(variant));
  }
  std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant) const override {
    return key.public_key().Target(message, variant);
  }

  const PreimageParameters& parameters() const override { return filled; }
  PreimageParameters KeyParameters() const override {
    return has_key_parameters ? filled : WithWidth(key.parameters(), key);
  }
  Digest SecretDigest() const override { return sampler.basis_digest(); }
  const Digest& digest() const override { return sampler.digest(); }

  // Each thread makes its own centers, which hash their coordinates, and uses them while they are in its
  // cache.
  void Draw(std::span<const int64_t> targets, std::span<const GadgetVariant> /*variants*/,
            const internal::DrawKeys& keys, std::span<IntegerVector> out) const override {
    if (!filled.constant_time && internal::AreResidues(targets, q())) {
      const auto cosets = cosets_.Borrow([&] { return internal::CosetBatch(degree(), 2 * degree()); });
      return sampler.Draw((*cosets).Assign(targets), keys, {out});
    }
    std::vector<Center> centers;
    centers.reserve(out.size());
    for (size_t i = 0; i < out.size(); ++i)
      centers.push_back(CosetOf(targets.subspan(i * degree(), degree())));
    sampler.Draw(centers, keys, {out});
  }
  size_t batch_size() const override { return kBatch; }
  Perturbation Perturb(Rng& rng) const override { return sampler.Perturb(rng); }

  Guarantee guarantee() const override { return sampler.guarantee(); }
  double fallback_log2() const override { return sampler.fallback_log2(); }
  // Every coset is drawn around the origin, so one speaks for all.
  bool FitsInt64() const override { return sampler.FitsInt64(Center()); }
  size_t table_bytes() const override { return sampler.table_bytes(); }

  const NtruKey key;
  const Moduli modulus;
  const bool has_key_parameters;
  const PreimageParameters filled;
  const LatticeSampler sampler;

 private:
  static constexpr size_t kBatch = internal::CosetBatch::kMaxCount;

  // The preimages of u are the coset of (u, 0). The center keys the draw's randomness, so u is reduced first:
  // otherwise u and u + q would get two answers.
  Center CosetOf(std::span<const int64_t> target) const {
    const bool is_secret = filled.constant_time;
    internal::SecretArray<int64_t> residues(target.size());
    internal::SecretResidues(target, internal::Modulus(q()), residues.data());
    return is_secret ? Center::SecretCoset(residues, 2 * degree()) : Center::Coset(residues, 2 * degree());
  }

  mutable internal::Pool<internal::CosetBatch> cosets_;
};

const NtruTrapdoor& Inside(const internal::Trapdoor& trapdoor) {
  return static_cast<const NtruTrapdoor&>(trapdoor);
}

}  // namespace

PreimageSampler::PreimageSampler(const NtruKey& key)
    : PreimageSampler(key, key.parameters().width, OptionsOf(key.parameters())) {}

PreimageSampler::PreimageSampler(const NtruKey& key, const std::optional<Width>& width,
                                 const PreimageOptions& options)
    : PreimageSampler(internal::Tables(), key, width, options) {}

PreimageSampler::PreimageSampler(const internal::Tables& saved, const NtruKey& key,
                                 const std::optional<Width>& width, const PreimageOptions& options)
    : TrapdoorSampler(std::make_shared<const NtruTrapdoor>(saved, key, width, options)) {}

Rational PreimageSampler::LeastSigma(const NtruKey& key, const PreimageOptions& options) {
  return LatticeSampler::LeastSigma(options.algorithm, key.ToBasis(), options.lattice);
}

// Answers depend on it, so each step in doubles is one that IEEE 754 defines.
Rational PreimageSampler::PublishedSigma(const NtruKey& key, const PreimageOptions& options) {
  const internal::NearestRounding nearest;
  // The least σ of Z^2N is the factor that any basis of this shape takes.
  const Basis identity = internal::IdentityBasis(2, key.degree());
  const auto q = static_cast<double>(key.q());
  const double ideal =
      LatticeSampler::LeastSigma(options.algorithm, identity, options.lattice).ToDouble() * std::sqrt(q);
  const Rational least = LeastSigma(key, options);

  Rational falcon = std::ceil(1.17 * ideal);
  if (options.algorithm == LatticeAlgorithm::kKlein && falcon.mpq() >= least.mpq()) return falcon;
  // keygen.h has this bound, and the 2% cover its "much".
  const double crowding = std::sqrt(std::min(1.0, static_cast<double>(key.degree()) / q));
  mpq_class sigma = std::ceil(1.02 / (0.95 - crowding / 2) * ideal);
  while (sigma < least.mpq()) sigma *= 2;
  return sigma;
}

const NtruKey& PreimageSampler::key() const { return Inside(trapdoor()).key; }
const NtruPublicKey& PreimageSampler::public_key() const { return key().public_key(); }
const LatticeSampler& PreimageSampler::lattice_sampler() const { return Inside(trapdoor()).sampler; }

}  // namespace offcenter
