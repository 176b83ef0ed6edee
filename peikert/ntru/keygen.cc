#include "offcenter/peikert/ntru/keygen.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/ring/fourier/ball_transform.h"
#include "offcenter/ring/inverse.h"
#include "offcenter/sampler/core/secret_array.h"

namespace offcenter {
namespace {

using internal::Ball;
using internal::BallTransform;
using internal::Slots;
using Pair = std::array<Polynomial, 2>;  // f and g

// An attempt succeeds about one time in two, and less often only if q has many small factors.
constexpr int kMaxAttempts = 1000;
constexpr long kFirstPrecision = 96;

// The words that place one slot of (f, g).
struct SlotWords {
  uint64_t radius;
  uint64_t share;  // of the squared radius that goes to f
  std::array<uint64_t, 2> angles;
};

// (2·word + 1)/2^65, exactly.
Ball Uniform(uint64_t word) {
  Ball uniform(2 * Integer(static_cast<unsigned long>(word)) + 1);
  arb_mul_2exp_si(uniform, uniform, -65);
  return uniform;
}

// length·exp(2πi·Uniform(word)).
void SetPolar(acb_ptr slot, const Ball& length, uint64_t word, long precision) {
  Ball half_turns = Uniform(word);
  arb_mul_2exp_si(half_turns, half_turns, 1);
  arb_sin_cos_pi(acb_imagref(slot), acb_realref(slot), half_turns, precision);
  acb_mul_arb(slot, slot, length, precision);
}

// In each slot the orthogonalised rows have the squared norms n = |f|² + |g|² and q²/n, so n should be near
// q. Slots are drawn within 5% of the radius √m. Rounding the coefficients then moves each along its radius
// with deviation √(N/24), and the bounds leave √N/2, or 2.4 deviations, for that. m is q, or N if that is
// larger, since smaller coefficients would all round to zero.
class Annulus {
 public:
  Annulus(size_t degree, int64_t q) : degree_(degree), m_(std::max(q, static_cast<int64_t>(degree))) {
    const Integer n(degree);
    // ⌊(0.95·√m - 0.5·√N)²⌋, with the cross term 380·√(mN) rounded up.
    const Integer cross = sqrt(380 * 380 * m_ * n - 1) + 1;
    const Integer low = (361 * m_ + 100 * n - cross) / 400;
    const Integer high = m_ * m_ / (low + 1);
    // An n is an algebraic integer, so it never ties with these halves.
    low_ = Ball(Rational(2 * low + 1, 2), kFirstPrecision);
    high_ = Ball(Rational(2 * high + 1, 2), kFirstPrecision);
  }

  Pair Draw(Rng& rng) const {
    internal::SecretArray<SlotWords> words(internal::SlotCount(degree_));
    for (SlotWords& slot : words) slot = {rng(), rng(), {rng(), rng()}};
    return internal::Refine(kFirstPrecision, "rounding f and g",
                            [&](long precision) { return Round(words, precision); });
  }

  bool Holds(const Pair& pair) const {
    return internal::Refine(kFirstPrecision, "checking f and g", [&](long precision) -> std::optional<bool> {
      const BallTransform transform(degree_, precision);
      std::vector<Ball> norms(internal::SlotCount(degree_));
      for (const Polynomial& polynomial : pair) {
        const Slots slots = transform.Forward(polynomial);
        for (size_t j = 0; j < slots.size(); ++j) {
          arb_addmul(norms[j], acb_realref(slots[j]), acb_realref(slots[j]), precision);
          arb_addmul(norms[j], acb_imagref(slots[j]), acb_imagref(slots[j]), precision);
        }
      }
      for (const Ball& norm : norms) {
        if (arb_lt(norm, low_) != 0 || arb_gt(norm, high_) != 0) return false;
        if (arb_gt(norm, low_) == 0 || arb_lt(norm, high_) == 0) return std::nullopt;
      }
      return true;
    });
  }

 private:
  // √m·(19 + 2·Uniform(word))/20.
  Ball Radius(uint64_t word, long precision) const {
    Ball radius(19);
    arb_addmul_ui(radius, Uniform(word), 2, precision);
    arb_div_ui(radius, radius, 20, precision);
    Ball root(m_);
    arb_sqrt(root, root, precision);
    arb_mul(radius, radius, root, precision);
    return radius;
  }

  // The real coefficients of f (which = 0) or g (which = 1).
  std::vector<Ball> Unrounded(const internal::SecretArray<SlotWords>& words, int which,
                              long precision) const {
    Slots slots(words.size());
    if (degree_ == 1) {  // the slot is real, so f and g share one complex number
      SetPolar(slots[0], Radius(words[0].radius, precision), words[0].angles[0], precision);
      return {Ball(which == 0 ? acb_realref(slots[0]) : acb_imagref(slots[0]))};
    }
    for (size_t j = 0; j < words.size(); ++j) {
      Ball length = Uniform(which == 0 ? words[j].share : ~words[j].share);  // Uniform(~w) = 1 - Uniform(w)
      arb_sqrt(length, length, precision);
      arb_mul(length, length, Radius(words[j].radius, precision), precision);
      SetPolar(slots[j], length, words[j].angles[which], precision);
    }
    return BallTransform(degree_, precision).Inverse(slots);
  }

  std::optional<Pair> Round(const internal::SecretArray<SlotWords>& words, long precision) const {
    const Ball half(Rational(0.5), precision);
    Pair pair;
    for (int which = 0; which < 2; ++which) {
      for (Ball& coefficient : Unrounded(words, which, precision)) {
        arb_add(coefficient, coefficient, half, precision);
        std::optional<Integer> rounded = coefficient.Floor();
        if (!rounded) return std::nullopt;
        pair[which].push_back(*std::move(rounded));
      }
    }
    return pair;
  }

  size_t degree_;
  Integer m_;
  Ball low_;
  Ball high_;
};

}  // namespace

NtruKey GenerateNtruKey(size_t degree, int64_t q, Rng& rng) {
  if (degree > kMaxKeygenDegree) {
    throw OutOfRange("key generation takes N up to " + std::to_string(kMaxKeygenDegree) + ", got " +
                     std::to_string(degree));
  }
  RequireDegree(degree);
  if (q < 2 || q > int64_t{1} << kMaxKeygenModulusBits) {
    throw OutOfRange("key generation takes q from 2 to 2^" + std::to_string(kMaxKeygenModulusBits) +
                     ", got " + std::to_string(q));
  }

  // With N and q in the stream's key, one seed's keys for other parameters are unrelated.
  const auto context = std::bit_cast<std::array<uint8_t, 16>>(std::array{degree, static_cast<size_t>(q)});
  const uint64_t index = rng.TakeVectors(1);
  Rng stream(rng.key().Derive("ntru keygen", context, index));

  const Annulus annulus(degree, q);
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    Pair pair = annulus.Draw(stream);
    auto& [f, g] = pair;
    if (!annulus.Holds(pair) || !internal::QuotientMod(g, f, q)) continue;
    if (std::optional<internal::NtruSolution> solution = internal::SolveNtru(f, g, q)) {
      return {q, std::move(f), std::move(g), std::move(solution->big_f), std::move(solution->big_g)};
    }
  }
  throw OutOfRange("no NTRU key for N = " + std::to_string(degree) + " and q = " + std::to_string(q) +
                   " in " + std::to_string(kMaxAttempts) +
                   " attempts; take a q with fewer small prime factors");
}

}  // namespace offcenter
