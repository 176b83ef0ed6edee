// NTRU keys over Z[x]/(x^N+1). Both classes are immutable. Nothing here runs in constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "offcenter/peikert/basis.h"
#include "offcenter/peikert/ring/polynomial.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter {

namespace internal {

class Multiplier;

// Wipes its coefficients when it ends or is assigned to.
struct SecretPolynomial {
  explicit SecretPolynomial(Polynomial given) : value(std::move(given)) {}
  SecretPolynomial(const SecretPolynomial&) = default;
  SecretPolynomial(SecretPolynomial&&) noexcept = default;
  SecretPolynomial& operator=(SecretPolynomial other) noexcept {
    value.swap(other.value);
    return *this;
  }
  ~SecretPolynomial();

  friend bool operator==(const SecretPolynomial&, const SecretPolynomial&) = default;

  Polynomial value;
};

}  // namespace internal

inline constexpr size_t kMaxNtruDegree = 65536;
inline constexpr int kMaxNtruModulusBits = 62;       // 2 ≤ q ≤ 2^62, prime or not
inline constexpr int kMaxNtruCoefficientBits = 256;  // in f, g, F and G

// The map (s₁, s₂) → s₁ + s₂·h mod q. A preimage is 2N integers: s₁, then s₂, each constant term first.
class NtruPublicKey {
 public:
  NtruPublicKey(int64_t q, Polynomial h);

  size_t degree() const { return h_.size(); }
  int64_t q() const { return q_; }
  // With coefficients in [0, q).
  const Polynomial& h() const { return h_; }

  // s₁ + s₂·h, with coefficients in [0, q).
  Polynomial Image(std::span<const Integer> preimage) const;

  // Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, both decided exactly.
  // Without the bound, (target, 0) would pass. A preimage of the wrong length fails; a target of the wrong
  // length throws InvalidArgument.
  [[nodiscard]] bool Verify(std::span<const Integer> target, std::span<const Integer> preimage,
                            const Rational& max_norm) const;
  [[nodiscard]] bool Verify(std::span<const int64_t> target, std::span<const int64_t> preimage,
                            const Rational& max_norm) const;

  friend bool operator==(const NtruPublicKey& a, const NtruPublicKey& b) {
    return a.q_ == b.q_ && a.h_ == b.h_;
  }

 private:
  const internal::Multiplier& multiplier() const;
  // The length of each has been checked.
  bool Maps(std::span<const int64_t> preimage, std::span<const int64_t> target) const;

  int64_t q_;
  Polynomial h_;
  std::shared_ptr<const internal::Multiplier> multiplier_;
};

// The secret key: four polynomials with f·G - g·F = q. It wipes them when it ends. The temporaries of GMP and
// FLINT, in key generation above all, are not wiped.
class NtruKey {
 public:
  // Throws InvalidArgument unless the equation holds, and OutOfRange past the limits above.
  NtruKey(int64_t q, Polynomial f, Polynomial g, Polynomial big_f, Polynomial big_g);

  size_t degree() const { return f().size(); }
  int64_t q() const { return q_; }
  const Polynomial& f() const { return f_.value; }
  const Polynomial& g() const { return g_.value; }
  const Polynomial& big_f() const { return big_f_.value; }
  const Polynomial& big_g() const { return big_g_.value; }

  // The rows (g, -f) and (G, -F), which span the pairs with s₁ + s₂·h = 0 mod q.
  Basis ToBasis() const;

  // h = g/f mod q. Throws InvalidArgument if f has no inverse mod q.
  NtruPublicKey PublicKey() const;

  friend bool operator==(const NtruKey&, const NtruKey&) = default;

 private:
  int64_t q_;
  internal::SecretPolynomial f_, g_, big_f_, big_g_;
};

}  // namespace offcenter
