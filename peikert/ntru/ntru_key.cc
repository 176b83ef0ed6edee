#include "offcenter/peikert/ntru/ntru_key.h"

#include <optional>
#include <string>
#include <utility>

#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/sampler/core/error.h"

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

Polynomial Residues(std::span<const Integer> coefficients, int64_t q) {
  return internal::ReduceMod(Polynomial(coefficients.begin(), coefficients.end()), q);
}

}  // namespace

NtruPublicKey::NtruPublicKey(int64_t q, Polynomial h) : q_(q) {
  RequireRing(h.size(), q);
  h_ = internal::ReduceMod(std::move(h), q);
}

Polynomial NtruPublicKey::Image(std::span<const Integer> preimage) const {
  RequireLength("a preimage", preimage.size(), 2 * degree());
  Polynomial image = Multiply(Residues(preimage.last(degree()), q_), h_);
  for (size_t i = 0; i < degree(); ++i) image[i] += preimage[i];
  return internal::ReduceMod(std::move(image), q_);
}

bool NtruPublicKey::Verify(std::span<const Integer> target, std::span<const Integer> preimage,
                           const Rational& max_norm) const {
  RequireLength("a target", target.size(), degree());
  if (max_norm.mpq() < 0) throw InvalidArgument("a bound on the norm cannot be negative");
  if (preimage.size() != 2 * degree()) return false;
  Integer squared_norm;
  for (const Integer& coefficient : preimage) squared_norm += coefficient * coefficient;
  return squared_norm <= max_norm.mpq() * max_norm.mpq() && Image(preimage) == Residues(target, q_);
}

bool NtruPublicKey::Verify(std::span<const int64_t> target, std::span<const int64_t> preimage,
                           const Rational& max_norm) const {
  return Verify(Polynomial(target.begin(), target.end()), Polynomial(preimage.begin(), preimage.end()),
                max_norm);
}

NtruKey::NtruKey(int64_t q, Polynomial f, Polynomial g, Polynomial big_f, Polynomial big_g)
    : q_(q), f_(std::move(f)), g_(std::move(g)), big_f_(std::move(big_f)), big_g_(std::move(big_g)) {
  RequireRing(degree(), q);
  RequirePolynomial("f", f_, degree());
  RequirePolynomial("g", g_, degree());
  RequirePolynomial("F", big_f_, degree());
  RequirePolynomial("G", big_g_, degree());
  const Polynomial left = Multiply(f_, big_g_);
  Polynomial right = Multiply(g_, big_f_);
  right[0] += q;
  if (left == right) return;
  right[0] -= 2 * Integer(q);
  throw InvalidArgument(left == right ? "the key has fG - gF = -q; negate F and G"
                                      : "the key does not satisfy fG - gF = q in Z[x]/(x^N+1)");
}

Basis NtruKey::ToBasis() const {
  return Basis(std::vector<std::vector<Polynomial>>{{g_, Negated(f_)}, {big_g_, Negated(big_f_)}});
}

NtruPublicKey NtruKey::PublicKey() const {
  const std::optional<Polynomial> inverse = internal::InverseMod(f_, q_);
  if (!inverse) throw InvalidArgument("the key's f has no inverse mod q, so there is no public key h = g/f");
  return {q_, Multiply(g_, *inverse)};
}

}  // namespace offcenter
