#include "offcenter/sampler/hardened/hardened_ziggurat.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/hardened/ziggurat_table.h"
#include "offcenter/tests/support/statistics.h"

extern "C" int32_t firmware_two_path(const offcenter_hz_table*, offcenter_hz_source, void*);
extern "C" int32_t firmware_strict(const offcenter_hz_table*, offcenter_hz_source, void*);

namespace offcenter {
namespace {

using internal::Ball;
using internal::HardenedTable;

constexpr long kPrecision = 384;
constexpr HardenedForm kForms[] = {HardenedForm::kTwoPath, HardenedForm::kStrict};

Ball Rho(const Ball& sigma, long x) {
  Ball rho;
  arb_set_si(rho, x);
  arb_div(rho, rho, sigma, kPrecision);
  arb_sqr(rho, rho, kPrecision);
  arb_div_si(rho, rho, -2, kPrecision);
  arb_exp(rho, rho, kPrecision);
  return rho;
}

Integer FixedRho(const offcenter_hz_table& table, uint32_t x) {
  uint64_t limbs[OFFCENTER_HZ_MAX_LIMBS];
  offcenter_hz_gaussian(&table, table.limbs, x, limbs);
  Integer rho;
  mpz_import(rho.get_mpz_t(), table.limbs, -1, 8, 0, 0, limbs);
  return rho;
}

void ExpectGaussianWithinBound(const Width& width, int security, uint32_t stride) {
  const HardenedTable table = HardenedTable::Build(width, security, 2);
  const Ball sigma = internal::SigmaBall(width, kPrecision);
  double worst = 0;
  for (int64_t x = table.widths[0] - 1; x >= 0; x -= x > stride ? stride : 1) {
    Ball error(FixedRho(table.View(), x));
    arb_mul_2exp_si(error, error, -64L * table.limbs);
    arb_sub(error, error, Rho(sigma, x), kPrecision);
    worst = std::max(worst, std::abs(error.Nearest()));
  }
  EXPECT_LE(std::log2(worst), table.gaussian_error_log2) << width.Describe() << ", security " << security;
  EXPECT_LE(table.gaussian_error_log2, -security - 7.8);
}

TEST(HardenedZiggurat, GaussianFunctionMatchesArbOverTheWholeSupport) {
  for (const int security : {40, 64, 96, 97, 128, 160, 224, 256}) {
    for (const Width& width : {Width::Sigma(1), Width::S(8), Width::Sigma(215)}) {
      ExpectGaussianWithinBound(width, security, 1);
    }
  }
  ExpectGaussianWithinBound(Width::Sigma(19600), 128, 1);
}

TEST(HardenedZiggurat, GaussianFunctionMatchesArbAcrossTheWidestSupport) {
  for (const int security : {96, 128, 256})
    ExpectGaussianWithinBound(Width::Sigma((1 << 24) - 1), security, 20011);
}

// The bytes of one trial. A second trial runs past their end.
class Script {
 public:
  Script(uint64_t number, uint32_t rectangle, bool negative, const Integer& u, size_t limbs)
      : bytes_(OFFCENTER_HZ_TRIAL_BYTES + 8 * limbs) {
    const Integer all = (u << 48) + (number | uint64_t{2 * rectangle + (negative ? 1 : 0)} << 32);
    mpz_export(bytes_.data(), nullptr, -1, 1, 0, 0, all.get_mpz_t());
  }

  // What the trial gives, which must be the same in both forms and both builds of the core.
  std::optional<int32_t> Outcome(const offcenter_hz_table& table) {
    const std::optional<int32_t> outcome = Run(firmware_strict, table);
    EXPECT_EQ(Run(firmware_two_path, table), outcome);
    EXPECT_EQ(Run(offcenter_hz_sample_strict, table), outcome);
    EXPECT_EQ(Run(offcenter_hz_sample_two_path, table), outcome);
    return outcome;
  }

 private:
  // No exception may cross the C code, so a script that runs dry goes on with a trial that is sure to be
  // accepted.
  static const uint8_t* Take(void* context, size_t count) {
    static constexpr uint8_t kZeros[64] = {};
    Script& script = *static_cast<Script*>(context);
    script.used_ += count;
    return script.used_ > script.bytes_.size() ? kZeros : &script.bytes_[script.used_ - count];
  }

  std::optional<int32_t> Run(decltype(&firmware_strict) sample, const offcenter_hz_table& table) {
    used_ = 0;
    const int32_t value = sample(&table, Take, this);
    return used_ <= bytes_.size() ? std::optional(value) : std::nullopt;
  }

  std::vector<uint8_t> bytes_;
  size_t used_ = 0;
};

// How many pairs of a 32-bit number and a fraction u give +x in rectangle i. Runs the core on each side of
// every boundary that the count relies on.
Integer CountAccepted(const offcenter_hz_table& table, uint32_t i, int32_t x) {
  const auto outcome = [&](uint64_t number, const Integer& u, bool negative = false) {
    return Script(number, i, negative, u, table.limbs).Outcome(table);
  };
  const Integer one = Integer(1) << (64L * table.limbs);
  const uint64_t height = table.floors[i + 1] - table.floors[i];
  const auto first_number = [&](uint64_t of) { return ((of << 32) + table.widths[i] - 1) / table.widths[i]; };
  const uint64_t first = first_number(x);
  const Integer room = FixedRho(table, x) * table.peak - one * table.floors[i];
  const Integer passing =
      std::min<Integer>(one, room > 0 ? Integer((room + height - 1) / height) : Integer(0));
  if (passing > 0) {
    EXPECT_EQ(outcome(first, passing - 1), x);
    EXPECT_EQ(outcome(first + height - 1, 0, true), x == 0 ? std::nullopt : std::optional(-x));
  }
  if (passing < one) {
    EXPECT_EQ(outcome(first, passing), std::nullopt);
  }
  if (first + height < first_number(x + 1)) {
    EXPECT_EQ(outcome(first + height, 0), std::nullopt);
  }
  return passing * height;
}

TEST(HardenedZiggurat, ExactLawIsWithinTheStatedDistance) {
  struct Case {
    Width width;
    int security;
    int rectangles;
  };
  for (const Case& c :
       {Case{Width::Sigma(1), 256, 2}, Case{Width::Sigma(1.61), 40, 8}, Case{Width::S(8), 128, 64},
        Case{Width::Sigma(32), 96, 16}, Case{Width::Sigma(10), 192, 4}}) {
    SCOPED_TRACE(c.width.Describe());
    const HardenedZiggurat sampler(c.width, {.security = c.security, .rectangles = c.rectangles});
    const offcenter_hz_table& table = sampler.core_table();
    const Ball sigma = internal::SigmaBall(c.width, kPrecision);
    // Past three times the cut, the true weights are below 2^-9λ.
    std::vector<Integer> counts(size_t{3} * table.widths[0]);
    Integer total;
    Ball mass;
    for (uint32_t x = 0; x < counts.size(); ++x) {
      for (uint32_t i = 0; x < table.widths[i]; ++i)
        counts[x] += CountAccepted(table, i, static_cast<int32_t>(x));
      total += counts[x] * (x == 0 ? 1 : 2);
      arb_addmul_ui(mass, Rho(sigma, x), x == 0 ? 1 : 2, kPrecision);
    }
    double distance = 0;
    for (uint32_t x = 0; x < counts.size(); ++x) {
      Ball gap;
      arb_div(gap, Rho(sigma, x), mass, kPrecision);
      arb_sub(gap, gap, Ball(Rational(counts[x], total), kPrecision), kPrecision);
      distance += std::abs(gap.Nearest()) * (x == 0 ? 0.5 : 1);
    }
    EXPECT_LE(std::log2(distance), sampler.distance_log2());
    EXPECT_LE(sampler.distance_log2(), -c.security);
  }
}

TEST(HardenedZiggurat, BothFormsPassChiSquare) {
  for (const HardenedForm form : kForms) {
    for (const double sigma : {1.0, 3.33, 215.0, 19600.0, 0x1p24}) {
      Rng rng = Rng::FromSeed(1);
      std::vector<int64_t> samples(form == HardenedForm::kStrict ? 50000 : 400000);
      HardenedZiggurat(Width::Sigma(sigma), {.form = form}).Sample(rng, samples);
      EXPECT_GT(testing::GaussianPValue(samples, sigma, 0), testing::kFalseAlarmRate) << sigma;
    }
  }
}

TEST(HardenedZiggurat, BatchesSingleDrawsAndFirmwareAgree) {
  const auto take = [](void* rng, size_t count) { return static_cast<Rng*>(rng)->Take(count, 1).bytes; };
  for (const HardenedForm form : kForms) {
    const HardenedZiggurat sampler(Width::Sigma(215), {.form = form});
    const auto firmware = form == HardenedForm::kStrict ? firmware_strict : firmware_two_path;
    Rng batch = Rng::FromSeed(2);
    Rng single = Rng::FromSeed(2);
    Rng bare = Rng::FromSeed(2);
    Rng exact = Rng::FromSeed(2);
    const Integer far = Integer(1) << 70;
    std::vector<int64_t> samples(3000);
    sampler.Sample(-7, batch, samples);
    for (const int64_t sample : samples) {
      ASSERT_EQ(sampler.Sample(-7, single), sample);
      ASSERT_EQ(sampler.Sample(far, exact) - far - 7, sample);
      ASSERT_EQ(firmware(&sampler.core_table(), take, &bare) - 7, sample);
    }
    EXPECT_EQ(single.position(), batch.position());
    EXPECT_EQ(bare.position(), batch.position());
  }
}

// On the paper's fast path a trial takes only six bytes.
TEST(HardenedZiggurat, EveryTrialTakesTheHeightTestByDefault) {
  const HardenedZiggurat sampler(Width::Sigma(77));
  EXPECT_EQ(sampler.form(), HardenedForm::kStrict);
  Rng rng = Rng::FromSeed(4);
  for (int i = 0; i < 1000; ++i) {
    sampler.Sample(rng);
    ASSERT_EQ(rng.position() % (OFFCENTER_HZ_TRIAL_BYTES + 8 * sampler.core_table().limbs), 0U);
  }
}

TEST(HardenedZiggurat, TableIsAsSmallAsThePapers) {
  EXPECT_LE(HardenedZiggurat(Width::Sigma(19600), {.rectangles = 64}).table_bytes(), 1200U);
}

TEST(HardenedZiggurat, HonoursSecurityAtTheEndsOfEveryRange) {
  for (const int sigma : {1, 1 << 24}) {
    for (int security = kMinSecurity; security <= kMaxSecurity; security += 8) {
      EXPECT_LE(HardenedZiggurat(Width::Sigma(sigma), {security, 2}).distance_log2(), -security);
    }
  }
  const HardenedZiggurat finest(Width::Sigma(1 << 24), {.rectangles = HardenedZiggurat::kMaxRectangles,
                                                        .form = HardenedForm::kTwoPath});
  Rng rng = Rng::FromSeed(3);
  std::vector<int64_t> samples(100000);
  finest.Sample(rng, samples);
  EXPECT_GT(testing::GaussianPValue(samples, 0x1p24, 0), testing::kFalseAlarmRate);
}

TEST(HardenedZiggurat, RefusesBadParameters) {
  EXPECT_THROW(HardenedZiggurat(Width::Sigma(0.999)), OutOfRange);
  try {
    const HardenedZiggurat sampler(Width::Sigma((1 << 24) + 1));
    ADD_FAILURE();
  } catch (const OutOfRange& error) {
    EXPECT_NE(std::string(error.what()).find("from 1 to 2^24; isochronous goes up to 2^49; ziggurat"),
              std::string::npos);
  }
  for (const int rectangles : {-64, 0, 1, 63, 8192}) {
    EXPECT_THROW(HardenedZiggurat(Width::Sigma(4), {.rectangles = rectangles}), OutOfRange);
  }
  for (const int security : {39, 257})
    EXPECT_THROW(HardenedZiggurat(Width::Sigma(4), {security}), OutOfRange);
}

TEST(HardenedZiggurat, RefusesFractionalCentersAndThoseThatCouldWrap) {
  const HardenedZiggurat sampler(Width::Sigma(4));
  const int64_t reach = sampler.max_magnitude();
  Rng rng = Rng::FromSeed(4);
  EXPECT_THROW(sampler.Sample(INT64_MAX - reach + 1, rng), OutOfRange);
  EXPECT_THROW(sampler.Sample(INT64_MIN + reach - 1, rng), OutOfRange);
  std::vector<int64_t> out(2);
  EXPECT_THROW(sampler.Sample(Integer(Integer(1) << 64), rng, out), OutOfRange);
  EXPECT_THROW(sampler.Sample(0.5, rng), InvalidArgument);
  EXPECT_THROW(sampler.Sample(Rational(1, 3), rng, out), InvalidArgument);
  EXPECT_THROW(sampler.Sample(std::vector<int64_t>(3), rng, out), InvalidArgument);
  EXPECT_EQ(rng.position(), 0U);
  EXPECT_GE(sampler.Sample(INT64_MAX - reach, rng), INT64_MAX - 2 * reach);
  EXPECT_LE(sampler.Sample(INT64_MIN + reach, rng), INT64_MIN + 2 * reach);
}

}  // namespace
}  // namespace offcenter
