#include "offcenter/peikert/ntru/ntru_key.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/peikert/ntru/multiplier.h"
#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/sampler/core/error.h"

#include "offcenter/sampler/core/wipe.h"

namespace offcenter {
namespace {

void RequireRing(size_t degree, int64_t q) {
  if (degree > kMaxNtruDegree) {
    throw OutOfRange("an NTRU key's degree N is at most " + std::to_string(kMaxNtruDegree) + ", got " +
                     std::to_string(degree));
  }
  RequireDegree(degree);
  if (q < 2 || q > int64_t{1} << kMaxNtruModulusBits) {
    throw OutOfRange("q must be from 2 to 2^" + std::to_string(kMaxNtruModulusBits) + ", got " +
                     std::to_string(q));
  }
}

void RequireLength(const std::string& name, size_t length, size_t needed) {
  if (length != needed) {
    throw InvalidArgument(name + " must have " + std::to_string(needed) + " coefficients, got " +
                          std::to_string(length));
  }
}

void RequirePolynomial(const std::string& name, const Polynomial& polynomial, size_t degree) {
  RequireLength(name, polynomial.size(), degree);
  for (const Integer& coefficient : polynomial) {
    if (mpz_sizeinbase(coefficient.get_mpz_t(), 2) > kMaxNtruCoefficientBits) {
      throw OutOfRange(name + " has a coefficient of more than " + std::to_string(kMaxNtruCoefficientBits) +
                       " bits");
    }
  }
}

Polynomial Negated(Polynomial polynomial) {
  for (Integer& coefficient : polynomial) coefficient = -coefficient;
  return polynomial;
}

// Words with the same residues: the integers themselves where they are small.
std::vector<int64_t> Congruent(std::span<const Integer> values, int64_t q) {
  std::vector<int64_t> words(values.size());
  for (size_t i = 0; i < words.size(); ++i) {
    const mpz_srcptr value = values[i].get_mpz_t();
    const bool is_small = mpz_size(value) <= 1 && mpz_getlimbn(value, 0) <= INT64_MAX;
    words[i] = is_small ? mpz_sgn(value) * static_cast<int64_t>(mpz_getlimbn(value, 0))
                        : static_cast<int64_t>(mpz_fdiv_ui(value, q));
  }
  return words;
}

int64_t Residue(int64_t value, int64_t q) {
  if (value < -q || value >= q) value %= q;
  return value + (value >> 63 & q);
}

Integer SquaredNorm(std::span<const Integer> values) {
  Integer sum;
  for (const Integer& value : values) mpz_addmul(sum.get_mpz_t(), value.get_mpz_t(), value.get_mpz_t());
  return sum;
}

// A preimage has at most 2^17 coefficients, so squares of up to 2^46 add up in a word.
Integer SquaredNorm(std::span<const int64_t> values) {
  uint64_t sum = 0;
  uint64_t biased = 0;
  for (const uint64_t value : values) {
    sum += value * value;
    biased |= value + (1 << 23);
  }
  return biased < 1 << 24 ? Integer(sum) : SquaredNorm(Polynomial(values.begin(), values.end()));
}

template <typename T>
bool IsShort(std::span<const T> target, std::span<const T> preimage, const Rational& max_norm,
             size_t degree) {
  RequireLength("a target", target.size(), degree);
  if (max_norm.mpq() < 0) throw InvalidArgument("a bound on the norm cannot be negative");
  return preimage.size() == 2 * degree &&
         SquaredNorm(preimage) * max_norm.denominator() * max_norm.denominator() <=
             max_norm.numerator() * max_norm.numerator();
}

}  // namespace

NtruPublicKey::NtruPublicKey(int64_t q, Polynomial h) : q_(q) {
  RequireRing(h.size(), q);
  h_ = internal::ReduceMod(std::move(h), q);
  multiplier_ = internal::Multiplier::For(q, h_);
}

const internal::Multiplier& NtruPublicKey::multiplier() const {
  if (!multiplier_) throw InvalidArgument("this public key was moved from");
  return *multiplier_;
}

Polynomial NtruPublicKey::Image(std::span<const Integer> preimage) const {
  RequireLength("a preimage", preimage.size(), 2 * degree());
  const std::vector<int64_t> s = Congruent(preimage, q_);
  Polynomial image(degree());
  multiplier().Multiply(std::span(s).last(degree()), [&](std::span<const int64_t> product) {
    for (size_t i = 0; i < image.size(); ++i) image[i] = Residue(product[i] - q_ + Residue(s[i], q_), q_);
  });
  return image;
}

bool NtruPublicKey::Maps(std::span<const int64_t> preimage, std::span<const int64_t> target) const {
  int64_t differences = 0;
  multiplier().Multiply(preimage.last(degree()), [&, q = q_](std::span<const int64_t> product) {
    for (size_t i = 0; i < product.size(); ++i) {
      differences |= Residue(Residue(target[i], q) - Residue(preimage[i], q), q) ^ product[i];
    }
  });
  return differences == 0;
}

bool NtruPublicKey::Verify(std::span<const Integer> target, std::span<const Integer> preimage,
                           const Rational& max_norm) const {
  return IsShort(target, preimage, max_norm, degree()) &&
         Maps(Congruent(preimage, q_), Congruent(target, q_));
}

bool NtruPublicKey::Verify(std::span<const int64_t> target, std::span<const int64_t> preimage,
                           const Rational& max_norm) const {
  return IsShort(target, preimage, max_norm, degree()) && Maps(preimage, target);
}

internal::SecretPolynomial::~SecretPolynomial() {
  for (Integer& coefficient : value) Wipe(coefficient);
}

NtruKey::NtruKey(int64_t q, Polynomial f, Polynomial g, Polynomial big_f, Polynomial big_g)
    : q_(q), f_(std::move(f)), g_(std::move(g)), big_f_(std::move(big_f)), big_g_(std::move(big_g)) {
  RequireRing(degree(), q);
  RequirePolynomial("f", f_.value, degree());
  RequirePolynomial("g", g_.value, degree());
  RequirePolynomial("F", big_f_.value, degree());
  RequirePolynomial("G", big_g_.value, degree());
  const internal::SecretPolynomial left(Multiply(f_.value, big_g_.value));
  internal::SecretPolynomial right(Multiply(g_.value, big_f_.value));
  right.value[0] += q;
  if (left == right) return;
  right.value[0] -= 2 * Integer(q);
  throw InvalidArgument(left == right ? "the key has fG - gF = -q; negate F and G"
                                      : "the key does not satisfy fG - gF = q in Z[x]/(x^N+1)");
}

// A braced list would leave copies behind.
Basis NtruKey::ToBasis() const {
  std::vector<std::vector<Polynomial>> rows(2, std::vector<Polynomial>(2));
  rows[0][0] = g();
  rows[0][1] = Negated(f());
  rows[1][0] = big_g();
  rows[1][1] = Negated(big_f());
  return Basis(std::move(rows));
}

NtruPublicKey NtruKey::PublicKey() const {
  std::optional<Polynomial> found = internal::InverseMod(f(), q_);
  if (!found) throw InvalidArgument("the key's f has no inverse mod q, so there is no public key h = g/f");
  const internal::SecretPolynomial inverse(*std::move(found));
  return {q_, Multiply(g(), inverse.value)};
}

}  // namespace offcenter
