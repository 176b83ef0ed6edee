#include "offcenter/peikert/ntru/preimage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "offcenter/peikert/methods/constant_time/secret_center.h"
#include "offcenter/peikert/ring/secret_array.h"
#include "offcenter/peikert/short_integers.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/parallel.h"

namespace offcenter {
namespace {

int64_t Residue(const Integer& value, int64_t q) {
  // GMP inlines these two, and not their signed forms.
  const bool is_reduced = value.fits_ulong_p() && value.get_ui() < static_cast<uint64_t>(q);
  return static_cast<int64_t>(is_reduced ? value.get_ui() : mpz_fdiv_ui(value.get_mpz_t(), q));
}

template <typename T>
internal::SecretArray<int64_t> Residues(std::span<const T> target, int64_t q) {
  internal::SecretArray<int64_t> residues(target.size());
  if constexpr (std::is_same_v<T, int64_t>) {
    internal::SecretResidues(target, internal::PublicModulus(q), residues.data());
  } else {
    for (size_t i = 0; i < target.size(); ++i) residues[i] = Residue(target[i], q);
  }
  return residues;
}

// The preimages of u are the coset of (u, 0). The center keys the draw's randomness, so u is reduced first:
// otherwise u and u + q would get two answers.
template <typename T>
Center CosetOf(std::span<const T> target, const PreimageSampler& sampler) {
  const NtruPublicKey& key = sampler.public_key();
  if (target.size() != key.degree()) {
    throw InvalidArgument("a target must have " + std::to_string(key.degree()) + " coefficients, got " +
                          std::to_string(target.size()));
  }
  const int64_t q = key.q();
  if (sampler.lattice_sampler().options().constant_time)
    return Center::SecretCoset(Residues(target, q), 2 * target.size());
  if constexpr (std::is_same_v<T, int64_t>) {
    if (internal::AreResidues(target, q)) return Center::Coset(target, 2 * target.size());
  }
  return Center::Coset(Residues(target, q), 2 * target.size());
}

template <typename T>
void RequireBatch(std::span<const T> targets, size_t degree, size_t count, int threads) {
  internal::RequireThreads(threads);
  if (targets.size() != count * degree) {
    throw InvalidArgument(std::to_string(count) + " targets must have " + std::to_string(count * degree) +
                          " coefficients in all, got " + std::to_string(targets.size()));
  }
}

// Calls draw(centers, first) for runs of targets. Each thread makes its own centers, which hash their
// coordinates, and uses them while they are in its cache.
template <typename T, typename Draw>
void ForEachRun(std::span<const T> targets, const PreimageSampler& sampler, int threads, const Draw& draw) {
  constexpr size_t kRun = 8;
  const size_t degree = sampler.degree();
  const size_t count = targets.size() / degree;
  internal::ParallelFor((count + kRun - 1) / kRun, threads, [&](size_t run) {
    std::vector<Center> centers;
    centers.reserve(kRun);
    for (size_t i = run * kRun; i < std::min(count, (run + 1) * kRun); ++i) {
      centers.push_back(CosetOf(targets.subspan(i * degree, degree), sampler));
    }
    draw(centers, run * kRun);
  });
}

template <typename T>
void DrawEach(const PreimageSampler& sampler, std::span<const T> targets, Rng& rng,
              std::span<IntegerVector> out, int threads) {
  RequireBatch(targets, sampler.degree(), out.size(), threads);
  const Key& key = rng.key();
  const uint64_t index = rng.TakeVectors(out.size());
  ForEachRun(targets, sampler, threads, [&](std::span<const Center> centers, size_t first) {
    Rng source(key);
    source.SeekVector(index + first);
    sampler.lattice_sampler().SampleEach(centers, source, {out.subspan(first, centers.size())});
  });
}

template <typename T>
void DrawEachDerandomized(const PreimageSampler& sampler, std::span<const T> targets, const Key& seed,
                          std::span<IntegerVector> out, int threads) {
  RequireBatch(targets, sampler.degree(), out.size(), threads);
  ForEachRun(targets, sampler, threads, [&](std::span<const Center> centers, size_t first) {
    sampler.lattice_sampler().SampleEachDerandomized(centers, seed, {out.subspan(first, centers.size())});
  });
}

LatticeOptions WithCenterBits(LatticeOptions options, int64_t q) {
  options.center_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(q - 1)));
  return options;
}

}  // namespace

PreimageSampler::PreimageSampler(const NtruKey& key, const Width& width, const PreimageOptions& options)
    : public_key_(std::make_shared<NtruPublicKey>(key.PublicKey())),
      sampler_(options.algorithm, key.ToBasis(), width, WithCenterBits(options.lattice, key.q())) {}

Rational PreimageSampler::LeastSigma(const NtruKey& key, const PreimageOptions& options) {
  return LatticeSampler::LeastSigma(options.algorithm, key.ToBasis(), options.lattice);
}

void PreimageSampler::Sample(std::span<const Integer> target, Rng& rng, IntegerVector& out) const {
  sampler_.Sample(CosetOf(target, *this), rng, out);
}

void PreimageSampler::Sample(std::span<const int64_t> target, Rng& rng, IntegerVector& out) const {
  sampler_.Sample(CosetOf(target, *this), rng, out);
}

void PreimageSampler::SampleDerandomized(std::span<const Integer> target, const Key& seed,
                                         IntegerVector& out) const {
  sampler_.SampleDerandomized(CosetOf(target, *this), seed, out);
}

void PreimageSampler::SampleDerandomized(std::span<const int64_t> target, const Key& seed,
                                         IntegerVector& out) const {
  sampler_.SampleDerandomized(CosetOf(target, *this), seed, out);
}

void PreimageSampler::SampleEach(std::span<const Integer> targets, Rng& rng, std::span<IntegerVector> out,
                                 int threads) const {
  DrawEach(*this, targets, rng, out, threads);
}

void PreimageSampler::SampleEach(std::span<const int64_t> targets, Rng& rng, std::span<IntegerVector> out,
                                 int threads) const {
  DrawEach(*this, targets, rng, out, threads);
}

void PreimageSampler::SampleEachDerandomized(std::span<const Integer> targets, const Key& seed,
                                             std::span<IntegerVector> out, int threads) const {
  DrawEachDerandomized(*this, targets, seed, out, threads);
}

void PreimageSampler::SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed,
                                             std::span<IntegerVector> out, int threads) const {
  DrawEachDerandomized(*this, targets, seed, out, threads);
}

double PreimageSampler::expected_norm() const {
  return width().ApproximateSigma() * std::sqrt(2 * static_cast<double>(degree()));
}

bool PreimageSampler::FitsInt64() const {
  // Every coset is drawn around the origin, so one speaks for all.
  return sampler_.FitsInt64(Center());
}

}  // namespace offcenter
