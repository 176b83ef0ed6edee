#include "offcenter/peikert/lattice/regularity.h"

#include <algorithm>
#include <bit>

#include "offcenter/peikert/lattice/observed.h"
#include "offcenter/ring/dense/cholesky.h"
#include "offcenter/ring/fourier/words.h"
#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/modulus.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal {
namespace {

// Whether the first nonzero entries of the rows lie in different columns, or the last ones do. R has no zero
// divisors, so such rows are independent.
bool IsTriangular(const Matrix& rows) {
  const auto from_side = [&](bool right) {
    std::vector<bool> taken(rows.columns());
    for (size_t i = 0; i < rows.rows(); ++i) {
      size_t j = 0;
      while (j < rows.columns() && IsZero(rows.words(i, right ? rows.columns() - 1 - j : j), rows.degree()))
        ++j;
      if (j == rows.columns() || taken[j]) return false;
      taken[j] = true;
    }
    return true;
  };
  return from_side(false) || from_side(true);
}

enum class Minors { kAny, kLeading };

// Whether a full minor, or each leading one, is nonzero at a root of x^N+1 modulo the next prime ≡ 1 (mod 2N)
// from about `start`.
bool IsRegularModuloAPrime(const Matrix& rows, Minors minors, uint64_t start) {
  const uint64_t order = 2 * rows.degree();
  uint64_t prime = start / order * order + 1;
  while (n_is_prime(prime) == 0) prime += order;
  const auto power = [&](uint64_t base, uint64_t exponent) {
    return n_powmod2(base, static_cast<long>(exponent), prime);
  };
  uint64_t root = 1;
  for (uint64_t base = 2; power(root, order / 2) != prime - 1; ++base)
    root = power(base, (prime - 1) / order);
  const auto modulus = Modulus::OfWord(prime);
  const Modulus::Factor x = modulus.Prepare(static_cast<int64_t>(root));

  const auto rank = static_cast<long>(rows.rows());
  const auto columns = static_cast<long>(rows.columns());
  nmod_mat_t values;
  nmod_mat_init(values, rank, columns, prime);
  for (long i = 0; i < rank; ++i) {
    for (long j = 0; j < columns; ++j) {
      const auto [words, width] = rows.words(i, j);
      int64_t value = 0;
      for (size_t m = rows.degree(); m-- > 0;)
        value = modulus.Add(modulus.Times(value, x), modulus.Reduce(std::span(words + m * width, width)));
      nmod_mat_entry(values, i, j) = value;
    }
  }
  std::vector<long> permutation(rank);
  const bool regular = nmod_mat_lu(permutation.data(), values, 0) == rank;  // in place, unlike nmod_mat_rank
  Wipe(values->entries, rank * columns * sizeof(*values->entries));
  nmod_mat_clear(values);
  return regular && (minors == Minors::kAny || std::ranges::is_sorted(permutation));
}

// One nonzero residue proves a minor nonzero. The first prime is small, which halves the work, and the digest
// picks the others. The norm of a minor is below 2^(2^34), so of the 2^37 or more to pick from, fewer than
// one in 2^8 divide it. At N = 1 it is below 2^(2^25), and fewer than one in 2^35 do.
bool IsRegularModuloPrimes(const Matrix& rows, Minors minors, const Digest& digest) {
  CleanUpFlintAtThreadExit();
  if (IsRegularModuloAPrime(rows, minors, uint64_t{3} << 24)) return true;
  for (uint64_t attempt = 0; attempt < (rows.degree() == 1 ? 3 : 10); ++attempt) {
    const Digest choice = Hasher().Bytes(digest).Word(attempt).Finish();
    const uint64_t start = (std::bit_cast<std::array<uint64_t, 4>>(choice)[0] >> 3) | (uint64_t{1} << 61);
    if (IsRegularModuloAPrime(rows, minors, start)) return true;
  }
  return false;
}

bool IsRegular(const Matrix& rows, Minors minors, const Digest& digest) {
  constexpr size_t kLongWork = size_t{1} << 27;
  if (rows.rows() * rows.rows() * rows.columns() < kLongWork)
    return IsRegularModuloPrimes(rows, minors, digest);
  return Observed("checking that the rows are independent",
                  [rows, minors, digest] { return IsRegularModuloPrimes(rows, minors, digest); });
}

}  // namespace

bool HasIndependentRows(const Matrix& rows, const Digest& digest) {
  return IsTriangular(rows) || IsRegular(rows, Minors::kAny, digest);
}

// With G = L·Lᵀ, the diagonal of G⁻¹ holds the squared lengths of the columns of L⁻¹.
std::optional<double> LongestDual(const Matrix& symmetric, const Digest& digest) {
  constexpr long kFirstBits = 64;  // plain doubles
  const NearestRounding nearest;
  double longest = 0;
  const bool is_definite =
      Refine(kFirstBits, "checking the Gram matrix", [&](long bits) -> std::optional<bool> {
        const dense::Cholesky root(Unfolded(symmetric, dense::PrecisionFor(bits)));
        if (root.definite == Definite::kYes) longest = root.inverse.LongestColumn().ToDouble();
        if (root.definite != Definite::kUnknown) return root.definite == Definite::kYes;
        // No precision would settle a pivot that is zero.
        if (bits == 2 * kFirstBits && !IsRegular(symmetric, Minors::kLeading, digest)) return false;
        return std::nullopt;
      });
  return is_definite ? std::optional(longest) : std::nullopt;
}

}  // namespace offcenter::internal
