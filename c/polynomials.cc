// The C interface to the caller's FLINT. Every release can read another's integers and their polynomials, but
// each allocates in a way of its own.
#include <span>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/peikert/lattice/fractions.h"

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

const fmpz* CoefficientOf(const fmpz_poly_struct& polynomial, size_t index) {
  static constexpr fmpz kZero = 0;
  return index < static_cast<size_t>(polynomial.length) ? polynomial.coeffs + index : &kZero;
}

BasisShape ShapeOf(const fmpz_mat_struct* matrix, const offcenter_flint* flint) {
  size_t rows = 0;
  size_t columns = 0;
  Need(flint, "flint").shape(&Need(matrix, "the matrix"), &rows, &columns);
  RequireCount(rows, columns);
  return {rows, columns, 1};
}

IntegerVector EntriesOf(const fmpz_mat_struct* matrix, const offcenter_flint* flint) {
  const BasisShape shape = ShapeOf(matrix, flint);
  const auto length = static_cast<long>(shape.columns);
  std::vector<fmpz_poly_struct> rows(length > 0 ? shape.rank : 0);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = {flint->row(matrix, i), length, length};
  IntegerVector entries;
  internal::FromFmpzRows(rows, shape.columns, entries);
  return entries;
}

std::vector<Rational> CoefficientsOf(const fmpq_poly_struct& first, size_t count, size_t degree,
                                     const offcenter_flint& flint) {
  std::vector<Rational> all;
  for (size_t i = 0; i < count; ++i) {
    fmpz_poly_struct numerator;
    const fmpz* denominator = flint.fraction(&first, i, &numerator);
    internal::AppendFractions(numerator, denominator, degree, all);
  }
  return all;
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

offcenter_status offcenter_integers_set_polys(offcenter_integers* integers, const fmpz_poly_struct* values,
                                              size_t count, size_t degree) {
  return Guard([&] {
    RequireDegree(degree);
    RequireCount(count, degree);
    FromFmpzPolys(Need(values, count, "values"), degree, Need(integers, "integers").value);
  });
}

offcenter_status offcenter_basis_from_fmpz_mat_with(offcenter_basis** basis, const fmpz_mat_struct* matrix,
                                                    const offcenter_flint* flint) {
  return New(basis, [&] {
    const BasisShape shape = ShapeOf(matrix, flint);
    RequireShape(shape.rank, shape.columns, 1);
    return Basis(shape, EntriesOf(matrix, flint));
  });
}

offcenter_status offcenter_integers_set_fmpz_mat_with(offcenter_integers* integers,
                                                      const fmpz_mat_struct* matrix,
                                                      const offcenter_flint* flint) {
  return Guard([&] { Need(integers, "integers").value = EntriesOf(matrix, flint); });
}

offcenter_status offcenter_integers_get_fmpz_mat_with(const offcenter_integers* integers,
                                                      fmpz_mat_struct* out, const offcenter_flint* flint) {
  return Guard([&] {
    const BasisShape shape = ShapeOf(out, flint);
    const IntegerVector& entries = Need(integers, "integers").value;
    internal::RequireEntries(entries, shape.rank, shape.columns);
    OwnPolynomials own(1);
    ToFmpzPolys(entries, own.all());
    for (size_t i = 0; i < entries.size(); ++i)
      flint->set_integer(flint->row(out, i / shape.columns) + i % shape.columns,
                         CoefficientOf(own.all()[0], i));
  });
}

offcenter_status offcenter_basis_from_fmpq_polys_with(offcenter_basis** basis, size_t rank, size_t degree,
                                                      const fmpq_poly_struct* entries,
                                                      const offcenter_flint* flint) {
  return New(basis, [&] {
    RequireShape(rank, rank, degree);
    Fractions all;
    for (const Rational& one :
         CoefficientsOf(Need(entries, "entries"), rank * rank, degree, Need(flint, "flint")))
      all.Append(one);
    return Basis({rank, rank, degree}, all.Numerators(), all.denominator());
  });
}

offcenter_status offcenter_center_around_fmpq_polys_with(offcenter_center** center, const fmpq_poly_struct* c,
                                                         size_t rank, size_t degree,
                                                         const offcenter_flint* flint) {
  return New(center, [&] {
    RequireShape(1, rank, degree);
    return Center::Around(CoefficientsOf(Need(c, "c"), rank, degree, Need(flint, "flint")));
  });
}

offcenter_status offcenter_integers_get_fmpq_polys_with(const offcenter_integers* numerators,
                                                        offcenter_number denominator, fmpq_poly_struct* out,
                                                        size_t count, const offcenter_flint* flint) {
  return Guard([&] {
    const Integer common = ReadInteger(denominator);
    internal::RequireDenominator(common);
    RequireCount(count, 1);
    if (Need(numerators, "numerators").value.size() == 0 && count == 0) return;
    OwnPolynomials own(count + 1);
    ToFmpzPolys(numerators->value, own.all().first(count));
    ToFmpzPoly({&common, 1}, &own.all()[count]);
    for (size_t i = 0; i < count; ++i)
      Need(flint, "flint").set_fraction(&Need(out, "out"), i, &own.all()[i], own.all()[count].coeffs);
  });
}
