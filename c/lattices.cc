// The C interface to the samplers over lattices.
#include <algorithm>
#include <optional>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/store.h"

#include "offcenter/peikert/convert.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

void Fill(const LatticeSampler& sampler, const Center& center, offcenter_rng* rng, IntegerVector& vector) {
  sampler.Sample(center, Need(rng, "rng").value, vector);
}

void Fill(const LatticeSampler& sampler, const Center& center, const uint8_t* key, IntegerVector& vector) {
  sampler.SampleDerandomized(center, ReadSeed(key), vector);
}

template <typename Source, typename T>
offcenter_status Draw(const offcenter_lattice* handle, const offcenter_center* center, Source source, T* out,
                      size_t dimension) {
  return Guard([&] {
    constexpr bool kInt64 = std::is_same_v<T, int64_t>;
    const LatticeSampler& sampler = Need(handle, "sampler").value;
    RequireLength(dimension, sampler.basis().dimension(), "dimension");
    const std::span<T> results = Need(out, dimension, "out");
    const Center& point = CenterFor(sampler, center);
    if (kInt64 && !sampler.FitsInt64(point)) {
      throw OutOfRange(
          "coefficients may not fit int64_t at this width and center; use the _each or the _mpz form");
    }
    IntegerVector vector;
    Fill(sampler, point, source, vector);
    if constexpr (kInt64) {
      vector.CopyTo(results);
    } else {
      for (size_t i = 0; i < dimension; ++i) ToMpz(vector[i], results[i]);
    }
  });
}

// draw(sampler, centers, draws) fills each piece of the batch.
template <typename DrawBatch>
offcenter_status DrawEach(const offcenter_lattice* handle, offcenter_center* const* centers, size_t count,
                          offcenter_integers* vectors, offcenter_integers* coordinates, int threads,
                          DrawBatch draw) {
  return Guard([&] {
    const LatticeSampler& sampler = Need(handle, "sampler").value;
    if (vectors == coordinates)
      throw InvalidArgument("vectors and coordinates must be two arrays, or one array and NULL");
    RequireCount(count, sampler.basis().dimension());
    const bool all_alike = centers == nullptr || std::all_of(centers, centers + count, [&](const auto* one) {
                             return one == *centers;
                           });
    // One thread stays within its cache, on enough vectors for the methods that draw many side by side.
    const Basis& basis = sampler.basis();
    const size_t piece =
        threads != 1 ? count : std::clamp<size_t>((size_t{1} << 14) / basis.degree(), 8, 256);
    Joiner all_vectors(vectors, count * basis.dimension());
    Joiner all_z(coordinates, count * basis.coordinate_count());
    std::vector<Center> read;
    std::vector<IntegerVector> drawn;
    std::vector<IntegerVector> z;
    for (size_t first = 0; first < count; first += piece) {
      const size_t size = std::min(piece, count - first);
      read.resize(all_alike ? 1 : size);
      for (size_t i = 0; i < read.size() && (first == 0 || !all_alike); ++i)
        read[i] = CenterFor(sampler, centers == nullptr ? nullptr : centers[first + i]);
      drawn.resize(vectors == nullptr ? 0 : size);
      z.resize(coordinates == nullptr ? 0 : size);
      draw(sampler, read, LatticeDraws{drawn, z});
      for (const IntegerVector& one : drawn) all_vectors.Append(one);
      for (const IntegerVector& one : z) all_z.Append(one);
    }
  });
}

// Reads the key once, before a result can take its memory.
const Key& Kept(std::optional<Key>& kept, const uint8_t* key) {
  return kept ? *kept : kept.emplace(ReadSeed(key));
}

const catalogue::Entry& Named(const char* algorithm) {
  return ReadAlgorithm(algorithm, catalogue::Domain::kLattice);
}

Rational LeastSigmaOf(const char* algorithm, const offcenter_basis* basis,
                      const offcenter_setting* settings) {
  const catalogue::Entry& entry = Named(algorithm);
  return LatticeSampler::LeastSigma(LatticeAlgorithmOf(entry), Need(basis, "basis").value,
                                    LatticeOptionsOf(entry, ReadSettings(settings)));
}

}  // namespace

offcenter_status offcenter_lattice_least_sigma(const char* algorithm, const offcenter_basis* basis,
                                               const offcenter_setting* settings, mpq_ptr out) {
  return NewNumber(out, [&] { return LeastSigmaOf(algorithm, basis, settings); });
}

offcenter_status offcenter_lattice_least_sigma_text(char** text, const char* algorithm,
                                                    const offcenter_basis* basis,
                                                    const offcenter_setting* settings) {
  return NewNumber(text, [&] { return LeastSigmaOf(algorithm, basis, settings); });
}

offcenter_status offcenter_lattice_new(offcenter_lattice** sampler, const char* algorithm,
                                       const offcenter_basis* basis, offcenter_width width,
                                       const offcenter_setting* settings) {
  return New(sampler, [&] {
    const catalogue::Entry& entry = Named(algorithm);
    return LatticeSampler(LatticeAlgorithmOf(entry), Need(basis, "basis").value, ReadWidth(width),
                          LatticeOptionsOf(entry, ReadSettings(settings)));
  });
}

offcenter_status offcenter_lattice_new_covariance(offcenter_lattice** sampler, const offcenter_basis* basis,
                                                  size_t size, size_t degree,
                                                  const offcenter_number* covariance,
                                                  const offcenter_setting* settings, size_t setting_count) {
  return New(sampler, [&] {
    const Covariance read = ReadCovariance(size, degree, covariance);
    return LatticeSampler(basis == nullptr ? read.IntegerBasis() : basis->value, read,
                          LatticeOptionsOf(Named("peikert"), ReadSettings(settings, setting_count)));
  });
}

void offcenter_lattice_free(offcenter_lattice* sampler) { delete sampler; }

offcenter_status offcenter_lattice_save(const offcenter_lattice* sampler, const char* path) {
  return Guard([&] { Save(Need(sampler, "sampler").value, &Need(path, "path")); });
}

offcenter_status offcenter_lattice_load(offcenter_lattice** sampler, const char* path, int verify) {
  return New(sampler,
             [&] { return *ReadSaved(path, verify, catalogue::Domain::kLattice).As<LatticeSampler>(); });
}

offcenter_status offcenter_lattice_shape(const offcenter_lattice* sampler, size_t* rank, size_t* degree) {
  return Guard([&] {
    const Basis& basis = Need(sampler, "sampler").value.basis();
    Need(rank, "rank") = basis.rank();
    Need(degree, "degree") = basis.degree();
  });
}

offcenter_status offcenter_lattice_distance_log2(const offcenter_lattice* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.distance_log2(); });
}

offcenter_status offcenter_lattice_ratio_log2(const offcenter_lattice* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.ratio_log2(); });
}

offcenter_status offcenter_lattice_fallback_log2(const offcenter_lattice* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.fallback_log2(); });
}

offcenter_status offcenter_lattice_basis(offcenter_basis** basis, const offcenter_lattice* sampler) {
  return New(basis, [&] { return Need(sampler, "sampler").value.basis(); });
}

offcenter_status offcenter_lattice_sample(const offcenter_lattice* sampler, const offcenter_center* center,
                                          offcenter_rng* rng, int64_t* out, size_t dimension) {
  return Draw(sampler, center, rng, out, dimension);
}

offcenter_status offcenter_lattice_sample_mpz(const offcenter_lattice* sampler,
                                              const offcenter_center* center, offcenter_rng* rng, mpz_t* out,
                                              size_t dimension) {
  return Draw(sampler, center, rng, out, dimension);
}

offcenter_status offcenter_lattice_derandomized(const offcenter_lattice* sampler,
                                                const offcenter_center* center, const uint8_t key[32],
                                                int64_t* out, size_t dimension) {
  return Draw(sampler, center, key, out, dimension);
}

offcenter_status offcenter_lattice_derandomized_mpz(const offcenter_lattice* sampler,
                                                    const offcenter_center* center, const uint8_t key[32],
                                                    mpz_t* out, size_t dimension) {
  return Draw(sampler, center, key, out, dimension);
}

offcenter_status offcenter_lattice_sample_each(const offcenter_lattice* sampler,
                                               offcenter_center* const* centers, size_t count,
                                               offcenter_rng* rng, offcenter_integers* vectors,
                                               offcenter_integers* coordinates, int threads) {
  return DrawEach(sampler, centers, count, vectors, coordinates, threads,
                  [&](const LatticeSampler& lattice, std::span<const Center> read, LatticeDraws out) {
                    lattice.SampleEach(read, Need(rng, "rng").value, out, threads);
                  });
}

offcenter_status offcenter_lattice_sample_fractions(const offcenter_lattice* sampler,
                                                    offcenter_center* const* centers, size_t count,
                                                    offcenter_rng* rng, offcenter_integers* numerators,
                                                    mpz_ptr denominator, offcenter_integers* coordinates,
                                                    int threads) {
  const offcenter_status status = Guard([&] {
    ToMpz(Need(sampler, "sampler").value.basis().denominator(), &Need(denominator, "denominator"));
  });
  if (status != OFFCENTER_OK) return status;
  return offcenter_lattice_sample_numerators(sampler, centers, count, rng, numerators, coordinates, threads);
}

offcenter_status offcenter_lattice_sample_numerators(const offcenter_lattice* sampler,
                                                     offcenter_center* const* centers, size_t count,
                                                     offcenter_rng* rng, offcenter_integers* numerators,
                                                     offcenter_integers* coordinates, int threads) {
  return DrawEach(sampler, centers, count, numerators, coordinates, threads,
                  [&](const LatticeSampler& lattice, std::span<const Center> read, LatticeDraws out) {
                    out.numerators = true;
                    lattice.SampleEach(read, Need(rng, "rng").value, out, threads);
                  });
}

offcenter_status offcenter_lattice_derandomized_each(const offcenter_lattice* sampler,
                                                     offcenter_center* const* centers, size_t count,
                                                     const uint8_t key[32], offcenter_integers* vectors,
                                                     offcenter_integers* coordinates, int threads) {
  std::optional<Key> seed;
  return DrawEach(sampler, centers, count, vectors, coordinates, threads,
                  [&](const LatticeSampler& lattice, std::span<const Center> read, LatticeDraws out) {
                    lattice.SampleEachDerandomized(read, Kept(seed, key), out, threads);
                  });
}

offcenter_status offcenter_lattice_coset_derandomized(const offcenter_lattice* sampler,
                                                      offcenter_center* const* cosets, size_t count,
                                                      const uint8_t key[32], offcenter_integers* vectors,
                                                      offcenter_integers* coordinates, int threads) {
  std::optional<Key> seed;
  return DrawEach(sampler, cosets, count, vectors, coordinates, threads,
                  [&](const LatticeSampler& lattice, std::span<const Center> read, LatticeDraws out) {
                    lattice.SampleEachCosetDerandomized(read, Kept(seed, key), out, threads);
                  });
}

offcenter_status offcenter_lattice_perturb(offcenter_perturbation** perturbation,
                                           const offcenter_lattice* sampler, offcenter_rng* rng) {
  return New(perturbation, [&] { return Need(sampler, "sampler").value.Perturb(Need(rng, "rng").value); });
}

offcenter_status offcenter_lattice_complete(const offcenter_lattice* sampler, const offcenter_center* center,
                                            offcenter_perturbation* perturbation, offcenter_integers* vector,
                                            offcenter_integers* coordinates) {
  return DrawEach(sampler, nullptr, 1, vector, coordinates, 1,
                  [&](const LatticeSampler& lattice, std::span<const Center>, LatticeDraws out) {
                    lattice.Complete(CenterFor(lattice, center),
                                     std::move(Need(perturbation, "perturbation").value), out);
                  });
}

void offcenter_perturbation_free(offcenter_perturbation* perturbation) { delete perturbation; }
