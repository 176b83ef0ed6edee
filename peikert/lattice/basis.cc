#include "offcenter/peikert/lattice/basis.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "offcenter/peikert/lattice/regularity.h"
#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/core/decimal.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

using Rows = std::vector<std::vector<Polynomial>>;
using std::to_string;

void RequireBasisShape(const BasisShape& shape, size_t words) {
  if (shape.rank == 0) throw InvalidArgument("a basis needs at least one row");
  if (shape.columns == 0) throw InvalidArgument("the rows of a basis need at least one entry");
  Basis::RequireSize(shape.rank, shape.columns, shape.degree, words);
  if (shape.rank > shape.columns) {
    throw DependentRows("the basis has more rows than columns, " + to_string(shape.rank) + " against " +
                        to_string(shape.columns) + "; its rows must be linearly independent");
  }
}

void RequireCoefficientBits(const Integer& value, const char* what) {
  if (internal::BitLength(value) <= Basis::kMaxCoefficientBits) return;
  throw OutOfRange(std::string(what) + " may have at most " + to_string(Basis::kMaxCoefficientBits) +
                   " bits");
}

void RequireRows(const Rows& rows) {
  const size_t columns = rows.empty() ? 0 : rows[0].size();
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() != columns) {
      throw InvalidArgument("the rows of a basis need one length, but row 1 has " + to_string(columns) +
                            " entries and row " + to_string(i + 1) + " has " + to_string(rows[i].size()));
    }
  }
  const BasisShape shape = {rows.size(), columns, columns == 0 ? 0 : rows[0][0].size()};
  RequireBasisShape(shape, 1);
  size_t words = 1;
  for (const auto& row : rows) {
    for (const Polynomial& entry : row) {
      if (entry.size() != shape.degree) {
        throw InvalidArgument("each entry of a basis needs the same number of coefficients, got " +
                              to_string(shape.degree) + " and " + to_string(entry.size()));
      }
      for (const Integer& coefficient : entry) {
        RequireCoefficientBits(coefficient, "a coefficient of a basis");
        words = std::max(words, internal::WordsFor(coefficient));
      }
    }
  }
  RequireBasisShape(shape, words);
}

// Narrows the values too.
void RequireValues(const BasisShape& shape, IntegerVector& values, const char* what) {
  RequireBasisShape(shape, 1);
  if (const size_t count = shape.rank * shape.columns * shape.degree; values.size() != count)
    throw InvalidArgument("expected " + to_string(count) + " coefficients, got " + to_string(values.size()));
  values.Narrow();
  for (size_t i = 0; 64 * values.words() > Basis::kMaxCoefficientBits && i < values.size(); ++i)
    RequireCoefficientBits(values[i], what);
  RequireBasisShape(shape, values.words());
}

// Multiplies each by a ratio that leaves it whole.
void Rescale(IntegerVector& values, const Integer& above, const Integer& below) {
  if (above == below) return;
  IntegerVector scaled;
  const size_t words = values.words() + (above > below ? internal::WordsFor(above / below + 1) : 0);
  const std::span<uint64_t> out = scaled.Reset(values.size(), words);
  Integer value;
  for (size_t i = 0; i < values.size(); ++i) {
    internal::LoadWords(values.data().subspan(i * values.words(), values.words()), value);
    value *= above;
    mpz_divexact(value.get_mpz_t(), value.get_mpz_t(), below.get_mpz_t());
    internal::StoreWords(value, out.subspan(i * words, words));
  }
  internal::Wipe(value);
  values = std::move(scaled);
}

void ToLowestTerms(IntegerVector& numerators, Integer& denominator) {
  if (denominator <= 0) throw InvalidArgument("the denominator must be positive");
  Integer common = denominator;
  for (size_t i = 0; common != 1 && i < numerators.size(); ++i) common = gcd(common, numerators[i]);
  Rescale(numerators, 1, common);
  denominator /= common;
  RequireCoefficientBits(denominator, "the common denominator");
}

// Its square is a multiple of the denominator. The least such number would take a factorisation.
Integer GramScale(const Integer& denominator) {
  Integer scale = mpz_perfect_square_p(denominator.get_mpz_t()) != 0 ? sqrt(denominator) : denominator;
  for (const int prime : {2, 5}) {
    while (scale % prime == 0 && (scale / prime) * (scale / prime) % denominator == 0) scale /= prime;
  }
  return scale;
}

void RequireSymmetric(const internal::Matrix& gram) {
  if (gram == gram.Transposed()) return;
  const size_t width = gram.values().words();
  for (size_t i = 0; i < gram.rows(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (std::equal(gram.words(i, j).data, gram.words(i, j).data + width, gram.words(j, i).data)) continue;
      throw InvalidArgument("the Gram matrix is not symmetric: entries (" + to_string(i + 1) + ", " +
                            to_string(j + 1) + ") and (" + to_string(j + 1) + ", " + to_string(i + 1) +
                            ") differ; if only by rounding, average it with its transpose");
    }
  }
}

// As Hasher::Text of each, gathered, since a call costs more than a short number.
void HashDecimals(const IntegerVector& values, internal::Hasher& hasher) {
  constexpr size_t kPiece = 4096;
  const size_t words = values.words();
  internal::SecretArray<char> text(kPiece + sizeof(uint64_t) + internal::DecimalRoom(words));
  size_t used = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    char* const digits = &text[used + sizeof(uint64_t)];
    const uint64_t length = internal::WriteDecimal(values.data().subspan(i * words, words), digits) - digits;
    std::memcpy(&text[used], &length, sizeof(length));
    used += sizeof(length) + length;
    if (used >= kPiece || i + 1 == values.size())
      hasher.Bytes({reinterpret_cast<const uint8_t*>(text.data()), std::exchange(used, 0)});
  }
}

// Rows have N there, and a Gram matrix has 0.
Digest DigestOfEntries(const internal::Matrix& matrix, size_t degree) {
  internal::Hasher hasher;
  HashDecimals(matrix.values(), hasher.Word(degree).Word(matrix.rows()));
  return hasher.Finish();
}

IntegerVector IdentityValues(size_t size, size_t degree) {
  IntegerVector values;
  const std::span<int64_t> all = values.ResetInt64(size * size * degree);
  std::ranges::fill(all, 0);
  for (size_t i = 0; i < size; ++i) all[(i * size + i) * degree] = 1;
  return values;
}

}  // namespace

struct Basis::Entries : internal::Lazy<internal::WipedNumbers<Polynomial>> {
  internal::Lazy<Digest> digest;
};

Basis::Basis() : entries_(std::make_shared<Entries>()) {}

Basis Basis::OfNtruKey(internal::Matrix transposed, int64_t q) {
  Basis basis;
  basis.transposed_ = std::make_shared<const internal::Matrix>(std::move(transposed));
  basis.ntru_modulus_ = q;
  return basis;
}

const Digest& Basis::digest() const {
  return entries_->digest.Get([&] {
    return gram_ ? DigestOfEntries(*gram_, 0) : DigestOfEntries(transposed_->Transposed(), degree());
  });
}

Basis::Basis(Rows rows) : entries_(std::make_shared<Entries>()) {
  const internal::WipedNumbers<std::vector<Polynomial>> given(std::move(rows));
  RequireRows(given);
  transposed_ = std::make_shared<const internal::Matrix>(internal::Matrix::OfColumns(given));
  Adopt(transposed_->Transposed());
}

Basis::Basis(const BasisShape& shape, IntegerVector coefficients, Integer denominator)
    : entries_(std::make_shared<Entries>()), scale_(std::move(denominator)) {
  ToLowestTerms(coefficients, scale_);
  RequireValues(shape, coefficients,
                scale_ == 1 ? "a coefficient of a basis" : "a numerator over the basis's common denominator");
  const internal::Matrix rows(shape.rank, shape.columns, shape.degree, std::move(coefficients));
  transposed_ = std::make_shared<const internal::Matrix>(rows.Transposed());
  Adopt(rows);
}

void Basis::Adopt(const internal::Matrix& rows) {
  const Digest& digest = entries_->digest.Get([&] { return DigestOfEntries(rows, degree()); });
  if (internal::HasIndependentRows(rows, digest)) return;
  if (columns() == 1) throw InvalidArgument("g is zero; the ideal needs a nonzero generator");
  throw DependentRows("the basis is singular; its rows must be linearly independent");
}

Basis Basis::FromGram(size_t rank, IntegerVector entries, Integer denominator) {
  ToLowestTerms(entries, denominator);
  Integer scale = GramScale(denominator);
  Rescale(entries, scale * scale, denominator);
  RequireValues(
      {rank, rank, 1}, entries,
      scale == 1 ? "an entry of a Gram matrix" : "an entry of a Gram matrix, cleared of fractions,");
  return {internal::Matrix(rank, rank, 1, std::move(entries)), std::move(scale)};
}

Basis::Basis(internal::Matrix gram, Integer scale)
    : gram_(std::make_shared<const internal::Matrix>(std::move(gram))),
      entries_(std::make_shared<Entries>()),
      scale_(std::move(scale)) {
  const size_t rank = gram_->rows();
  RequireSymmetric(*gram_);
  const std::optional<double> longest_dual = internal::LongestDual(*gram_, digest());
  if (!longest_dual) {
    throw InvalidArgument(
        "the Gram matrix is not positive definite, so it belongs to no linearly independent vectors");
  }
  spread_ = *longest_dual;
  transposed_ = std::make_shared<const internal::Matrix>(rank, rank, 1, IdentityValues(rank, 1));
}

void Basis::RequireSize(size_t rank, size_t columns, size_t degree, size_t words) {
  RequireDegree(degree);
  const auto refuse = [&](const std::string& reason) {
    throw OutOfRange("a basis of k = " + to_string(rank) + " rows and m = " + to_string(columns) +
                     " columns at N = " + to_string(degree) + " is too large: " + reason);
  };
  if (rank > kMaxRank || columns > kMaxDimension / degree || rank * columns * degree > kMaxCoefficients ||
      rank * rank * columns * degree > kMaxWork) {
    refuse("the limits are k <= 4096, m N <= 2^22, k m N <= 2^25 and k^2 m N <= 2^37");
  }
  if (rank * columns * degree > kMaxWords / words)
    refuse("with " + to_string(8 * words) + " bytes for each coefficient, it would pass 4 GiB");
}

Basis Basis::Ideal(Polynomial g) {
  Rows rows(1);
  rows[0].push_back(std::move(g));
  return Basis(std::move(rows));
}

IntegerVector Basis::Coefficients() const { return transposed_->Transposed().values(); }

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
  Basis::RequireSize(size, size, degree);
  return {{size, size, degree}, IdentityValues(size, degree)};
}

}  // namespace offcenter
