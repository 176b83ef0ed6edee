// The C interface's results as polynomials of the caller's FLINT. Every release can read another's, but each
// allocates in a way of its own.
#include <span>
#include <vector>

#include "offcenter/c/boundary.h"

#include "offcenter/c/polynomials.h"
#include "offcenter/peikert/convert.h"

#undef offcenter_integers_get_polys
#undef offcenter_lattice_sample_polys

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

// Polynomials of the library's FLINT. It wipes them.
class OwnPolynomials {
 public:
  explicit OwnPolynomials(size_t count) : all_(count) {
    for (fmpz_poly_struct& one : all_) fmpz_poly_init(&one);
  }
  OwnPolynomials(const OwnPolynomials&) = delete;
  OwnPolynomials& operator=(const OwnPolynomials&) = delete;
  ~OwnPolynomials() {
    for (fmpz_poly_struct& one : all_) {
      for (fmpz& value : std::span(one.coeffs, one.length)) {
        if (COEFF_IS_MPZ(value)) {
          internal::Wipe(COEFF_TO_PTR(value)->_mp_d, mpz_size(COEFF_TO_PTR(value)) * sizeof(mp_limb_t));
        } else {
          internal::Wipe(&value, sizeof value);
        }
      }
      fmpz_poly_clear(&one);
    }
  }

  std::span<fmpz_poly_struct> all() { return all_; }

 private:
  std::vector<fmpz_poly_struct> all_;
};

void WritePolynomials(const IntegerVector& values, std::span<fmpz_poly_struct> out, offcenter_poly_set set) {
  if (set == nullptr || set == fmpz_poly_set) return ToFmpzPolys(values, out);
  OwnPolynomials own(out.size());
  ToFmpzPolys(values, own.all());
  for (size_t i = 0; i < out.size(); ++i) set(&out[i], &own.all()[i]);
}

}  // namespace

offcenter_status offcenter_integers_get_polys_with(const offcenter_integers* integers, fmpz_poly_struct* out,
                                                   size_t count, offcenter_poly_set set) {
  return Guard([&] {
    if (Need(integers, "integers").value.size() > 0 || count > 0)
      WritePolynomials(integers->value, Need(out, count, "out"), set);
  });
}

offcenter_status offcenter_lattice_sample_polys_with(const offcenter_lattice* sampler,
                                                     const offcenter_center* center, offcenter_rng* rng,
                                                     fmpz_poly_struct* out, size_t rank,
                                                     offcenter_poly_set set) {
  return Guard([&] {
    const LatticeSampler& lattice = Need(sampler, "sampler").value;
    RequireLength(rank, lattice.basis().columns(), "rank");
    const std::span<fmpz_poly_struct> results = Need(out, rank, "out");
    WritePolynomials(lattice.Sample(CenterFor(lattice, center), Need(rng, "rng").value), results, set);
  });
}

offcenter_status offcenter_integers_get_polys(const offcenter_integers* integers, fmpz_poly_struct* out,
                                              size_t count) {
  return offcenter_integers_get_polys_with(integers, out, count, nullptr);
}

offcenter_status offcenter_lattice_sample_polys(const offcenter_lattice* sampler,
                                                const offcenter_center* center, offcenter_rng* rng,
                                                fmpz_poly_struct* out, size_t rank) {
  return offcenter_lattice_sample_polys_with(sampler, center, rng, out, rank, nullptr);
}
