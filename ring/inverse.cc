#include "offcenter/ring/inverse.h"

#include <algorithm>
#include <numeric>

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {
namespace {

using Residues = SecretArray<int64_t>;

// One product for each factor, so there is no transform worth keeping.
Residues Times(std::span<const int64_t> a, std::span<const int64_t> b, const Modulus& modulus) {
  const size_t degree = a.size();
  nmod_t q;
  nmod_init(&q, modulus.q());
  Residues product(2 * degree);
  const auto length = static_cast<long>(degree);
  _nmod_poly_mul(reinterpret_cast<ulong*>(product.data()), reinterpret_cast<const ulong*>(a.data()), length,
                 reinterpret_cast<const ulong*>(b.data()), length, q);
  for (size_t m = 0; m < degree; ++m) product[m] = modulus.Subtract(product[m], product[degree + m]);
  product.resize(degree);
  return product;
}

// With y = x², a = even(y) + x·odd(y).
struct Halves {
  explicit Halves(std::span<const int64_t> a) : even(a.size() / 2), odd(a.size() / 2) {
    for (size_t m = 0; m < a.size(); ++m) (m % 2 == 0 ? even : odd)[m / 2] = a[m];
  }

  // a(x)·a(-x) = even² - y·odd², in the ring of half the degree. It is a unit exactly if a is.
  Residues Norm(const Modulus& modulus) const {
    Residues norm = Times(even, even, modulus);
    const Residues square = Times(odd, odd, modulus);
    norm[0] = modulus.Add(norm[0], square.back());
    for (size_t m = 1; m < norm.size(); ++m) norm[m] = modulus.Subtract(norm[m], square[m - 1]);
    return norm;
  }

  Residues even;
  Residues odd;
};

// The resultant with x^N+1.
int64_t FullNorm(std::span<const int64_t> a, const Modulus& modulus) {
  return a.size() == 1 ? a[0] : FullNorm(Halves(a).Norm(modulus), modulus);
}

// Gauss-Jordan elimination on [M | I].
class Elimination {
 public:
  Elimination(const PolyMatrix& square, const ModularRing& ring)
      : ring_(ring), modulus_(ring.q()), size_(square.rows()), rows_(size_, 2 * size_, ring.degree()) {
    for (size_t i = 0; i < size_; ++i) {
      std::copy_n(square.at(i, 0).data(), size_ * ring.degree(), Row(i).data());
      rows_.at(i, size_ + i)[0] = 1;
    }
    n_factor_init(&primes_);
    n_factor(&primes_, ring.q(), 1);
  }

  std::optional<PolyMatrix> Run() {
    for (size_t j = 0; j < size_; ++j) {
      if (!MakePivotAUnit(j)) return std::nullopt;
      std::ranges::copy(ring_.Multiply(*InvertPolynomial(rows_.at(j, j), modulus_), Row(j)), Row(j).begin());
      for (size_t i = 0; i < size_; ++i) {
        if (i != j) SubtractMultiple(i, rows_.at(i, j), j);
      }
    }
    return rows_.Columns(size_, size_);
  }

 private:
  std::span<int64_t> Row(size_t i) { return {rows_.at(i, 0).data(), 2 * size_ * ring_.degree()}; }

  void SubtractMultiple(size_t row, std::span<const int64_t> factor, size_t other) {
    if (std::ranges::all_of(factor, [](int64_t c) { return c == 0; })) return;
    const std::vector<int64_t> multiple = ring_.Multiply(factor, Row(other));
    for (size_t m = 0; m < multiple.size(); ++m) Row(row)[m] = modulus_.Subtract(Row(row)[m], multiple[m]);
  }

  // The ring has zero divisors, so an invertible matrix need not have a unit in its column; a combination of
  // its rows does. For each prime p, take a random one that is zero modulo the rest of q. Modulo p the ring
  // maps to g fields, each with at least 2g elements, and in each the new pivot is uniform or was nonzero
  // and is unchanged. So a try succeeds at least half the time, and 128 fail only for a singular matrix, but
  // for a chance of 2^-128.
  bool MakePivotAUnit(size_t j) {
    int64_t norm = FullNorm(rows_.at(j, j), modulus_);
    for (int index = 0; index < primes_.num; ++index) {
      const auto prime = static_cast<int64_t>(primes_.p[index]);
      const int64_t rest = ring_.q() / static_cast<int64_t>(n_pow(prime, primes_.exp[index]));
      for (int tries = 0; norm % prime == 0; ++tries) {
        if (tries == 128 || j + 1 == size_) return false;
        PolyMatrix factors(size_, 1, ring_.degree(), ring_.Uniform(random_, size_));
        Residues pivot(rows_.at(j, j).begin(), rows_.at(j, j).end());
        for (size_t i = j + 1; i < size_; ++i) {
          for (int64_t& c : factors.at(i, 0)) c = modulus_.Multiply(c, rest);
          const Residues term = Times(factors.at(i, 0), rows_.at(i, j), modulus_);
          for (size_t m = 0; m < term.size(); ++m) pivot[m] = modulus_.Subtract(pivot[m], term[m]);
        }
        const int64_t new_norm = FullNorm(pivot, modulus_);
        if (new_norm % prime == 0) continue;
        norm = new_norm;
        for (size_t i = j + 1; i < size_; ++i) SubtractMultiple(j, factors.at(i, 0), i);
      }
    }
    return true;
  }

  const ModularRing& ring_;
  Modulus modulus_;
  size_t size_;
  PolyMatrix rows_;
  n_factor_t primes_;
  Rng random_ = Rng::FromSeed(0);  // the inverse does not depend on it
};

}  // namespace

// 1/a = a(-x)/(a(x)·a(-x)), down to a number.
std::optional<Residues> InvertPolynomial(std::span<const int64_t> a, const Modulus& modulus) {
  CleanUpFlintAtThreadExit();
  if (std::ranges::all_of(a.subspan(1), [](int64_t c) { return c == 0; })) {
    if (std::gcd(a[0], modulus.q()) != 1) return std::nullopt;
    Residues inverse(a.size());
    inverse[0] = static_cast<int64_t>(n_invmod(a[0], modulus.q()));
    return inverse;
  }
  const Halves halves(a);
  const std::optional<Residues> below = InvertPolynomial(halves.Norm(modulus), modulus);
  if (!below) return std::nullopt;
  const Residues even = Times(halves.even, *below, modulus);
  const Residues odd = Times(halves.odd, *below, modulus);
  Residues inverse(a.size());
  for (size_t m = 0; m < a.size(); ++m)
    inverse[m] = m % 2 == 0 ? even[m / 2] : modulus.Subtract(0, odd[m / 2]);
  return inverse;
}

std::optional<Polynomial> QuotientMod(const Polynomial& a, const Polynomial& b, int64_t q) {
  const Modulus modulus(q);
  Residues residues(b.size());
  IntegerVector(b).Residues(q, residues);
  const std::optional<Residues> inverse = InvertPolynomial(residues, modulus);
  if (!inverse) return std::nullopt;
  IntegerVector(a).Residues(q, residues);
  residues = Times(residues, *inverse, modulus);
  return Polynomial(residues.begin(), residues.end());
}

std::optional<PolyMatrix> InvertMatrix(const PolyMatrix& square, const ModularRing& ring) {
  CleanUpFlintAtThreadExit();
  return Elimination(square, ring).Run();
}

}  // namespace offcenter::internal
