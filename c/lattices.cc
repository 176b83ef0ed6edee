// The C interface to the samplers over lattices.
#include <string>
#include <utility>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/store.h"

#include "offcenter/c/polynomials.h"
#include "offcenter/peikert/convert.h"

using namespace offcenter;
using namespace offcenter::internal::c;

struct offcenter_basis {
  Basis value;
};

struct offcenter_center {
  Center value;
};

struct offcenter_lattice {
  LatticeSampler value;
};

namespace {

Integer ReadInteger(int64_t value) { return value; }

Integer ReadInteger(const offcenter_number& number) {
  const Rational value = ReadNumber(number);
  if (!value.IsInteger()) throw InvalidArgument("expected an integer, got " + value.ToDecimal(17));
  return value.numerator();
}

// Runs before the caller's array is read, so that a wild size is refused and not followed.
void RequireShape(size_t rank, size_t degree) {
  RequireDegree(degree);
  Basis::RequireSize(rank, rank, degree);
}

template <typename T>
std::span<const T> Coordinates(const T* c, size_t dimension) {
  if (dimension > Basis::kMaxCoefficients) throw OutOfRange("a center has at most 2^22 coordinates");
  return Need(c, dimension, "c");
}

std::vector<Integer> Coordinates(const fmpz_poly_struct* c, size_t rank, size_t degree) {
  RequireShape(rank, degree);
  return FromFmpzPolys(Need(c, rank, "c"), degree);
}

template <typename T>
Basis ReadBasis(size_t rank, size_t degree, const T* coefficients) {
  RequireShape(rank, degree);
  const std::span<const T> all = Need(coefficients, rank * rank * degree, "coefficients");
  std::vector<std::vector<Polynomial>> rows(rank, std::vector<Polynomial>(rank));
  for (size_t i = 0; i < all.size(); ++i)
    rows[i / degree / rank][i / degree % rank].push_back(ReadInteger(all[i]));
  return Basis(std::move(rows));
}

void RequireLength(size_t given, size_t wanted, const char* name) {
  if (given == wanted) return;
  throw InvalidArgument(std::string(name) + " must be " + std::to_string(wanted) + ", got " +
                        std::to_string(given));
}

const Center& CenterOr0(const offcenter_center* center) {
  static const Center origin;
  return center != nullptr ? center->value : origin;
}

void Fill(const LatticeSampler& sampler, const Center& center, offcenter_rng* rng, IntegerVector& vector) {
  sampler.Sample(center, Need(rng, "rng").value, vector);
}

void Fill(const LatticeSampler& sampler, const Center& center, const uint8_t* key, IntegerVector& vector) {
  sampler.SampleDerandomized(center, ReadKey(key), vector);
}

template <typename Source, typename T>
offcenter_status Draw(const offcenter_lattice* handle, const offcenter_center* center, Source source, T* out,
                      size_t dimension) {
  return Guard([&] {
    constexpr bool kInt64 = std::is_same_v<T, int64_t>;
    const LatticeSampler& sampler = Need(handle, "sampler").value;
    RequireLength(dimension, sampler.basis().dimension(), "dimension");
    const std::span<T> results = Need(out, dimension, "out");
    if (kInt64 && !sampler.FitsInt64(CenterOr0(center))) {
      throw OutOfRange("coefficients may not fit int64_t at this width and center; use the _mpz form");
    }
    IntegerVector vector;
    Fill(sampler, CenterOr0(center), source, vector);
    if constexpr (kInt64) {
      vector.CopyTo(results);
    } else {
      for (size_t i = 0; i < dimension; ++i) ToMpz(vector[i], results[i]);
    }
  });
}

}  // namespace

offcenter_status offcenter_basis_new(offcenter_basis** basis, size_t rank, size_t degree,
                                     const int64_t* coefficients) {
  return New(basis, [&] { return ReadBasis(rank, degree, coefficients); });
}

offcenter_status offcenter_basis_from_numbers(offcenter_basis** basis, size_t rank, size_t degree,
                                              const offcenter_number* coefficients) {
  return New(basis, [&] { return ReadBasis(rank, degree, coefficients); });
}

offcenter_status offcenter_basis_from_polys(offcenter_basis** basis, size_t rank, size_t degree,
                                            const fmpz_poly_struct* entries) {
  return New(basis, [&] {
    RequireShape(rank, degree);
    return BasisFromFmpzPolys(Need(entries, rank * rank, "entries"), rank, degree);
  });
}

void offcenter_basis_free(offcenter_basis* basis) { delete basis; }

offcenter_status offcenter_center_around(offcenter_center** center, const double* c, size_t dimension) {
  return New(center, [&] { return Center::Around(Coordinates(c, dimension)); });
}

offcenter_status offcenter_center_around_numbers(offcenter_center** center, const offcenter_number* c,
                                                 size_t dimension) {
  return New(center, [&] {
    std::vector<Rational> values;
    for (const offcenter_number& number : Coordinates(c, dimension)) values.push_back(ReadNumber(number));
    return Center::Around(values);
  });
}

offcenter_status offcenter_center_around_polys(offcenter_center** center, const fmpz_poly_struct* c,
                                               size_t rank, size_t degree) {
  return New(center, [&] {
    const std::vector<Integer> values = Coordinates(c, rank, degree);
    return Center::Around(std::vector<Rational>(values.begin(), values.end()));
  });
}

offcenter_status offcenter_center_coset(offcenter_center** center, const int64_t* c, size_t dimension) {
  return New(center, [&] { return Center::Coset(Coordinates(c, dimension)); });
}

offcenter_status offcenter_center_coset_numbers(offcenter_center** center, const offcenter_number* c,
                                                size_t dimension) {
  return New(center, [&] {
    std::vector<Integer> values;
    for (const offcenter_number& number : Coordinates(c, dimension)) values.push_back(ReadInteger(number));
    return Center::Coset(values);
  });
}

offcenter_status offcenter_center_coset_polys(offcenter_center** center, const fmpz_poly_struct* c,
                                              size_t rank, size_t degree) {
  return New(center, [&] { return Center::Coset(Coordinates(c, rank, degree)); });
}

void offcenter_center_free(offcenter_center* center) { delete center; }

offcenter_status offcenter_lattice_least_sigma(int algorithm, const offcenter_basis* basis,
                                               const offcenter_options* options, mpq_ptr out) {
  return Guard([&] {
    Need(out, "out");
    const catalogue::Entry& entry = ReadAlgorithm(algorithm, catalogue::Domain::kLattice);
    const Rational least = LatticeSampler::LeastSigma(LatticeAlgorithmOf(entry), Need(basis, "basis").value,
                                                      LatticeOptionsOf(entry, ReadOptions(options, entry)));
    mpq_set(out, least.mpq().get_mpq_t());
  });
}

offcenter_status offcenter_lattice_new(offcenter_lattice** sampler, int algorithm,
                                       const offcenter_basis* basis, offcenter_width width,
                                       const offcenter_options* options) {
  return New(sampler, [&] {
    const catalogue::Entry& entry = ReadAlgorithm(algorithm, catalogue::Domain::kLattice);
    return LatticeSampler(LatticeAlgorithmOf(entry), Need(basis, "basis").value, ReadWidth(width),
                          LatticeOptionsOf(entry, ReadOptions(options, entry)));
  });
}

void offcenter_lattice_free(offcenter_lattice* sampler) { delete sampler; }

offcenter_status offcenter_lattice_save(const offcenter_lattice* sampler, const char* path) {
  return Guard([&] { Save(Need(sampler, "sampler").value, &Need(path, "path")); });
}

offcenter_status offcenter_lattice_load(offcenter_lattice** sampler, const char* path, int verify) {
  return New(sampler, [&] {
    const catalogue::Sampler saved = ReadSaved(path, verify);
    if (const auto* lattice = saved.As<LatticeSampler>()) return *lattice;
    throw InvalidArgument("the saved sampler is over the integers, and not over a lattice");
  });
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

offcenter_status offcenter_lattice_sample_polys(const offcenter_lattice* sampler,
                                                const offcenter_center* center, offcenter_rng* rng,
                                                fmpz_poly_struct* out, size_t rank) {
  return Guard([&] {
    RequireLength(rank, Need(sampler, "sampler").value.basis().rank(), "rank");
    const std::span<fmpz_poly_struct> results = Need(out, rank, "out");
    ToFmpzPolys(sampler->value.Sample(CenterOr0(center), Need(rng, "rng").value), results);
  });
}
