#include "offcenter/peikert/gadget/exact_preimage.h"

#include "offcenter/ring/flint_polynomial.h"

namespace offcenter::internal {
namespace {

using Integers = std::vector<Integer>;

// The leading columns of the matrix, times as many polynomials.
Integers Times(const PolyMatrix& matrix, std::span<const Integer> vector) {
  const size_t degree = matrix.degree();
  std::vector<FmpzPoly> sums(matrix.rows());
  FmpzPoly entry;
  for (size_t j = 0; j < vector.size() / degree; ++j) {
    const FmpzPoly factor(vector.subspan(j * degree, degree));
    for (size_t i = 0; i < matrix.rows(); ++i) {
      fmpz_poly_zero(entry);
      for (size_t m = degree; m-- > 0;)
        fmpz_poly_set_coeff_si(entry, static_cast<long>(m), matrix.at(i, j)[m]);
      fmpz_poly_mul(entry, entry, factor);
      fmpz_poly_add(sums[i], sums[i], entry);
    }
  }
  Integers product;
  for (const FmpzPoly& sum : sums) std::ranges::move(sum.Reduce(degree), std::back_inserter(product));
  return product;
}

void Add(Integers& sum, int sign, const Integers& terms) {
  for (size_t m = 0; m < sum.size(); ++m) sum[m] += sign * terms[m];
}

Integers Draw(const Ziggurat& ziggurat, Rng rng, size_t count) {
  Integers draws(count);
  ziggurat.SampleInteger(rng, draws);
  return draws;
}

}  // namespace

std::vector<Integer> ExactPreimage(const PreimagePlan& plan, const PreimageRequest& request,
                                   bool by_arb_alone) {
  const GadgetPublicKey& key = plan.key.public_key();
  const size_t degree = key.degree();
  const size_t k = key.digits();
  const size_t count = key.target_size();
  const auto place = [&](size_t c, size_t digit) { return (c / degree * k + digit) * degree + c % degree; };

  Integers bottom = Draw(plan.bottom_perturbation, Rng(request.perturbation_key), k * count);
  const Integers pull = Times(plan.key.r(), bottom);
  IntegerVector drawn;
  plan.DrawTop(Center::Around(IntegerVector(pull)), request.perturbation_key, drawn);
  Integers top = drawn.ToIntegers();

  Integers v(request.target.begin(), request.target.end());
  Integers difference = top;
  Add(difference, -1, pull);
  Add(v, -1, Times(key.a(), difference));
  Integers further;
  if (const auto& extension = request.variant.extension) {
    further = Draw(plan.extension, request.ExtensionStream(), extension->matrix().columns() * degree);
    Add(v, -1, Times(extension->matrix(), further));
  }
  if (const auto& tag = request.variant.tag) {
    const size_t piece = tag->inverse().rows() * degree;
    for (size_t first = 0; first < count; first += piece)
      std::ranges::move(Times(tag->inverse(), std::span(v).subspan(first, piece)), &v[first]);
  }
  std::vector<int64_t> residues(count);
  for (size_t c = 0; c < count; ++c) {
    Integer sum;
    for (size_t i = k; i-- > 0;) sum = sum * key.base() + bottom[place(c, i)];
    v[c] -= sum;
    residues[c] = static_cast<int64_t>(mpz_fdiv_ui(v[c].get_mpz_t(), key.q()));
  }

  Rng stream = request.DigitStream();
  Integers digits = ExactDigits(plan.steps, residues, stream, by_arb_alone);
  Integers z(digits.size());
  for (size_t e = 0; e < z.size(); ++e) z[place(e % count, e / count)] = std::move(digits[e]);
  Add(top, 1, Times(plan.key.r(), z));
  Add(bottom, 1, z);
  std::ranges::move(bottom, std::back_inserter(top));
  std::ranges::move(further, std::back_inserter(top));
  return top;
}

}  // namespace offcenter::internal
