// Where a lattice sampler draws: lattice points around a center, or points of a coset around the origin.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "offcenter/peikert/lattice/center_fractions.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/secret_array.h"

namespace offcenter {

namespace internal {
class CosetBatch;
}

// mN exact coordinates. Equal numbers make equal centers, whichever type they come in. It wipes them when it
// ends.
class Center {
 public:
  // Coordinates are below 2^kMaxBits in size.
  static constexpr size_t kMaxBits = 4096;

  // The origin, in any dimension.
  Center();

  // Points of L around c.
  static Center Around(std::span<const Rational> c);
  static Center Around(std::span<const double> c);
  static Center Around(std::span<const int64_t> c);
  // Templates, so that a braced list still picks one of the others.
  static Center Around(std::same_as<CenterFractions> auto c) { return FromFractions(std::move(c)); }
  static Center Around(const std::same_as<IntegerVector> auto& c) { return FromWords(c, false); }

  // Points of c + L around the origin: c plus a point of L around -c.
  static Center Coset(std::span<const Integer> c);
  static Center Coset(std::span<const int64_t> c);
  static Center Coset(const std::same_as<IntegerVector> auto& c) { return FromWords(c, true); }
  // `head` and then zeros, which saves work.
  static Center Coset(std::span<const int64_t> head, size_t dimension);

  // For a constant-time sampler, and no other. They give the vectors of Around and Coset, but these two, and
  // the sampler after them, take a time that does not depend on the values.
  static Center SecretAround(std::span<const int64_t> c) { return Secret(c, c.size(), false); }
  static Center SecretCoset(std::span<const int64_t> c) { return Secret(c, c.size(), true); }
  // The zeros are no secret.
  static Center SecretCoset(std::span<const int64_t> head, size_t dimension) {
    return Secret(head, dimension, true);
  }

  // Throws InvalidArgument unless this is the default origin or has `dimension` coordinates.
  void RequireDimension(size_t dimension) const;
  bool is_coset() const { return is_coset_; }
  bool is_secret() const { return is_secret_; }

  // The rest describes the point that lattice points are drawn around, which is -c for a coset. A secret
  // center has no doubles and no digest.

  Rational operator[](size_t index) const;
  // All coordinates of a secret center.
  std::span<const int64_t> secret_words() const { return fixed_.int64s(); }
  // All coordinates from this one on are zero.
  size_t zero_from() const { return zero_from_; }
  // The nearest doubles, and the doubles nearest to what they leave; low() is empty if they leave nothing.
  std::span<const double> high() const { return high_; }
  std::span<const double> low() const { return low_; }
  const Digest& digest() const { return digest_; }

  // For a sampler that keys its draws by itself: becomes the point of these integers, with no digest of its
  // own. Refilling it allocates nothing if they are at most 2^53 in size.
  void AssignUnkeyed(std::span<const int64_t> values);
  void AssignUnkeyed(const IntegerVector& values);

  // Each coordinate times 2^fraction_bits, rounded down.
  struct FixedPoint {
    const IntegerVector* values;
    long fraction_bits;
    bool is_exact;
  };
  // Exact, with no fraction, if all are integers, and otherwise with at least these bits. It may use
  // `scratch`.
  FixedPoint ToFixedPoint(long least_fraction_bits, IntegerVector& scratch) const;

 private:
  friend class internal::CosetBatch;

  // What is kept of fractions; a sampler needs more only for a badly conditioned basis.
  static constexpr long kFractionBits = 192;

  struct KeptFixedPoint;

  static Center Secret(std::span<const int64_t> head, size_t dimension, bool is_coset);
  static Center FromWords(const IntegerVector& values, bool is_coset);
  static Center FromFractions(CenterFractions values);
  static Center FromIntegers(std::span<const Integer> values, bool is_coset);
  Center(internal::SecretArray<double> values, bool is_coset);
  Center(std::span<const int64_t> values, bool is_coset, size_t room = 0);

  // Without trailing zeros.
  template <typename Values>
  static size_t LengthInUse(const Values& values) {
    size_t length = values.size();
    while (length > 0 && values[length - 1] == typename Values::value_type()) --length;
    return length;
  }
  // Both set zero_from_ too. The second is for coordinates that are all these small integers.
  void FindDigest();
  void FindDigest(std::span<const int16_t> shorts);
  // For up to BatchHasher::kMaxCount centers that each have `length` of `shorts`, less their trailing zeros.
  static void FindDigests(std::span<Center* const> centers, const int16_t* shorts, size_t length);

  bool any_dimension_ = false;
  bool is_coset_ = false;
  bool is_secret_ = false;
  size_t zero_from_ = 0;
  internal::SecretArray<double> high_;
  internal::SecretArray<double> low_;
  // Both are empty if high_ is there and exact. Otherwise the first holds integers, or the second is there.
  IntegerVector fixed_;
  std::shared_ptr<const CenterFractions> fractions_;
  std::shared_ptr<const KeptFixedPoint> kept_;  // of the fractions, made on first use
  Digest digest_{};
};

}  // namespace offcenter
