#include "offcenter/sampler/rejection/rejection_step.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <string>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/modulus.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/rejection/acceptance.h"

namespace offcenter {
namespace {

using internal::Ball;
using internal::InnerProducts;
using internal::Refine;

constexpr int kMaxRepetitionsLog2 = 20;
constexpr int kRepetitionsFractionBits = 16;

// T/σ, for the bound T on ‖v‖.
Ball NormOverSigma(const Width& width, const Rational& max_norm, long precision) {
  Ball ratio(max_norm, precision);
  arb_div(ratio, ratio, internal::SigmaBall(width, precision), precision);
  return ratio;
}

// ln M = (t + T/2σ)·T/σ has the distance exp(-t²/2), and t = 0 serves the bimodal form: see
// docs/internals/error-budget/responses.md. So t² = 2λ·ln 2, with λ = 0 there.
Ball LeastLogRepetitions(const Ball& ratio, int security, long precision) {
  Ball result;
  arb_const_log2(result, precision);
  arb_mul_si(result, result, 8L * security, precision);
  arb_sqrt(result, result, precision);
  arb_add(result, result, ratio, precision);
  arb_mul(result, result, ratio, precision);
  arb_mul_2exp_si(result, result, -1);
  return result;
}

Ball LogOf(const Rational& value, long precision) {
  Ball result(value, precision);
  arb_log(result, result, precision);
  return result;
}

// Whether M is enough for λ.
bool Suffices(const Rational& repetitions, const Width& width, const Rational& max_norm, int security) {
  return Refine(128, "checking the repetitions", [&](long precision) -> std::optional<bool> {
    const Ball least = LeastLogRepetitions(NormOverSigma(width, max_norm, precision), security, precision);
    const Ball given = LogOf(repetitions, precision);
    if (arb_overlaps(least, given) != 0) return std::nullopt;
    return arb_gt(given, least) != 0;
  });
}

Rational LeastRepetitions(const Width& width, const Rational& max_norm, int security) {
  if (!Suffices(1 << kMaxRepetitionsLog2, width, max_norm, security)) {
    throw OutOfRange(width.Describe() + " is too narrow to hide a vector of the norm " +
                     max_norm.ToDecimal() +
                     ": one acceptance would take over 2^20 trials. About 3 do at sigma = " +
                     (security == 0 ? "0.7" : "12") + " times that norm");
  }
  const Integer floor = Refine(128, "finding the repetitions", [&](long precision) {
    Ball scaled = LeastLogRepetitions(NormOverSigma(width, max_norm, precision), security, precision);
    arb_exp(scaled, scaled, precision);
    arb_mul_2exp_si(scaled, scaled, kRepetitionsFractionBits);
    return scaled.Floor();
  });
  return {floor + 1, 1 << kRepetitionsFractionBits};
}

// An upper bound on -t²/(2·ln 2), but no less than -2^20, or 0 where t may be negative.
double RejectionDistanceLog2(const Rational& repetitions, const Width& width, const Rational& max_norm) {
  const long precision = 128 + std::max(0L, width.CeilLog2Sigma());
  const Ball ratio = NormOverSigma(width, max_norm, precision);
  Ball t = LogOf(repetitions, precision);
  arb_div(t, t, ratio, precision);
  arb_mul_2exp_si(t, t, 1);
  arb_sub(t, t, ratio, precision);
  if (arb_is_positive(t) == 0) return 0;
  arb_sqr(t, t, precision);
  arb_div(t, t, LogOf(256, precision), precision);
  return -std::min(t.LowerDouble(), 0x1p20);
}

void RequireOneLength(size_t z, size_t v) {
  if (z == v) return;
  throw InvalidArgument("z and v must have one length, got " + std::to_string(z) + " and " +
                        std::to_string(v));
}

void SumInGmp(const IntegerVector& z, const IntegerVector& v, InnerProducts& sums) {
  Integer left;
  Integer right;
  for (size_t i = 0; i < v.size(); ++i) {
    internal::LoadWords(z.data().subspan(i * z.words(), z.words()), left);
    internal::LoadWords(v.data().subspan(i * v.words(), v.words()), right);
    mpz_addmul(sums.zv.get_mpz_t(), left.get_mpz_t(), right.get_mpz_t());
    mpz_addmul(sums.vv.get_mpz_t(), right.get_mpz_t(), right.get_mpz_t());
  }
  internal::Wipe(left);
  internal::Wipe(right);
}

// Returns false if a sum may have wrapped.
bool SumInTwoWords(std::span<const int64_t> z, std::span<const int64_t> v, InnerProducts& sums) {
  using internal::Int128;
  using internal::SignWord;
  internal::Uint128 zv = 0;
  internal::Uint128 vv = 0;
  uint64_t z_bits = 0;
  uint64_t v_bits = 0;
  for (size_t i = 0; i < v.size(); ++i) {
    zv += Int128{z[i]} * v[i];
    vv += Int128{v[i]} * v[i];
    z_bits |= z[i] ^ SignWord(z[i]);
    v_bits |= v[i] ^ SignWord(v[i]);
  }
  // No size is above 2^bit_width, and there are fewer terms than that.
  if (std::bit_width(z_bits | v_bits) + std::bit_width(v_bits) + std::bit_width(v.size()) > 127) return false;
  internal::LoadWords(std::bit_cast<std::array<uint64_t, 2>>(zv), sums.zv);
  internal::LoadWords(std::bit_cast<std::array<uint64_t, 2>>(vv), sums.vv);
  return true;
}

}  // namespace

struct RejectionStep::Impl {
  bool Accept(const InnerProducts& sums, Rng& rng) const {
    if (sums.vv > max_square) {
      throw OutOfRange("v is longer than max_norm = " + max_norm.ToDecimal(17) +
                       ", so the response would not hide it; raise that bound");
    }
    return acceptance.Decide(sums, rng);
  }

  internal::Acceptance acceptance;
  Rational max_norm;
  Integer max_square;
  double distance_log2;
};

RejectionStep::RejectionStep(const Width& width, const Rational& max_norm, const RejectionOptions& options) {
  RequireSigmaIn(width, "a rejection step", "0.1", "2^4096");
  if (max_norm.mpq() < 1) throw OutOfRange("max_norm must be at least 1, got " + max_norm.ToDecimal());
  if (options.bimodal && options.security)
    throw InvalidArgument("security has no effect on the bimodal form, whose distance is 0");
  const int security = options.bimodal ? 0 : options.security.value_or(kDefaultSecurity);
  if (!options.bimodal) internal::RequireSecurity(security);

  const Rational least = LeastRepetitions(width, max_norm, security);
  const Rational repetitions = options.repetitions.value_or(least);
  if (repetitions.mpq() <= 1 || repetitions.mpq() > 1 << kMaxRepetitionsLog2)
    throw OutOfRange("repetitions must be above 1 and at most 2^20, got " + repetitions.ToDecimal());
  const double distance = options.bimodal ? -std::numeric_limits<double>::infinity()
                                          : RejectionDistanceLog2(repetitions, width, max_norm);
  if (!Suffices(repetitions, width, max_norm, security)) {
    const auto reached = options.bimodal ? 0 : static_cast<int>(-distance);
    throw OutOfRange("repetitions = " + repetitions.ToDecimal(9) +
                     " is too few to hide v at this width; take " +
                     Rational(least.mpq() * mpq_class(100001, 100000)).ToDecimal() +
                     (reached >= kMinSecurity ? ", or set security to " + std::to_string(reached) : ""));
  }
  impl_ =
      std::make_shared<const Impl>(Impl{internal::Acceptance(width, repetitions, options.bimodal), max_norm,
                                        Rational(max_norm.mpq() * max_norm.mpq()).Floor(), distance});
}

const Width& RejectionStep::width() const { return impl_->acceptance.width(); }
const Rational& RejectionStep::max_norm() const { return impl_->max_norm; }
bool RejectionStep::is_bimodal() const { return impl_->acceptance.is_bimodal(); }
const Rational& RejectionStep::repetitions() const { return impl_->acceptance.repetitions(); }
double RejectionStep::distance_log2() const { return impl_->distance_log2; }

bool RejectionStep::Accept(std::span<const int64_t> z, std::span<const int64_t> v, Rng& rng) const {
  RequireOneLength(z.size(), v.size());
  InnerProducts sums;
  if (!SumInTwoWords(z, v, sums)) {
    IntegerVector wide_z;
    IntegerVector wide_v;
    wide_z.Assign(z);
    wide_v.Assign(v);
    SumInGmp(wide_z, wide_v, sums);
  }
  return impl_->Accept(sums, rng);
}

bool RejectionStep::Accept(const IntegerVector& z, const IntegerVector& v, Rng& rng) const {
  if (z.words() == 1 && v.words() == 1) return Accept(z.int64s(), v.int64s(), rng);
  RequireOneLength(z.size(), v.size());
  InnerProducts sums;
  SumInGmp(z, v, sums);
  return impl_->Accept(sums, rng);
}

}  // namespace offcenter
