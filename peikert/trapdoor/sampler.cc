#include "offcenter/peikert/trapdoor/sampler.h"

#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/ring/residues.h"

namespace offcenter {
namespace {

using internal::DrawKeys;
using std::to_string;

constinit const GadgetVariant kNoVariant;

// Those of the draws from `first` on.
std::span<const GadgetVariant> VariantsOf(std::span<const GadgetVariant> variants, size_t first,
                                          size_t size) {
  if (variants.empty()) return {&kNoVariant, 1};
  return variants.size() == 1 ? variants : variants.subspan(first, size);
}

// Of the q^n targets, (2M + 1)^n have no coefficient above M. Those of norm at most R are fewer than the
// volume of a ball of radius R + √n/2, which is at most (2πe/n)^(n/2) times that radius to the n.
bool IsTooSmall(std::span<const int64_t> target, const internal::Modulus& modulus) {
  const internal::ResidueKernels& kernels = internal::ResidueKernels::Active();
  double largest = 0;
  double square = 0;
  std::array<int64_t, 512> room;
  for (size_t first = 0; first < target.size(); first += room.size()) {
    const std::span<int64_t> centered(room.data(), std::min(room.size(), target.size() - first));
    kernels.center(modulus, {reinterpret_cast<const uint64_t*>(&target[first])}, centered);
    const internal::ResidueKernels::Sizes sizes = kernels.measure(centered);
    largest = std::max(largest, sizes.largest);
    square += sizes.squares;
  }
  const auto n = static_cast<double>(target.size());
  const double ball = std::sqrt(2 * std::numbers::pi * std::numbers::e) * (std::sqrt(square / n) + 0.5);
  return n * std::log2(std::min(2 * largest + 1, ball) / static_cast<double>(modulus.q())) < -80;
}

}  // namespace

std::vector<int64_t> internal::HashToTarget(const ModularRing& ring, size_t rank, const Digest& public_key,
                                            const GadgetVariant& variant, std::string_view message) {
  Hasher hasher;
  HashVariant(variant, hasher.Bytes(public_key));
  const Digest matrix = hasher.Finish();
  return ring.Hash(std::string("target").append(matrix.begin(), matrix.end()), message, rank);
}

TrapdoorSampler::TrapdoorSampler(std::shared_ptr<const internal::Trapdoor> trapdoor)
    : trapdoor_(std::move(trapdoor)) {}

void TrapdoorSampler::Check(size_t coefficients, size_t count, std::span<const GadgetVariant> variants,
                            int threads) const {
  internal::RequireThreads(threads);
  if (coefficients != count * target_size()) {
    internal::RequireCoefficients(count == 1 ? "a target" : "a batch of " + to_string(count) + " targets",
                                  coefficients, count * target_size());
  }
  if (variants.size() > 1 && variants.size() != count) {
    throw InvalidArgument("expected one variant, or one for each of the " + to_string(count) +
                          " targets, got " + to_string(variants.size()));
  }
  for (const GadgetVariant& variant : variants) trapdoor_->RequireVariant(variant);
}

void TrapdoorSampler::Draw(std::span<const int64_t> targets, std::span<const GadgetVariant> variants,
                           const DrawKeys& keys, std::span<IntegerVector> out, int threads) const {
  const size_t length = target_size();
  internal::DrawInBatches(out.size(), trapdoor_->batch_size(), threads, [&](size_t first, size_t size) {
    trapdoor_->Draw(targets.subspan(first * length, size * length), VariantsOf(variants, first, size),
                    keys.From(first), out.subspan(first, size));
  });
}

void TrapdoorSampler::RequireKeyParameters() const {
  const PreimageParameters& own = trapdoor_->key_parameters.Get([&] { return trapdoor_->KeyParameters(); });
  if (parameters() == own) return;
  throw InvalidArgument(
      "a message is answered only under the key's own parameters (" + own.ToString() +
      "), since a second answer would reveal a short vector, and this sampler has others (" +
      parameters().ToString() + "); leave them out, or record them in a new key");
}

IntegerVector TrapdoorSampler::Extract(std::string_view message, const GadgetVariant& variant) const {
  IntegerVector out;
  ExtractEach({&message, 1}, {&out, 1}, {&variant, 1});
  return out;
}

void TrapdoorSampler::ExtractEach(std::span<const std::string_view> messages, std::span<IntegerVector> out,
                                  std::span<const GadgetVariant> variants, int threads) const {
  RequireKeyParameters();
  if (messages.size() != out.size()) {
    throw InvalidArgument("there are " + to_string(messages.size()) + " messages, but room for " +
                          to_string(out.size()) + " preimages");
  }
  Check(out.size() * target_size(), out.size(), variants, threads);
  const DrawKeys keys = DrawKeys::Derandomized(seed());
  internal::DrawInBatches(out.size(), trapdoor_->batch_size(), threads, [&](size_t first, size_t size) {
    std::vector<int64_t> targets;
    targets.reserve(size * target_size());
    for (size_t i = first; i < first + size; ++i) {
      const std::vector<int64_t> target = Target(messages[i], VariantsOf(variants, i, 1)[0]);
      targets.insert(targets.end(), target.begin(), target.end());
    }
    trapdoor_->Draw(targets, VariantsOf(variants, first, size), keys, out.subspan(first, size));
  });
}

std::vector<int64_t> TrapdoorSampler::Target(std::string_view message, const GadgetVariant& variant) const {
  return trapdoor_->Target(message, variant);
}

std::vector<int64_t> TrapdoorSampler::Residues(std::span<const Integer> targets) const {
  const std::span<const int64_t> words = moduli().words();
  const size_t piece = target_size() / words.size();
  std::vector<int64_t> residues(targets.size());
  for (size_t first = 0; first < targets.size(); first += piece) {
    const auto modulus = static_cast<uint64_t>(words[first / piece % words.size()]);
    const std::span<const Integer> some = targets.subspan(first, std::min(piece, targets.size() - first));
    std::ranges::transform(some, &residues[first], [&](const Integer& value) {
      // GMP inlines these two, and not their signed forms.
      const bool is_reduced = value.fits_ulong_p() && value.get_ui() < modulus;
      return static_cast<int64_t>(is_reduced ? value.get_ui() : mpz_fdiv_ui(value.get_mpz_t(), modulus));
    });
  }
  return residues;
}

void TrapdoorSampler::Sample(std::span<const int64_t> target, Rng& rng, IntegerVector& out,
                             const GadgetVariant& variant) const {
  SampleEach(target, rng, {&out, 1}, {&variant, 1});
}

void TrapdoorSampler::Sample(std::span<const Integer> target, Rng& rng, IntegerVector& out,
                             const GadgetVariant& variant) const {
  Sample(Residues(target), rng, out, variant);
}

void TrapdoorSampler::SampleDerandomized(std::span<const int64_t> target, const Key& seed, IntegerVector& out,
                                         const GadgetVariant& variant) const {
  SampleEachDerandomized(target, seed, {&out, 1}, {&variant, 1});
}

void TrapdoorSampler::SampleDerandomized(std::span<const Integer> target, const Key& seed, IntegerVector& out,
                                         const GadgetVariant& variant) const {
  SampleDerandomized(Residues(target), seed, out, variant);
}

void TrapdoorSampler::SampleEach(std::span<const int64_t> targets, Rng& rng, std::span<IntegerVector> out,
                                 std::span<const GadgetVariant> variants, int threads) const {
  Check(targets.size(), out.size(), variants, threads);
  Draw(targets, variants, DrawKeys::Fresh(rng, out.size()), out, threads);
}

void TrapdoorSampler::SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed,
                                             std::span<IntegerVector> out,
                                             std::span<const GadgetVariant> variants, int threads) const {
  Check(targets.size(), out.size(), variants, threads);
  Draw(targets, variants, DrawKeys::Derandomized(seed), out, threads);
}

Perturbation TrapdoorSampler::Perturb(Rng& rng) const { return trapdoor_->Perturb(rng); }

void TrapdoorSampler::Complete(std::span<const int64_t> target, Perturbation perturbation, IntegerVector& out,
                               const GadgetVariant& variant) const {
  const Perturbation used = std::move(perturbation);
  const DrawKeys keys = DrawKeys::Completing(used, digest());
  Check(target.size(), 1, {&variant, 1}, 1);
  Draw(target, {&variant, 1}, keys, {&out, 1}, 1);
}

const Key& TrapdoorSampler::seed() const {
  return trapdoor_->seed.Get([&] { return Key(trapdoor_->SecretDigest()).Derive("preimage seed", {}, 0); });
}

const PreimageParameters& TrapdoorSampler::parameters() const { return trapdoor_->parameters(); }
const Moduli& TrapdoorSampler::moduli() const { return trapdoor_->moduli(); }
size_t TrapdoorSampler::degree() const { return trapdoor_->degree(); }
size_t TrapdoorSampler::target_size() const { return trapdoor_->target_size(); }
bool TrapdoorSampler::FitsInt64() const { return trapdoor_->FitsInt64(); }
Guarantee TrapdoorSampler::guarantee() const { return trapdoor_->guarantee(); }
double TrapdoorSampler::fallback_log2() const { return trapdoor_->fallback_log2(); }
size_t TrapdoorSampler::table_bytes() const { return trapdoor_->table_bytes(); }
const Digest& TrapdoorSampler::digest() const { return trapdoor_->digest(); }

size_t TrapdoorSampler::preimage_size(const GadgetVariant& variant) const {
  return trapdoor_->preimage_size(variant);
}

double TrapdoorSampler::expected_norm(const GadgetVariant& variant) const {
  return trapdoor_->expected_norm(variant);
}

Hardness TrapdoorSampler::EstimateHardness() const {
  return offcenter::EstimateHardness(trapdoor_->shape(), expected_norm());
}

bool IsPlainlyNoHash(std::span<const int64_t> target, const Moduli& q) {
  for (size_t i = 0; i < q.size(); ++i) {
    if (IsTooSmall(internal::PieceOf(target, i, q), q.arithmetic()[i])) return true;
  }
  return false;
}

}  // namespace offcenter
