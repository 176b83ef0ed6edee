#include "offcenter/peikert/lattice/basis.h"

#include <bit>
#include <string>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/modulus.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter {
namespace {

using Rows = std::vector<std::vector<Polynomial>>;
using std::to_string;

void RequireShape(const Rows& rows) {
  const size_t rank = rows.size();
  if (rank == 0) throw InvalidArgument("a basis needs at least one row");
  const size_t columns = rows[0].size();
  for (size_t i = 0; i < rank; ++i) {
    if (rows[i].size() != columns) {
      throw InvalidArgument("the rows of a basis need one length, but row 1 has " + to_string(columns) +
                            " entries and row " + to_string(i + 1) + " has " + to_string(rows[i].size()));
    }
  }
  if (columns == 0) throw InvalidArgument("the rows of a basis need at least one entry");
  Basis::RequireSize(rank, columns, rows[0][0].size());
  if (rank > columns) {
    throw DependentRows("the basis has more rows than columns, " + to_string(rank) + " against " +
                        to_string(columns) + "; its rows must be linearly independent");
  }
}

void RequireEntry(const Polynomial& entry, size_t degree) {
  if (entry.size() != degree) {
    throw InvalidArgument("each entry of a basis needs the same number of coefficients, got " +
                          to_string(degree) + " and " + to_string(entry.size()));
  }
  for (const Integer& coefficient : entry) {
    if (internal::BitLength(coefficient) > Basis::kMaxCoefficientBits) {
      throw OutOfRange("a coefficient of a basis may have at most " + to_string(Basis::kMaxCoefficientBits) +
                       " bits");
    }
  }
}

// Whether the rows are independent at a root of x^N+1 modulo a prime ≡ 1 (mod 2N) that `choice` picks.
bool IsRegularModuloAPrime(const Basis& basis, uint64_t choice) {
  const uint64_t order = 2 * basis.degree();
  uint64_t prime = ((choice >> 3) | (uint64_t{1} << 61)) / order * order + 1;
  while (n_is_prime(prime) == 0) prime += order;
  const auto power = [&](uint64_t base, uint64_t exponent) {
    return n_powmod2(base, static_cast<long>(exponent), prime);
  };
  uint64_t root = 1;
  for (uint64_t base = 2; power(root, order / 2) != prime - 1; ++base)
    root = power(base, (prime - 1) / order);
  const auto modulus = internal::Modulus::OfWord(prime);
  const internal::Modulus::Factor x = modulus.Prepare(static_cast<int64_t>(root));

  const auto rank = static_cast<long>(basis.rank());
  const auto columns = static_cast<long>(basis.columns());
  nmod_mat_t values;
  nmod_mat_init(values, rank, columns, prime);
  for (long i = 0; i < rank; ++i) {
    for (long j = 0; j < columns; ++j) {
      const auto [words, width] = basis.transposed()->words(j, i);
      int64_t value = 0;
      for (size_t m = basis.degree(); m-- > 0;)
        value = modulus.Add(modulus.Times(value, x), modulus.Reduce(std::span(words + m * width, width)));
      nmod_mat_entry(values, i, j) = value;
    }
  }
  std::vector<long> permutation(rank);
  const bool regular = nmod_mat_lu(permutation.data(), values, 0) == rank;  // in place, unlike nmod_mat_rank
  internal::Wipe(values->entries, rank * columns * sizeof(*values->entries));
  nmod_mat_clear(values);
  return regular;
}

}  // namespace

struct Basis::Entries : internal::Lazy<internal::WipedNumbers<Polynomial>> {};

Basis::Basis(Rows rows) : entries_(std::make_shared<Entries>()) {
  const internal::WipedNumbers<std::vector<Polynomial>> given(std::move(rows));
  RequireShape(given);
  internal::SecretArray<char> text(kMaxCoefficientBits / 3);
  internal::Hasher hasher;
  hasher.Word(given[0][0].size()).Word(given.size());
  for (const auto& row : given) {
    for (const Polynomial& entry : row) {
      RequireEntry(entry, given[0][0].size());
      for (const Integer& coefficient : entry)
        hasher.Text(mpz_get_str(text.data(), 10, coefficient.get_mpz_t()));
    }
  }
  digest_ = hasher.Finish();
  transposed_ = std::make_shared<const internal::Matrix>(internal::Matrix::OfColumns(given));

  // One nonzero residue of a minor proves the rows independent. Independent rows have a minor whose norm is
  // nonzero and below 2^(2^33), so of the 2^37 or more primes to pick from, they fail at fewer than one in
  // 2^9. The digest picks ten.
  internal::CleanUpFlintAtThreadExit();
  for (uint64_t attempt = 0; attempt < 10; ++attempt) {
    const Digest choice = internal::Hasher().Bytes(digest_).Word(attempt).Finish();
    if (IsRegularModuloAPrime(*this, std::bit_cast<std::array<uint64_t, 4>>(choice)[0])) return;
  }
  if (columns() == 1) throw InvalidArgument("g is zero; the ideal needs a nonzero generator");
  throw DependentRows("the basis is singular; its rows must be linearly independent");
}

void Basis::RequireSize(size_t rank, size_t columns, size_t degree) {
  RequireDegree(degree);
  if (rank > kMaxRank || columns > kMaxCoefficients || rank * columns * degree > kMaxCoefficients ||
      rank * rank * columns * degree > kMaxWork) {
    throw OutOfRange("a basis of k = " + to_string(rank) + " rows and m = " + to_string(columns) +
                     " columns at N = " + to_string(degree) +
                     " is too large: the limits are k <= 2048, k m N <= 2^22 and k^2 m N <= 2^33");
  }
}

Basis Basis::Ideal(Polynomial g) {
  Rows rows(1);
  rows[0].push_back(std::move(g));
  return Basis(std::move(rows));
}

std::vector<Integer> Basis::Combine(std::span<const Integer> z) const {
  if (z.size() != coordinate_count()) {
    throw InvalidArgument("expected " + to_string(coordinate_count()) + " coordinates, got " +
                          to_string(z.size()));
  }
  return transposed_->Times(z);
}

const Polynomial& Basis::at(size_t row, size_t column) const {
  return entries_->Get([&] {
    std::vector<Polynomial> entries(rank() * columns());
    for (size_t e = 0; e < entries.size(); ++e) entries[e] = transposed_->Entry(e % columns(), e / columns());
    return internal::WipedNumbers<Polynomial>(std::move(entries));
  })[row * columns() + column];
}

Basis internal::IdentityBasis(size_t size, size_t degree) {
  Rows rows(size, std::vector(size, Polynomial(degree)));
  for (size_t i = 0; i < size; ++i) rows[i][i][0] = 1;
  return Basis(std::move(rows));
}

}  // namespace offcenter
