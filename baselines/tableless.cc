#include "offcenter/baselines/tableless.h"

#include <mpfr.h>

#include <array>
#include <cmath>

#include "offcenter/baselines/tabulated.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::baselines {
namespace {

// A uniform real in [0, 1) whose bytes are drawn as comparisons need them.
class Deviate {
 public:
  void Forget() { known_ = 0; }

  bool IsBelow(Deviate& other, Bits& bits) {
    for (size_t i = 0;; ++i) {
      const uint8_t digit = Digit(i, bits);
      if (digit != other.Digit(i, bits)) return digit < other.digits_[i];
    }
  }

  bool IsBelow(uint64_t numerator, uint64_t denominator, Bits& bits) {
    for (size_t i = 0;; ++i) {
      const uint64_t least = Digit(i, bits) * denominator;
      numerator <<= 8;
      if (least >= numerator) return false;
      if (least + denominator <= numerator) return true;
      numerator -= least;
    }
  }

 private:
  // Throws after a tie of 512 bits.
  uint8_t Digit(size_t i, Bits& bits) {
    if (i == known_) digits_.at(known_++) = static_cast<uint8_t>(bits.Take(8));
    return digits_[i];
  }

  std::array<uint8_t, 64> digits_;
  size_t known_ = 0;
};

// Von Neumann's trial, true with probability exp(-x·p): x is the fraction, and `go_on` is true with
// probability p. A run of deviates that falls from x is n or more long with probability (x·p)^n / n!.
template <typename GoOn>
bool RunIsEven(uint64_t numerator, uint64_t denominator, Bits& bits, GoOn go_on) {
  std::array<Deviate, 2> deviates;
  if (!deviates[0].IsBelow(numerator, denominator, bits) || !go_on()) return true;
  for (size_t odd = 1;; odd ^= 1) {
    deviates[odd].Forget();
    if (!deviates[odd].IsBelow(deviates[odd ^ 1], bits) || !go_on()) return odd == 0;
  }
}

template <typename Trial>
bool AllPass(uint64_t count, Trial trial) {
  while (count > 0 && trial()) --count;
  return count == 0;
}

}  // namespace

int64_t CenteredRejection::Sample(Bits& bits) const {
  MPFR_DECL_INIT(rho, 128);
  const auto last = static_cast<int64_t>(kTailCut * sigma_);
  for (;;) {
    const int64_t x = static_cast<int64_t>(bits.Below(2 * last + 1)) - last;
    mpfr_set_si(rho, -x * x, MPFR_RNDN);
    mpfr_div_d(rho, rho, 2 * sigma_, MPFR_RNDN);
    mpfr_div_d(rho, rho, sigma_, MPFR_RNDN);
    mpfr_exp(rho, rho, MPFR_RNDN);
    // Subtracts a uniform word by word, until the sign of the difference is known.
    do {
      mpfr_mul_2ui(rho, rho, 64, MPFR_RNDN);
      mpfr_sub_ui(rho, rho, bits.Word(), MPFR_RNDN);
      if (mpfr_cmp_ui(rho, 1) >= 0) return x;
    } while (mpfr_sgn(rho) > 0);
  }
}

DoubleRejection::DoubleRejection(double sigma)
    : last_(static_cast<int64_t>(std::ceil(9 * sigma))), scale_(-0.5 / (sigma * sigma)) {}

int64_t DoubleRejection::Sample(Bits& bits) const {
  for (;;) {
    const int64_t x = static_cast<int64_t>(bits.Below(2 * last_ + 1)) - last_;
    if (bits.Uniform() <= std::exp(static_cast<double>(x * x) * scale_)) return x;
  }
}

Karney::Karney(const Rational& sigma)
    : numerator_(sigma.numerator().get_ui()), denominator_(sigma.denominator().get_ui()) {
  if (sigma.numerator() <= 0 || sigma.numerator() >= 1 << 27 || sigma.denominator() >= 1 << 27) {
    throw OutOfRange("Karney's sampler takes a ratio of positive integers below 2^27, got " +
                     sigma.ToString());
  }
}

// |result| = σ·(k + x) for an integer k and 0 ≤ x < 1, and its weight is split into three factors.
int64_t Karney::Sample(Bits& bits) const {
  const auto exp_minus_half = [&] { return RunIsEven(1, 2, bits, [] { return true; }); };
  const auto times_sigma_up = [&](uint64_t k) { return (k * numerator_ + denominator_ - 1) / denominator_; };
  for (;;) {
    uint64_t k = 0;
    while (exp_minus_half()) ++k;                         // exp(-k/2)
    if (!AllPass(k * (k - 1), exp_minus_half)) continue;  // exp(-k(k-1)/2)
    const uint64_t magnitude = times_sigma_up(k) + bits.Below(times_sigma_up(1));
    const uint64_t x = magnitude * denominator_ - k * numerator_;  // over numerator_
    if (x >= numerator_ || (magnitude == 0 && bits.Take(1) == 0)) continue;
    const auto go_on = [&] {  // (2k + x) / (2k + 2)
      const uint64_t choice = bits.Below(2 * k + 2);
      return choice > 1 || (choice == 1 && Deviate().IsBelow(x, numerator_, bits));
    };
    if (AllPass(k + 1, [&] { return RunIsEven(x, numerator_, bits, go_on); })) {  // exp(-x(2k + x)/2)
      return bits.Signed(static_cast<int64_t>(magnitude));
    }
  }
}

}  // namespace offcenter::baselines
