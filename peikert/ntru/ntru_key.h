// NTRU keys over Z[x]/(x^N+1). Both classes are immutable. Only what docs/reference/timing.md lists runs in
// constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/trapdoor/parameters.h"
#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter {

inline constexpr size_t kMaxNtruDegree = 65536;
inline constexpr int kMaxNtruModulusBits = 62;       // 2 ≤ q ≤ 2^62, prime or not
inline constexpr int kMaxNtruCoefficientBits = 256;  // in f, g, F and G

// The map (s₁, s₂) → s₁ + s₂·h mod q. A preimage is 2N integers: s₁, then s₂, each constant term first.
class NtruPublicKey {
 public:
  NtruPublicKey(int64_t q, Polynomial h, const PreimageParameters& parameters = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  NtruPublicKey(const NtruPublicKey&) = default;
  NtruPublicKey& operator=(const NtruPublicKey&) = default;

  const ModularRing& ring() const;
  size_t degree() const { return ring().degree(); }
  int64_t q() const { return ring().q(); }
  // With coefficients in [0, q).
  const Polynomial& h() const;
  const PreimageParameters& parameters() const;

  // The calls that take a variant throw InvalidArgument for a tag or an extension.
  size_t target_size() const { return degree(); }
  size_t preimage_size(const GadgetVariant& variant = {}) const;

  // The hash of this key, its parameters and the message, which Extract answers.
  std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant = {}) const;

  // s₁ + s₂·h, with coefficients in [0, q).
  Polynomial Image(std::span<const Integer> preimage) const;
  std::vector<int64_t> Image(const IntegerVector& preimage, const GadgetVariant& variant = {}) const;

  // Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, both decided exactly.
  // Without the bound, (target, 0) would pass. A preimage of the wrong length fails; a target of the wrong
  // length, or a negative bound, throws InvalidArgument.
  [[nodiscard]] bool Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                            const Rational& max_norm, const GadgetVariant& variant = {}) const;
  [[nodiscard]] bool Verify(std::span<const Integer> target, std::span<const Integer> preimage,
                            const Rational& max_norm) const;
  [[nodiscard]] bool Verify(std::span<const int64_t> target, std::span<const int64_t> preimage,
                            const Rational& max_norm) const;

  friend bool operator==(const NtruPublicKey& a, const NtruPublicKey& b) {
    return a.q() == b.q() && a.h() == b.h() && a.parameters() == b.parameters();
  }

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

// The secret key: four polynomials with f·G - g·F = q. It wipes them when it ends. The temporaries of GMP and
// FLINT, in key generation above all, are not wiped.
class NtruKey {
 public:
  // Throws InvalidArgument unless the equation holds, and OutOfRange past the limits above.
  NtruKey(int64_t q, Polynomial f, Polynomial g, Polynomial big_f, Polynomial big_g);
  // Copies share their data. A move is a copy, so that none is ever empty.
  NtruKey(const NtruKey&) = default;
  NtruKey& operator=(const NtruKey&) = default;

  size_t degree() const;
  int64_t q() const;
  const Polynomial& f() const;
  const Polynomial& g() const;
  const Polynomial& big_f() const;
  const Polynomial& big_g() const;

  // Those under which it answers messages. With others it is another key, whose targets are unrelated.
  const PreimageParameters& parameters() const;
  NtruKey WithParameters(const PreimageParameters& parameters) const;

  // The rows (g, -f) and (G, -F), which span the pairs with s₁ + s₂·h = 0 mod q.
  Basis ToBasis() const;

  // h = g/f mod q. Throws InvalidArgument if f has no inverse mod q.
  const NtruPublicKey& public_key() const;
  NtruPublicKey PublicKey() const { return public_key(); }
  // Throws likewise, and builds the public key only if that is the way to tell.
  void RequirePublicKey() const;

  friend bool operator==(const NtruKey& a, const NtruKey& b);

  // For the reader of Falcon's keys, which has checked these rows, and that f has an inverse.
  static NtruKey OfFalcon(const Basis& rows);

 private:
  struct Data;
  struct Polynomials;
  explicit NtruKey(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Polynomials& polynomials() const;

  std::shared_ptr<const Data> data_;
};

}  // namespace offcenter
