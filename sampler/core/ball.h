// Owners of Arb's balls, and the loop that raises the precision until they decide something. Internal.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/core/wipe.h"
#include "offcenter/third_party/flint.h"

namespace offcenter::internal {

// The cap on a refinement, in bits. A lattice's Gram matrix alone can take 16384.
inline constexpr long kMaxPrecision = 65536;
// The cap where a draw over Z is compared with its law, which takes far longer at each precision.
inline constexpr long kMaxDrawPrecision = 16384;

// Frees FLINT's and MPFR's caches when the calling thread ends. Ball's constructor calls it.
void CleanUpFlintAtThreadExit();

// An interval that holds a real number. It converts to the pointer that Arb's functions take, and wipes
// itself.
class Ball {
 public:
  Ball() {
    CleanUpFlintAtThreadExit();
    arb_init(&ball_);
  }
  explicit Ball(const Integer& value);
  Ball(const Rational& value, long precision);
  explicit Ball(arb_srcptr other) : Ball() { arb_set(&ball_, other); }
  Ball(const Ball& other) : Ball(&other.ball_) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): only a first ball can find the wrong FLINT
  Ball(Ball&& other) noexcept : Ball() { arb_swap(&ball_, &other.ball_); }
  Ball& operator=(Ball other) noexcept {
    arb_swap(&ball_, &other.ball_);
    return *this;
  }
  ~Ball() {
    Wipe(&ball_);
    arb_clear(&ball_);
  }

  operator arb_ptr() { return &ball_; }
  operator arb_srcptr() const { return &ball_; }
  // For Arb's macros, such as arb_midref.
  arb_ptr operator->() { return &ball_; }
  arb_srcptr operator->() const { return &ball_; }

  // The ends, rounded outward by next to nothing. They throw PrecisionExhausted if the ball is not finite.
  Rational Lower() const;
  Rational Upper() const;
  // The ends rounded outward, and the midpoint rounded to nearest.
  double LowerDouble() const;
  double UpperDouble() const;
  double Nearest() const;
  // The floor, if the whole ball has the same one.
  std::optional<Integer> Floor() const;

 private:
  arb_struct ball_;
};

// One of FLINT's integers. It wipes itself.
class Fmpz {
 public:
  Fmpz() { CleanUpFlintAtThreadExit(); }
  explicit Fmpz(const Integer& value) : Fmpz() { fmpz_set_mpz(&value_, value.get_mpz_t()); }
  Fmpz(const Fmpz&) = delete;
  Fmpz& operator=(const Fmpz&) = delete;
  ~Fmpz() { Wipe(&value_); }

  operator fmpz*() { return &value_; }
  operator const fmpz*() const { return &value_; }

 private:
  fmpz value_ = 0;
};

Integer ToInteger(const fmpz* value);

Ball SigmaBall(const Width& width, long precision);

// Calls attempt(precision), doubling the precision until the std::optional that it returns has a value.
template <typename Attempt>
auto Refine(long precision, std::string_view task, Attempt attempt, long cap = kMaxPrecision) {
  for (;; precision = std::min(2 * precision, cap)) {
    if (auto result = attempt(precision)) return *std::move(result);
    if (precision >= cap) {
      throw PrecisionExhausted(std::string(task) + " needs more than " + std::to_string(cap) +
                               " bits of precision");
    }
  }
}

// The number with 53 significant bits nearest to the irrational one that `enclose` computes.
Rational Nearest53Bits(const std::function<void(Ball& result, long precision)>& enclose);

}  // namespace offcenter::internal
