// The C interface to bases and centers.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/sampler/core/error.h"

#include "offcenter/c/polynomials.h"
#include "offcenter/peikert/convert.h"
#include "offcenter/peikert/lattice/fractions.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

template <typename T>
std::span<const T> Coordinates(const T* c, size_t dimension) {
  if (dimension > Basis::kMaxDimension) throw OutOfRange("a center has at most 2^22 coordinates");
  return Need(c, dimension, "c");
}

IntegerVector Coordinates(const fmpz_poly_struct* c, size_t rank, size_t degree) {
  RequireShape(1, rank, degree);
  IntegerVector values;
  FromFmpzPolys(Need(c, rank, "c"), degree, values);
  return values;
}

Fractions ReadFractions(size_t rank, size_t degree, const offcenter_number* numbers, const char* name) {
  RequireShape(rank, rank, degree);
  Fractions all;
  for (const offcenter_number& number : Need(numbers, rank * rank * degree, name))
    all.Append(ReadNumber(number));
  return all;
}

IntegerMatrix ReadIntegerMatrix(size_t rows, size_t columns, const offcenter_integers* entries) {
  const IntegerVector& all = Need(entries, "the matrix").value;
  if (rows == 0 || columns == 0) throw InvalidArgument("a matrix needs at least one row and one column");
  RequireCount(rows, columns);
  RequireLength(all.size(), rows * columns, "the number of entries");
  IntegerMatrix matrix(rows);
  for (size_t i = 0; i < all.size(); ++i) matrix[i / columns].push_back(all[i]);
  return matrix;
}

}  // namespace

offcenter_status offcenter_basis_new(offcenter_basis** basis, size_t rank, size_t degree,
                                     const int64_t* coefficients) {
  return New(basis, [&] {
    RequireShape(rank, rank, degree);
    IntegerVector all;
    all.Assign(Need(coefficients, rank * rank * degree, "coefficients"));
    return Basis({rank, rank, degree}, std::move(all));
  });
}

offcenter_status offcenter_basis_from_numbers(offcenter_basis** basis, size_t rank, size_t degree,
                                              const offcenter_number* coefficients) {
  return New(basis, [&] {
    const Fractions all = ReadFractions(rank, degree, coefficients, "coefficients");
    return Basis({rank, rank, degree}, all.Numerators(), all.denominator());
  });
}

offcenter_status offcenter_basis_from_gram(offcenter_basis** basis, size_t rank,
                                           const offcenter_number* gram) {
  return New(basis, [&] {
    const Fractions all = ReadFractions(rank, 1, gram, "gram");
    return Basis::FromGram(rank, all.Numerators(), all.denominator());
  });
}

offcenter_status offcenter_basis_from_polys(offcenter_basis** basis, size_t rank, size_t degree,
                                            const fmpz_poly_struct* entries) {
  return New(basis, [&] {
    RequireShape(rank, rank, degree);
    return BasisFromFmpzPolys(Need(entries, rank * rank, "entries"), rank, degree);
  });
}

offcenter_status offcenter_basis_from_integers(offcenter_basis** basis, size_t rank, size_t columns,
                                               size_t degree, const offcenter_integers* coefficients) {
  return offcenter_basis_from_fractions(basis, rank, columns, degree, coefficients, offcenter_double(1));
}

offcenter_status offcenter_basis_from_fractions(offcenter_basis** basis, size_t rank, size_t columns,
                                                size_t degree, const offcenter_integers* numerators,
                                                offcenter_number denominator) {
  return New(basis, [&] {
    RequireShape(rank, columns, degree);
    const IntegerVector& all = Need(numerators, "coefficients").value;
    RequireLength(all.size(), rank * columns * degree, "the number of coefficients");
    return Basis({rank, columns, degree}, all, ReadInteger(denominator));
  });
}

offcenter_status offcenter_basis_reduced(offcenter_basis** basis, size_t rows, size_t columns,
                                         const offcenter_integers* generators) {
  return New(basis, [&] { return ReduceGenerators(ReadIntegerMatrix(rows, columns, generators)); });
}

offcenter_status offcenter_basis_q_ary(offcenter_basis** basis, size_t rows, size_t columns,
                                       const offcenter_integers* a, offcenter_number q) {
  return New(basis, [&] { return QaryBasis(ReadIntegerMatrix(rows, columns, a), ReadInteger(q)); });
}

offcenter_status offcenter_basis_q_ary_kernel(offcenter_basis** basis, size_t rows, size_t columns,
                                              const offcenter_integers* a, offcenter_number q) {
  return New(basis, [&] { return QaryKernelBasis(ReadIntegerMatrix(rows, columns, a), ReadInteger(q)); });
}

offcenter_status offcenter_basis_table1(offcenter_basis** basis, size_t degree, offcenter_rng* rng,
                                        mpq_ptr sigma, mpq_ptr paper_r) {
  return New(basis, [&] {
    const Table1Instance instance = MakeTable1Instance(degree, Need(rng, "rng").value);
    if (sigma != nullptr) mpq_set(sigma, instance.width.value().mpq().get_mpq_t());
    if (paper_r != nullptr) mpq_set(paper_r, instance.paper_r.value().mpq().get_mpq_t());
    return instance.basis;
  });
}

offcenter_status offcenter_basis_table1_text(offcenter_basis** basis, size_t degree, offcenter_rng* rng,
                                             char** sigma, char** paper_r) {
  using Text = std::unique_ptr<char, decltype(&offcenter_string_free)>;
  Text width(nullptr, offcenter_string_free);
  Text rounding(nullptr, offcenter_string_free);
  const offcenter_status status = New(basis, [&] {
    const Table1Instance instance = MakeTable1Instance(degree, Need(rng, "rng").value);
    width.reset(HandOver(instance.width.value().ToString()));
    rounding.reset(HandOver(instance.paper_r.value().ToString()));
    return instance.basis;
  });
  if (sigma != nullptr) *sigma = status == OFFCENTER_OK ? width.release() : nullptr;
  if (paper_r != nullptr) *paper_r = status == OFFCENTER_OK ? rounding.release() : nullptr;
  return status;
}

void offcenter_basis_free(offcenter_basis* basis) { delete basis; }

offcenter_status offcenter_basis_shape(const offcenter_basis* basis, size_t* rank, size_t* columns,
                                       size_t* degree) {
  return Guard([&] {
    const Basis& value = Need(basis, "basis").value;
    Need(rank, "rank") = value.rank();
    Need(columns, "columns") = value.columns();
    Need(degree, "degree") = value.degree();
  });
}

offcenter_status offcenter_basis_coefficients(const offcenter_basis* basis, offcenter_integers* out) {
  return Guard([&] { Need(out, "out").value = Need(basis, "basis").value.Coefficients(); });
}

offcenter_status offcenter_basis_denominator(const offcenter_basis* basis, mpz_ptr out) {
  return Guard([&] { ToMpz(Need(basis, "basis").value.denominator(), &Need(out, "out")); });
}

offcenter_status offcenter_basis_denominator_text(char** text, const offcenter_basis* basis) {
  return NewString(text, [&] { return Need(basis, "basis").value.denominator().get_str(); });
}

offcenter_status offcenter_center_around(offcenter_center** center, const double* c, size_t dimension) {
  return New(center, [&] { return Center::Around(Coordinates(c, dimension)); });
}

offcenter_status offcenter_center_around_int64(offcenter_center** center, const int64_t* c,
                                               size_t dimension) {
  return New(center, [&] { return EitherCenter(Coordinates(c, dimension), /*is_coset=*/false); });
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
  return New(center, [&] { return Center::Around(Coordinates(c, rank, degree)); });
}

offcenter_status offcenter_center_coset(offcenter_center** center, const int64_t* c, size_t dimension) {
  return New(center, [&] { return EitherCenter(Coordinates(c, dimension), /*is_coset=*/true); });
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
