#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "offcenter/sampler/core/error.h"

#include "offcenter/peikert/convert.h"

namespace offcenter {
namespace {

TEST(ConvertTest, MpfrIsReadExactlyAndReportsRounding) {
  MPFR_DECL_INIT(real, 300);
  const Rational dyadic((Integer(1) << 299) + 1, -(Integer(1) << 100));
  EXPECT_EQ(ToMpfr(dyadic, real), 0);
  EXPECT_EQ(FromMpfr(real), dyadic);
  EXPECT_GT(ToMpfr(Rational(1, 3), real, MPFR_RNDU), 0);
  EXPECT_GT(FromMpfr(real).mpq(), mpq_class(1, 3));
  mpfr_set_zero(real, -1);
  EXPECT_EQ(FromMpfr(real), Rational());
  mpfr_set_inf(real, 1);
  EXPECT_THROW(FromMpfr(real), InvalidArgument);
  mpfr_set_ui_2exp(real, 1, -kMaxMpfrExponent - 2, MPFR_RNDN);
  EXPECT_THROW(FromMpfr(real), OutOfRange);
}

TEST(ConvertTest, PolynomialsKeepLargeCoefficientsAndRegainTrailingZeros) {
  const Integer large = -(Integer(1) << 200) + 5;
  const std::vector<Integer> values = {3, large, 0, 0, 0, 0, 0, 0};
  std::array<fmpz_poly_struct, 2> polys;
  for (fmpz_poly_struct& poly : polys) {
    fmpz_poly_init(&poly);
    fmpz_poly_set_coeff_si(&poly, 9, 1);
  }
  ToFmpzPolys(IntegerVector(values), polys);
  EXPECT_EQ(fmpz_poly_length(&polys[0]), 2);
  EXPECT_EQ(fmpz_poly_length(&polys[1]), 0);
  EXPECT_EQ(fmpz_poly_get_coeff_si(&polys[0], 0), 3);
  EXPECT_EQ(FromFmpzPolys(polys, 4), values);
  EXPECT_THROW(FromFmpzPoly(&polys[0], 1), InvalidArgument);
  EXPECT_THROW(ToFmpzPolys(IntegerVector(std::span(values).first(3)), polys), InvalidArgument);
  EXPECT_THROW(BasisFromFmpzPolys(polys, 1, 4), InvalidArgument);
  for (fmpz_poly_struct& poly : polys) fmpz_poly_clear(&poly);
}

TEST(ConvertTest, FractionsComeBackInLowestTerms) {
  const Integer large = Integer(1) << 100;
  std::array<fmpq_poly_struct, 2> polys;
  for (fmpq_poly_struct& poly : polys) fmpq_poly_init(&poly);
  ToFmpqPolys(IntegerVector(std::vector<Integer>{3, -large, 4, 0}), 6, polys);
  EXPECT_EQ(fmpz_get_si(polys[1].den), 3);
  EXPECT_EQ(FromFmpqPolys(polys, 2), (std::vector<Rational>{{1, 2}, {-large, 6}, {2, 3}, 0}));
  EXPECT_THROW(FromFmpqPolys(polys, 1), InvalidArgument);
  EXPECT_THROW(ToFmpqPolys(IntegerVector(std::vector<Integer>{1, 2}), 0, polys), InvalidArgument);
  for (fmpq_poly_struct& poly : polys) fmpq_poly_clear(&poly);
}

TEST(ConvertTest, MatricesGoRowByRow) {
  const Integer large = -(Integer(1) << 100);
  fmpz_mat_t matrix;
  fmpz_mat_init(matrix, 2, 3);
  ToFmpzMat(IntegerVector(std::vector<Integer>{1, 2, 3, 4, large, 0}), matrix);
  EXPECT_EQ(fmpz_get_si(fmpz_mat_entry(matrix, 1, 0)), 4);
  EXPECT_EQ(FromFmpzMat(matrix), (std::vector<std::vector<Integer>>{{1, 2, 3}, {4, large, 0}}));
  EXPECT_THROW(ToFmpzMat(IntegerVector(), matrix), InvalidArgument);
  fmpz_mat_clear(matrix);
}

}  // namespace
}  // namespace offcenter
