#include "offcenter/baselines/plain_peikert.h"

#include <array>

#include "offcenter/ring/fourier/ball_transform.h"

namespace offcenter::baselines {
namespace {

using internal::Ball;
using internal::Fmpz;
using internal::FmpzPoly;

constexpr long kBits = 160;

// Uniform on [-1, 1).
void Uniform(mpfr_t value, Integer& scratch, Rng& rng) {
  std::array<uint8_t, kBits / 8> bytes;
  rng.Fill(bytes);
  mpz_import(scratch.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
  mpfr_set_z_2exp(value, scratch.get_mpz_t(), 1 - kBits, MPFR_RNDN);
  mpfr_sub_ui(value, value, 1, MPFR_RNDN);
}

// Marsaglia's polar method: one logarithm and one root for two normals, which are stored in fixed point.
void DrawNormals(FmpzPoly& normals, long count, Rng& rng) {
  MPFR_DECL_INIT(a, kBits);
  MPFR_DECL_INIT(b, kBits);
  MPFR_DECL_INIT(square, kBits);
  MPFR_DECL_INIT(scale, kBits);
  Integer scratch;
  while (count > 0) {
    Uniform(a, scratch, rng);
    Uniform(b, scratch, rng);
    mpfr_fmma(square, a, a, b, b, MPFR_RNDN);
    if (mpfr_cmp_ui(square, 1) >= 0 || mpfr_zero_p(square) != 0) continue;
    mpfr_log(scale, square, MPFR_RNDN);
    mpfr_div(scale, scale, square, MPFR_RNDN);
    mpfr_neg(scale, scale, MPFR_RNDN);
    mpfr_mul_2si(scale, scale, 2 * kBits + 1, MPFR_RNDN);
    mpfr_sqrt(scale, scale, MPFR_RNDN);
    for (mpfr_ptr normal : {a, b}) {
      mpfr_mul(normal, normal, scale, MPFR_RNDN);
      mpfr_get_z(scratch.get_mpz_t(), normal, MPFR_RNDN);
      fmpz_poly_set_coeff_fmpz(normals, --count, Fmpz(scratch));
    }
  }
}

}  // namespace

PlainPeikert::PlainPeikert(const Polynomial& g, double sigma, double r, Rejection::Arithmetic rounding)
    : degree_(g.size()), g_(g), rounding_(rounding, r) {
  constexpr long kRootBits = kBits + 96;
  const internal::BallTransform transform(degree_, kRootBits);
  internal::Slots slots = transform.Forward(g);
  const Ball exact_sigma(sigma, kRootBits);
  const Ball exact_r(r, kRootBits);
  Ball root;
  for (size_t j = 0; j < slots.size(); ++j) {
    acb_abs(root, slots[j], kRootBits);
    arb_div(root, exact_sigma, root, kRootBits);
    arb_sqr(root, root, kRootBits);
    arb_submul(root, exact_r, exact_r, kRootBits);
    arb_sqrt(root, root, kRootBits);
    arb_mul_2exp_si(root, root, kBits);
    acb_set_arb(slots[j], root);
  }
  long power = 0;
  Fmpz fixed;
  for (const Ball& coefficient : transform.Inverse(slots)) {
    arf_get_fmpz(fixed, arb_midref(coefficient), ARF_RND_NEAR);
    fmpz_poly_set_coeff_fmpz(root_, power++, fixed);
  }
}

Polynomial PlainPeikert::Sample(Rng& rng) {
  FmpzPoly product;
  DrawNormals(product, static_cast<long>(degree_), rng);
  fmpz_poly_mul(product, product, root_);
  Polynomial z = product.Reduce(degree_);
  Integer fraction;
  for (Integer& coordinate : z) {
    // The fraction goes on as a double, which can only make the baseline faster.
    mpz_fdiv_r_2exp(fraction.get_mpz_t(), coordinate.get_mpz_t(), 2 * kBits);
    coordinate >>= 2 * kBits;
    coordinate += rounding_.Sample(fraction.get_d() * 0x1p-320, rng);
  }
  fmpz_poly_mul(product, FmpzPoly(z), g_);
  return product.Reduce(degree_);
}

size_t PlainPeikert::table_bytes() const {
  // For each coefficient: a word of g, and for the root a pointer, GMP's header and the limbs.
  return degree_ * (2 * sizeof(fmpz) + sizeof(mpz_t) + fmpz_poly_max_limbs(root_) * sizeof(mp_limb_t));
}

}  // namespace offcenter::baselines
