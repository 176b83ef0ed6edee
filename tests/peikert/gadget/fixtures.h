// What the tests of gadget trapdoors share.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/tests/peikert/refusal.h"

namespace offcenter::testing {

using Numbers = std::vector<int64_t>;

inline constexpr int64_t TwoTo(int exponent) { return int64_t{1} << exponent; }

inline Numbers NumbersOf(const IntegerVector& vector) {
  Numbers numbers(vector.size());
  vector.CopyTo(numbers);
  return numbers;
}

inline GadgetKey SeededKey(const GadgetParameters& parameters, uint64_t seed = 1) {
  Rng rng = Rng::FromSeed(seed);
  return GenerateGadgetKey(parameters, rng);
}

inline PolyMatrix UniformMatrix(const ModularRing& ring, size_t rows, size_t columns, Rng& rng) {
  return {rows, columns, ring.degree(), ring.Uniform(rng, rows * columns)};
}

// The product mod q by the schoolbook, in GMP's integers.
inline Numbers SlowProduct(const PolyMatrix& matrix, const std::vector<Integer>& x, int64_t q) {
  const size_t n = matrix.degree();
  Numbers product;
  for (size_t i = 0; i < matrix.rows(); ++i) {
    std::vector<Integer> sums(2 * n);
    for (size_t j = 0; j < matrix.columns(); ++j) {
      const int64_t* entry = matrix.at(i, j).data();
      for (size_t s = 0; s < n; ++s) {
        const Integer factor = entry[s];
        for (size_t t = 0; t < n; ++t)
          mpz_addmul(sums[s + t].get_mpz_t(), factor.get_mpz_t(), x[j * n + t].get_mpz_t());
      }
    }
    for (size_t m = 0; m < n; ++m)
      product.push_back(static_cast<int64_t>(mpz_fdiv_ui(Integer(sums[m] - sums[n + m]).get_mpz_t(), q)));
  }
  return product;
}

}  // namespace offcenter::testing
