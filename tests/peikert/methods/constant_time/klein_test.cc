// The steps and the bounds of Klein's sampler in constant time. constant_time_test.cc has whole vectors.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "offcenter/peikert/methods/constant_klein/public_part.h"
#include "offcenter/peikert/methods/constant_klein/sizes.h"
#include "offcenter/peikert/methods/klein/ball_route.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/peikert/refusal.h"
#include "offcenter/tests/support/allocations.h"

namespace offcenter::internal::constant_klein {
namespace {

using testing::ExpectRefusal;
constexpr LatticeAlgorithm kKlein = LatticeAlgorithm::kKlein;
constexpr int64_t kQ = 12289;

struct Falcon {
  Width width() const { return Width::Sigma(Rational::Parse(sigma)); }
  LatticeOptions options() const {
    return {.smoothing = Rational::Parse(smoothing), .constant_time = true, .center_bits = 14};
  }

  size_t degree;
  const char* sigma;
  const char* smoothing;
};
constexpr Falcon kFalcon512 = {512, "165.736617183", "2^-35.5"};
constexpr Falcon kFalcon1024 = {1024, "168.388571447", "2^-36"};

NtruKey KeyAt(size_t degree) {
  Rng rng = Rng::FromSeed(1);
  return GenerateNtruKey(degree, kQ, rng);
}

// An NTRU key's factors from the set-up in constant time, and a walk over them with words of one's choice.
class ScriptedWalk {
 public:
  ScriptedWalk(const NtruKey& key, const Width& width, const LatticeOptions& options, int log_w)
      : parameters_{key.ToBasis(), width, options},
        degree_(key.degree()),
        log_w_(log_w),
        common_(PublicPart::Shared(parameters_.basis, SmoothingOf(options))),
        factors_(parameters_.basis.shape()),
        is_useless_(
            FactorNtru(parameters_.basis, common_->VariancesAt(width, log_w), common_->roots, factors_)),
        plan_(factors_, options.center_bits, log_w),
        margin_(plan_.center_error + common_->offsets->error),
        center_(2 * degree_, std::ldexp(1, options.center_bits)),
        words_(2 * degree_ + RowDraw::kSpare),
        boundaries_(words_.size()),
        integers_(words_.size()) {
    EXPECT_EQ(is_useless_ | plan_.Fails(common_->tolerance()), 0);
  }

  // Arb draws around the largest center. It puts each p on either side of a value of the cdf, in all octaves,
  // and as near to it as the error budget says is still decided, at the least margin that the plan allows.
  void Script() {
    std::mt19937_64 random(1);
    const double r = common_->r.ApproximateSigma();
    const auto leaf = [&](size_t step, Ball center, const Ball& width, long precision) {
      const auto x = static_cast<int64_t>(random() % (18 << log_w_)) - (9 << log_w_);
      integers_[step] = x;
      arb_addmul(center, SpreadOf(width, SigmaBall(common_->r, precision), log_w_, precision),
                 Ball(Integer(x)), precision);
      const double deviations =
          (static_cast<double>(random() % 2001) / 1000 - 1) * (step % 2 == 0 ? 7.2 : 1.5);
      const Integer below = Rational(center.Lower().mpq() + deviations * r).Floor();
      const Rational t = mpq_class(below - center.Lower().mpq());
      Ball cdf = Cdf(common_->r, t, 100);
      arb_mul_2exp_si(cdf, cdf, 64);
      boundaries_[step] = cdf.Lower().Floor().get_ui();
      const double slope =
          0.42 / r * std::exp(-std::pow(std::max(0.0, std::abs(t.ToDouble() + 0.5) - 0.3) / r, 2) / 2);
      const auto gap = static_cast<uint64_t>(0x1p64 * 2 * margin_ * slope) + 10;
      const bool is_above = random() % 2 == 0;
      words_[step] = is_above ? boundaries_[step] + gap : boundaries_[step] - gap;
      expected_.push_back(below.get_d() + (is_above ? 1 : 0));
      return std::optional<Integer>(expected_.back());
    };
    klein::ExactRoute(parameters_).Draw(Center::Around(center_), Key::FromNumber(0), leaf);
  }

  // Whether the last lane is decided. If so, it must have Arb's integers.
  bool Run(const Kernels& kernels) const {
    const size_t size = 2 * degree_ * kernels.lanes;
    SecretArray<double> memory(6 * size);
    const Tree tree = {degree_ / 2, common_->roots.From(0, 0), memory.data()};
    const std::vector<double> center(size, center_[0]);
    kernels.forward(tree, center.data(), nullptr, plan_.center_magic, &memory[size]);
    std::array<uint64_t, klein::kMaxLanes> undecided = {};
    for (size_t row = 0, i = 1; row < 2; ++row, --i) {
      std::vector<SlotTerm> terms = {{&memory[size], factors_.center.From(2 * i, 0)},
                                     {&memory[size], factors_.center.From(4 + 2 * i, 0)}};
      if (row == 1) terms.push_back({&memory[2 * size], factors_.feedback.From(0, 0)});
      double* const slots = &memory[(2 + row) * size];
      kernels.combine(degree_ / 2, terms, plan_.magics[i], slots);
      kernels.draw(tree,
                   {common_->offsets.get(), margin_, plan_.magics[i], factors_.weights.From(row, 0),
                    factors_.spreads.From(row, 0), &words_[row * degree_], &integers_[row * degree_], 0,
                    &memory[4 * size + row * size / 2], undecided.data()},
                   slots);
    }
    if (undecided[kernels.lanes - 1] >> 63 != 0) return false;
    for (size_t step = 0; step < 2 * degree_; ++step)
      EXPECT_EQ(memory[4 * size + (step + 1) * kernels.lanes - 1], expected_[step]) << step;
    return true;
  }

  void ExpectDecidedButOnABoundary(const Kernels& kernels, size_t every) {
    EXPECT_TRUE(Run(kernels));
    for (size_t step = 2 * degree_ - 1; step < 2 * degree_; step -= every) {
      std::swap(words_[step], boundaries_[step]);
      EXPECT_FALSE(Run(kernels)) << step;
      std::swap(words_[step], boundaries_[step]);
    }
    const uint64_t kept = words_[0];
    for (const uint64_t far : {uint64_t{0}, uint64_t{31}, ~uint64_t{31}, ~uint64_t{0}}) {
      words_[0] = far;
      EXPECT_FALSE(Run(kernels)) << far;
    }
    words_[0] = kept;
  }

  void ExpectFactorsAsInArb() const {
    const Factors exact = FactorByArb(parameters_, common_->r, log_w_).factors;
    const auto distance = [](const PairMatrix& a, const PairMatrix& b, size_t row, size_t column) {
      return std::abs((a.High(row, column) - b.High(row, column)) +
                      (a.Get(row, column).low - b.Get(row, column).low));
    };
    const size_t slots = degree_ / 2;
    for (size_t i = 0; i < 8 * slots; ++i) {
      const size_t row = i / slots, s = i % slots, entry = row / 2 * slots + s;
      ASSERT_LE(distance(factors_.center, exact.center, row, s),
                factors_.center_errors[entry] + exact.center_errors[entry]);
      ASSERT_LE(distance(factors_.basis, exact.basis, row, s), 0x1p-56);
      if (row >= 2) continue;
      ASSERT_LE(distance(factors_.feedback, exact.feedback, row, s),
                factors_.feedback_errors[s] + exact.feedback_errors[s]);
      ASSERT_NEAR(factors_.widths[i] / exact.widths[i], 1, 1e-9);
      ASSERT_LE(distance(factors_.spreads, exact.spreads, row, 2 * s), 0x1p13 * factors_.relative_error);
    }
    for (size_t i = 0; i < 2 * exact.weights.columns(); ++i)
      ASSERT_LE(distance(factors_.weights, exact.weights, i % 2, i / 2), 2 * factors_.relative_error);
  }

 private:
  LatticeParameters parameters_;
  size_t degree_;
  int log_w_;
  std::shared_ptr<const PublicPart> common_;
  Factors factors_;
  uint64_t is_useless_;
  Plan plan_;
  double margin_;
  std::vector<double> center_;
  std::vector<uint64_t> words_, boundaries_, integers_;
  std::vector<double> expected_;
};

TEST(ConstantKlein, DecidesEachLeafThatIsPastItsMarginAndNoneOnABoundary) {
  const LatticeOptions strict = {.security = 256, .center_bits = 24};
  const NtruKey small = KeyAt(4);
  for (auto [walk, degree, every] :
       {std::tuple(ScriptedWalk(KeyAt(512), kFalcon512.width(), kFalcon512.options(), 1), 512, 101),
        std::tuple(ScriptedWalk(small, Width::Sigma(600), strict, 4), 4, 1)}) {
    walk.ExpectFactorsAsInArb();
    walk.Script();
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      SCOPED_TRACE(SimdName(simd));
      for (const bool lane_for_each : {false, true})
        walk.ExpectDecidedButOnABoundary(Kernels::Choose(degree, lane_for_each), every);
    }
  }
}

// An accepted key has |v| from q/(β√S) to β√S in each slot, where β = 1.17·√q. Its F and G have 8 bits, and
// are size-reduced. No key has all these sizes, but the slots here run through them, at the worst angle for
// ModulusOf.
TEST(ConstantKlein, EveryKeyOfFalconIsWithinThePlan) {
  for (const Falcon& falcon : {kFalcon512, kFalcon1024}) {
    const Basis identity = IdentityBasis(2, falcon.degree);
    const auto common = PublicPart::Shared(identity, *falcon.options().smoothing);
    const Variances variances = common->VariancesAt(falcon.width(), 1);
    const double beta = 1.17 * std::sqrt(kQ);
    EXPECT_GT(variances.sigma.high / (beta * beta) / variances.eta.high, 1 + 0x1p-48);

    const auto n = static_cast<double>(falcon.degree);
    const double longest = beta * std::sqrt(n / 2);
    Factors factors(identity.shape());
    for (size_t s = 0; s < falcon.degree / 2; ++s) {
      const double v = longest * std::pow(kQ / (longest * longest), static_cast<double>(s) / (n / 2 - 1));
      const double w = std::min(n / 2 * v + kQ / v, 127 * n * std::numbers::sqrt2);
      for (size_t entry = 0; entry < 4; ++entry) {
        const double angle = entry < 2 ? std::numbers::pi / 8 : std::numbers::pi / 4;
        const double size = (entry < 2 ? v : w) / std::numbers::sqrt2;
        factors.basis.Set(2 * entry, s, {size * std::cos(angle), 0});
        factors.basis.Set(2 * entry + 1, s, {size * std::sin(angle), 0});
      }
    }
    FactorNtruSlots(
        kQ, {SlotError(falcon.degree, beta * std::sqrt(2 * n)), SlotError(falcon.degree, 2 * 127 * n)},
        variances, factors);
    const Plan plan(factors, 14, 1);
    EXPECT_EQ(plan.Fails(common->tolerance()), 0)
        << std::log2(plan.center_error) << ' ' << plan.product_error;
    EXPECT_LT(factors.relative_error, 0x1p-80);
    EXPECT_NE(Plan(factors, 18, 1).Fails(common->tolerance()) | (falcon.degree < 1024), 0);
  }
}

TEST(ConstantKlein, HasTheOrdinaryRatioAtFalconsParametersAndSeldomFallsBack) {
  const NtruKey key = KeyAt(512);
  LatticeOptions options = kFalcon512.options();
  const LatticeSampler sampler(kKlein, key.ToBasis(), kFalcon512.width(), options);
  EXPECT_EQ(sampler.perturbation_log2(), 1);
  EXPECT_NEAR(sampler.ratio_log2(), -34.5, 0.001);
  EXPECT_GT(sampler.ratio_log2(), GuaranteeOf(*options.smoothing, 1, -200).ratio_log2);
  EXPECT_LT(sampler.fallback_log2(), -40.8);

  // Each term is greatest here.
  const auto widest = PublicPart::Shared(IdentityBasis(1, 4096), Rational(1, Integer(1) << 512));
  EXPECT_GT(widest->tolerance(), widest->margin / 4);
  EXPECT_LT(4096 * widest->undecided() + PerturbationIntegers(4096, 3, 40).undecided(), 0.99 * 0x1p-40);
}

// The second derivation of the fallback's bound: around each step of a lone leaf, find the undecided words.
TEST(ConstantKlein, LeavesNoMoreWordsUndecidedThanItsBoundSays) {
  const auto common = PublicPart::Shared(IdentityBasis(2, 1024), *kFalcon1024.options().smoothing);
  const Kernels kernels = Kernels::Choose(2, false);
  const PairMatrix zeros(1, RowDraw::kSpare + 2);
  const std::array<uint64_t, RowDraw::kSpare + 2> integers = {};
  SecretArray<double> slot(4);
  for (const double center : {0.0, 0.25, 0.5, 0.8125}) {
    const auto draw = [&](uint64_t word, bool& is_open) {
      std::array<uint64_t, RowDraw::kSpare + 2> words = {word, uint64_t{1} << 62};
      std::ranges::copy(std::array{0.125, 0.0, center, 0.0}, slot.begin());
      uint64_t undecided = 0;
      kernels.draw({1, common->roots.From(0, 0), nullptr},
                   {common->offsets.get(), common->margin, kUnitMagic * 0x1p-30, zeros.From(0, 0),
                    zeros.From(0, 0), words.data(), integers.data(), 0, nullptr, &undecided},
                   slot.data());
      is_open = undecided >> 63 != 0;
      return slot[2];
    };
    double count = 2 * OffsetTable::kLeastWord;
    for (int v = -12; v <= 12; ++v) {
      bool is_open = false;
      uint64_t step = 0;
      for (uint64_t bit = uint64_t{1} << 63; bit != 0; bit >>= 1)
        step += draw(step + bit, is_open) <= v ? bit : 0;
      for (uint64_t word = step - 512; word != step + 512; ++word) {
        const bool is_inside = word >= OffsetTable::kLeastWord && ~word >= OffsetTable::kLeastWord;
        const bool has_wrapped = (word < step) != (word - step > 512);
        draw(word, is_open);
        count += is_open && is_inside && !has_wrapped ? 1 : 0;
      }
    }
    EXPECT_LT(count * 0x1p-64, common->undecided()) << center;
    EXPECT_GT(count * 0x1p-64, common->undecided() / 3) << center;
  }
}

// Only a key's own basis is set up in constant time, and only many draws get a lane each.
TEST(ConstantKlein, AKeyAndItsRowsGiveOneVectorAloneOrInABatch) {
  const NtruKey key = KeyAt(512);
  const PreimageSampler sampler(key, kFalcon512.width(), {kKlein, kFalcon512.options()});
  const LatticeSampler of_rows(kKlein, Basis(key.ToBasis().shape(), key.ToBasis().Coefficients()),
                               kFalcon512.width(), kFalcon512.options());
  std::mt19937_64 random(1);
  std::vector<int64_t> targets(size_t{13} * 512);
  for (int64_t& coefficient : targets) coefficient = static_cast<int64_t>(random() % kQ);
  std::vector<IntegerVector> batch(13);
  const Key seed = Key::FromNumber(1);
  Rng rng(seed);
  sampler.SampleEach(targets, rng, batch);
  rng.SeekVector(0);
  IntegerVector alone;
  for (size_t i = 0; i < batch.size(); ++i) {
    const std::span<const int64_t> target = std::span(targets).subspan(i * 512, 512);
    const Center coset = Center::SecretCoset(target, 1024);
    const size_t allocations = testing::AllocationsOf([&] { of_rows.Sample(coset, rng, alone); });
    EXPECT_TRUE(i == 0 || allocations == 0);
    EXPECT_EQ(alone, batch[i]) << i;
    EXPECT_TRUE(key.public_key().Verify(target, alone, 5833));
  }
  EXPECT_EQ(sampler.lattice_sampler().slow_steps().ball_roundings + of_rows.slow_steps().ball_roundings, 0);
}

TEST(ConstantKlein, RefusesWhatDoesNotFit) {
  const Basis basis = KeyAt(4).ToBasis();
  const auto refuses = [&](const std::string& text, const Basis& rows, const Rational& sigma,
                           LatticeOptions options) {
    options.constant_time = true;
    options.security = 256;
    ExpectRefusal<OutOfRange>([&] { LatticeSampler(kKlein, rows, Width::Sigma(sigma), options); }, text);
  };
  const Rational least = LatticeSampler::LeastSigma(kKlein, basis, {.security = 256});
  refuses("the least sigma is " + least.ToDecimal(), basis, least.mpq() * 0.99998, {});
  refuses("needs a ring", testing::IntegerBasis(7, 2, -3, 5), 30, {});
  refuses("k N <= 4096", IdentityBasis(1, 8192), 30, {});
  refuses("center_bits must be from 0 to 48", basis, least, {.center_bits = 49});
  refuses("the greatest center_bits is 4", basis, least, {.center_bits = 48});
  refuses("lower sigma", basis, testing::PowerOfTwo(60), {});
  refuses("lower sigma", basis, testing::PowerOfTwo(4000), {});
  refuses("from 2^-25 down", basis, least, {.smoothing = 0x1p-24});
  EXPECT_NO_THROW(
      LatticeSampler(kKlein, basis, Width::Sigma(least), {.smoothing = 0x1p-25, .constant_time = true}));
}

}  // namespace
}  // namespace offcenter::internal::constant_klein
