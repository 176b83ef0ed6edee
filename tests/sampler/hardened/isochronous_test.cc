#include "offcenter/sampler/hardened/isochronous.h"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/hardened/convolution.h"
#include "offcenter/sampler/hardened/isochronous_inverter.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter {
namespace {

using internal::IsochronousInverter;
using internal::IsochronousTable;
using internal::kUndecided;
using internal::TailTable;

// The cdf around one center, summed in MPFR with none of the library's Gaussian.
class Law {
 public:
  Law(const Width& width, const Rational& center, int draw_bytes) {
    const long bits = 8L * draw_bytes;
    const auto reach =
        static_cast<long>(width.ApproximateSigma() * std::sqrt(1.4 * static_cast<double>(bits + 64)));
    first_ = center.Floor().get_si() - reach;
    mpfr_t weight;
    mpfr_init2(weight, bits + 64);
    for (long j = 0; j <= 2 * reach + 1; ++j) {
      const mpq_class x = (first_ + j - center.mpq()) / width.value().mpq();
      if (width.is_s()) {
        mpfr_const_pi(weight, MPFR_RNDN);
      } else {
        mpfr_set_d(weight, 0.5, MPFR_RNDN);
      }
      mpfr_mul_q(weight, weight, mpq_class(-x * x).get_mpq_t(), MPFR_RNDN);
      mpfr_exp(weight, weight, MPFR_RNDN);
      mpfr_mul_2si(weight, weight, bits + 64, MPFR_RNDN);
      mpfr_get_z(edges_.emplace_back().get_mpz_t(), weight, MPFR_RNDN);
      if (j > 0) edges_[j] += edges_[j - 1];
    }
    mpfr_clear(weight);
    const Integer total = edges_.back();
    for (Integer& edge : edges_) edge = ((edge << (bits + 1)) / total + 1) / 2;
  }

  // For each value v in turn, how many draws U have (U + 1/2)/2^bits < cdf(v).
  const std::vector<Integer>& edges() const { return edges_; }
  int64_t Quantile(const Integer& draw) const {
    return first_ + (std::upper_bound(edges_.begin(), edges_.end(), draw) - edges_.begin());
  }
  // How far a draw is from the nearest edge.
  Integer Clearance(const Integer& draw) const {
    const auto above = std::upper_bound(edges_.begin(), edges_.end(), draw);
    return std::min<Integer>(*above - draw, draw - above[-1]);
  }

 private:
  int64_t first_;
  std::vector<Integer> edges_;
};

// A kernel must decide unless p is below `least`, or within `gap` of an edge. Both are in steps of U.
struct Doubt {
  Doubt(const TailTable& table, const Integer& least_units, double gap_units)
      : least((least_units << (8L * table.draw_bytes)) >> table.precision),
        gap((Integer(Integer(gap_units) << (8L * table.draw_bytes)) >> table.precision) + 2) {}
  explicit Doubt(const TailTable& table)
      : Doubt(table, table.thresholds.back(), 2 * static_cast<double>(table.margin)) {}

  Integer least;
  Integer gap;
};

// Draws on each side of the cdf's values at distances up to each table's doubt, of the scan's thresholds, and
// of 1/2, with random ones of every magnitude, and the mirror images of them all.
std::vector<Integer> AimedDraws(const IsochronousTable& table, const Law& law, Rng& rng) {
  const long bits = 8L * table.draw_bytes;
  const Integer one = Integer(1) << bits;
  const size_t stride = 1 + table.thresholds.size() / 32;
  std::vector<Integer> draws = {0, 1, one / 2};
  for (size_t i = rng() % stride; i < law.edges().size(); i += stride) {
    if (law.edges()[i] == 0 || law.edges()[i] == one) continue;
    const Integer fine = Doubt(table).gap;
    const Integer coarse = Doubt(table.sieve.coarse).gap;
    for (const Integer& gap :
         std::vector<Integer>{0, fine / 4, fine / 2, fine + 1, coarse / 32, coarse + 1}) {
      draws.emplace_back(law.edges()[i] + gap);
      draws.emplace_back(law.edges()[i] - gap - 1);
    }
  }
  size_t next = 0;
  for (long window = table.windows - 1; window >= 0; --window) {
    for (int i = 0; i < table.thresholds_at[window]; ++i, ++next) {
      if (rng() % stride != 0) continue;
      const Integer edge =
          (Integer(table.thresholds[next]) << (internal::kWindowBits * window + bits)) >> table.precision;
      draws.insert(draws.end(), {edge - 1, edge, edge + 1});
    }
  }
  for (long shift = 1; shift < bits; shift += 5) draws.emplace_back((one * rng()) >> (64 + shift));
  std::erase_if(draws, [&](const Integer& draw) { return draw < 0 || draw >= one; });
  for (size_t i = draws.size(); i-- > 0;) draws.emplace_back(one - 1 - draws[i]);
  return draws;
}

std::vector<uint8_t> ToBytes(const std::vector<Integer>& draws, size_t draw_bytes) {
  std::vector<uint8_t> bytes(draws.size() * draw_bytes);
  for (size_t i = 0; i < draws.size(); ++i) {
    mpz_export(&bytes[i * draw_bytes], nullptr, -1, 1, 0, 0, draws[i].get_mpz_t());
  }
  return bytes;
}

// Each kernel is right wherever it decides, and decides wherever the bound on its undecided share says so.
void ExpectKernelsMatch(const IsochronousInverter& inverter, const Rational& center, Rng& rng) {
  SCOPED_TRACE(inverter.width().Describe() + ", center " + center.ToString());
  IsochronousTable table = inverter.table();
  const Law law(inverter.width(), center, table.draw_bytes);
  const std::vector<Integer> draws = AimedDraws(table, law, rng);
  const std::vector<uint8_t> bytes = ToBytes(draws, table.draw_bytes);
  const std::vector<double> centers(draws.size(), center.ToDouble());
  const bool is_double = Rational(centers[0]) == center;
  const auto center_bits = std::bit_cast<uint64_t>(centers[0]);
  const Integer last = (Integer(1) << (8L * table.draw_bytes)) - 1;
  const Rational fraction((center.mpq() - center.Floor()) << 64);
  // AVX-512 runs with IFMA, if the processor has it, and then without.
  std::vector<Simd> sets = SupportedSimd();
  if (sets.back() == Simd::kAvx512 && table.has_ifma) sets.push_back(Simd::kAvx512);
  for (const Simd simd : sets) {
    const ScopedSimd scope(simd);
    std::vector<int64_t> out(draws.size());
    const auto check = [&](const char* kernel, const Doubt& doubt, int64_t whole = 0) {
      for (size_t i = 0; i < out.size(); ++i) {
        if (out[i] != kUndecided) {
          ASSERT_EQ(out[i] + whole, law.Quantile(draws[i]))
              << SimdName(simd) << " " << kernel << ", draw " << draws[i];
          continue;
        }
        ASSERT_TRUE(std::min<Integer>(draws[i], last - draws[i]) <= doubt.least ||
                    law.Clearance(draws[i]) <= doubt.gap)
            << SimdName(simd) << " " << kernel << ", draw " << draws[i];
      }
    };
    // These draws overflow the sieve, so there the coarse table has the last word on most.
    for (const size_t slots : {inverter.table().sieve.slots, size_t{0}}) {
      table.sieve.slots = slots;
      const Doubt doubt(slots > 0 ? table.sieve.coarse : table);
      const internal::IsochronousKernel kernel = internal::ChooseIsochronousKernel();
      kernel(table, bytes.data(), nullptr, inverter.Fix(center), out.size(), out.data());
      check("shared", doubt);
      if (is_double) {
        kernel(table, bytes.data(), centers.data(), {}, out.size(), out.data());
        check("doubles", doubt);
      }
      if (fraction.IsInteger()) {
        const std::vector<uint64_t> fractions(out.size(), fraction.numerator().get_ui());
        internal::ChooseIsochronousFractionKernel()(table, bytes.data(), fractions.data(), out.size(),
                                                    out.data());
        check("fractions", doubt, center.Floor().get_si());
      }
    }
    if (is_double) {
      const internal::LoneKernel lone = internal::ChooseLoneKernel(table);
      for (size_t i = 0; i < out.size(); ++i) out[i] = lone(table, &bytes[i * table.draw_bytes], center_bits);
      check("lone", Doubt(table));
    }
    if (const internal::AheadKernels ahead = internal::ChooseAheadKernels(table);
        is_double && ahead.prepare != nullptr) {
      std::array<uint64_t, internal::AheadKernels::kMostWords> words{};
      for (size_t i = 0; i < out.size(); ++i) {
        constexpr size_t kDraws = internal::AheadKernels::kMostDraws;
        const uint8_t* draw = &bytes[i * table.draw_bytes];
        if (i % kDraws == 0)
          ahead.prepare(table, draw, table.draw_bytes, std::min(kDraws, out.size() - i), words.data());
        out[i] = ahead.finish(table, draw, &words[i % kDraws], center_bits);
      }
      const Integer least =
          Integer(table.ahead->least_p.digits) >> (internal::kLimbBits - table.ahead->least_p.bits);
      check("ahead", Doubt(table, least, table.ahead->doubt));
    }
    if (simd == Simd::kAvx512) table.has_ifma = table.sieve.coarse.has_ifma = false;
  }
}

TEST(Isochronous, KernelsMatchMpfrAtEveryBoundary) {
  Rng rng = Rng::FromSeed(1);
  const std::pair<Width, int> cases[] = {{Width::Sigma(Rational(6, 5)), 256},
                                         {Width::Sigma(1.2), 40},
                                         {Width::Sigma(1.5), 64},
                                         {Width::Sigma(1.8), 100},
                                         {Width::Sigma(1.3), 86},
                                         {Width::Sigma(2), 152},
                                         {Width::Sigma(1.4), 176},
                                         {Width::Sigma(1.4), 238},
                                         {Width::S(8), 128},
                                         {Width::Sigma(8), 192},
                                         {Width::Sigma(64), 72}};
  for (const auto& [width, security] : cases) {
    const IsochronousInverter inverter(width, security);
    const auto random = [&] { return Rational(Integer(rng()), Integer(rng() >> 4 | 1)); };
    for (const Rational& center :
         {Rational(0), Rational(0.5), Rational(-1, 3), Rational(15, 32), random(),
          Rational(-random().ToDouble()), Rational(Integer(rng()), Integer(1) << 64)}) {
      ExpectKernelsMatch(inverter, center, rng);
    }
  }
}

TEST(Isochronous, KernelsReadEveryKindOfDouble) {
  Rng rng = Rng::FromSeed(2);
  const IsochronousInverter inverter(Width::Sigma(1.5), 64);
  for (const double center :
       {0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp-85, 0x1.23456789abcdfp-60, 0x1.23456789abcdfp-28,
        0x1.fffffffffffffp-2, 0.999, 1.0, 0x1.fffffffffffffp51, 0x1.fffffffffffffp61}) {
    ExpectKernelsMatch(inverter, center, rng);
    ExpectKernelsMatch(inverter, -center, rng);
  }
}

TEST(Isochronous, SpareLanesLeaveNothingUndecided) {
  const IsochronousInverter inverter(Width::Sigma(1.5), 64);
  const IsochronousTable& table = inverter.table();
  // The center at which the p of the spare lanes lies on a step of the cdf.
  const std::vector<uint8_t> filler(table.draw_bytes, 0x40);
  Integer digits;
  mpz_import(digits.get_mpz_t(), filler.size(), 1, 1, 0, 0, filler.data());
  const int64_t at_zero = Law(inverter.width(), 0, table.draw_bytes).Quantile(digits);
  mpq_class center = 0;
  for (int bit = 1; bit <= table.precision; ++bit) {
    const mpq_class next = center + mpq_class(1, Integer(1) << bit);
    if (Law(inverter.width(), next, table.draw_bytes).Quantile(digits) == at_zero) center = next;
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const auto is_undecided = [&](const std::vector<uint8_t>& bytes) {
      int64_t out = 0;
      return internal::ChooseIsochronousKernel()(table, bytes.data(), nullptr, inverter.Fix(center), 1,
                                                 &out) != 0;
    };
    EXPECT_TRUE(is_undecided(filler)) << SimdName(simd);
    EXPECT_FALSE(is_undecided(std::vector<uint8_t>(table.draw_bytes, 0x55))) << SimdName(simd);
  }
}

// A batch of random draws, some of which only the full table decides.
class SievedBatch {
 public:
  SievedBatch(const IsochronousInverter& inverter, size_t count, Rng& rng)
      : table_(inverter.table()),
        laws_{Law(inverter.width(), kCenters[0], table_.draw_bytes),
              Law(inverter.width(), kCenters[1], table_.draw_bytes)} {
    for (size_t i = 0; i < count; ++i) {
      kinds_.push_back(rng() % 2);
      draws_.emplace_back(Integer(rng()) << (8L * table_.draw_bytes - 64));
    }
  }

  void Harden(size_t i) {
    const std::vector<Integer>& edges = laws_[kinds_[i]].edges();
    draws_[i] =
        *std::upper_bound(edges.begin(), edges.end(), draws_[i]) + (i % 2 == 0 ? 2 : -2) * Doubt(table_).gap;
  }

  void ExpectUndecided(const std::vector<size_t>& undecided) const {
    std::vector<double> centers;
    std::vector<int64_t> expected;
    for (size_t i = 0; i < draws_.size(); ++i) {
      centers.push_back(kCenters[kinds_[i]]);
      expected.push_back(laws_[kinds_[i]].Quantile(draws_[i]));
    }
    for (const size_t i : undecided) expected[i] = kUndecided;
    const std::vector<uint8_t> bytes = ToBytes(draws_, table_.draw_bytes);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      std::vector<int64_t> out(draws_.size());
      const uint64_t verdict = internal::ChooseIsochronousKernel()(table_, bytes.data(), centers.data(), {},
                                                                   out.size(), out.data());
      EXPECT_EQ(verdict != 0, !undecided.empty()) << SimdName(simd);
      EXPECT_EQ(out, expected) << SimdName(simd);
    }
  }

 private:
  static constexpr double kCenters[] = {-41.3, 0.71};

  const IsochronousTable& table_;
  std::array<Law, 2> laws_;
  std::vector<size_t> kinds_;
  std::vector<Integer> draws_;
};

TEST(Isochronous, TheSieveDecidesAsManyRowsAsItHasSlots) {
  constexpr size_t kRow = internal::Sieve::kRowDraws;
  constexpr size_t kStretch = kRow * internal::Sieve::kMostRows;
  Rng rng = Rng::FromSeed(11);
  for (const int security : {64, 72, 128, 256}) {
    const IsochronousInverter inverter(Width::Sigma(1.5), security);
    const size_t slots = inverter.table().sieve.slots;
    ASSERT_GE(slots, 2);
    for (const size_t count : {size_t{203}, kStretch, kStretch + 300}) {
      SCOPED_TRACE("security " + std::to_string(security) + ", " + std::to_string(count) + " draws");
      SievedBatch batch(inverter, count, rng);
      batch.ExpectUndecided({});
      // The last stretch's slots go to the row before the last, with two such draws, and to the first rows.
      // The last row may overlap that one, but needs none.
      const size_t first = (count - 1) / kStretch * kStretch;
      const size_t last_row = (count - 1) / kRow * kRow;
      batch.Harden(last_row - 1);
      batch.Harden(last_row - kRow);
      for (size_t row = 0; row + 2 < slots; ++row) batch.Harden(first + row * kRow + row % kRow);
      if (first > 0) batch.Harden(first - 1);
      batch.ExpectUndecided({});
      // Now it takes the last slot, and then finds none.
      batch.Harden(count - 1);
      batch.ExpectUndecided({});
      batch.Harden(first + slots * kRow);
      batch.ExpectUndecided({count - 1});
    }
  }
}

// The chance that more rows need a slot than there are, by the binomial law.
TEST(Isochronous, TheSieveOverflowsAsRarelyAsTheTableSays) {
  for (const auto& [sigma, security] : {std::pair(1.2, 40), {1.5, 64}, {1.5, 128}, {8.0, 128}, {64.0, 100}}) {
    const IsochronousTable table = IsochronousTable::Build(Width::Sigma(sigma), security);
    const auto share = [](const TailTable& tails) {
      return std::ldexp(
          static_cast<double>(8 * tails.thresholds.size() * tails.margin + 2 * tails.thresholds.back()),
          -tails.precision);
    };
    constexpr double kRows = internal::Sieve::kMostRows;
    constexpr double kRowDraws = internal::Sieve::kRowDraws;
    double overflow = 1;
    for (size_t i = 0; i <= table.sieve.slots; ++i) {
      const auto taken = static_cast<double>(i);
      overflow *= kRowDraws * share(table.sieve.coarse) * (kRows - taken) / (taken + 1);
    }
    EXPECT_LE(std::log2(share(table) + overflow / (kRows * kRowDraws)), table.undecided_log2) << sigma;
  }
}

TEST(Isochronous, ArbSettlesWhatTheKernelLeaves) {
  Rng rng = Rng::FromSeed(3);
  const IsochronousInverter inverter(Width::Sigma(1.5), 64);
  const IsochronousTable& table = inverter.table();
  const double center = -41.3;
  const Law law(inverter.width(), center, table.draw_bytes);
  const std::vector<Integer> draws = AimedDraws(table, law, rng);
  const std::vector<uint8_t> bytes = ToBytes(draws, table.draw_bytes);
  const std::vector<double> centers(draws.size(), center);
  std::vector<int64_t> out(draws.size());
  internal::ChooseIsochronousKernel()(table, bytes.data(), centers.data(), {}, out.size(), out.data());
  ASSERT_GT(std::count(out.begin(), out.end(), kUndecided), 50);
  std::vector<int64_t> expected(draws.size());
  std::transform(draws.begin(), draws.end(), expected.begin(),
                 [&](const Integer& u) { return law.Quantile(u); });
  inverter.Invert(bytes.data(), centers, out);
  EXPECT_EQ(out, expected);
  std::fill(out.begin(), out.end(), 0);
  inverter.Invert(bytes.data(), center, inverter.Fix(center), out);
  EXPECT_EQ(out, expected);
}

TEST(Isochronous, TheTableAroundZeroMatchesMpfrOnBothSidesOfEveryEdge) {
  const std::pair<Width, int> cases[] = {
      {Width::Sigma(1.2), 8}, {Width::S(8), 37},     {Width::Sigma(19.5), 10}, {Width::Sigma(3), 13},
      {Width::Sigma(7), 19},  {Width::Sigma(2), 24}, {Width::Sigma(2), 27},    {Width::Sigma(5), 30},
      {Width::Sigma(2), 34},  {Width::Sigma(64), 11}};
  Rng rng = Rng::FromSeed(8);
  for (const auto& [width, draw_bytes] : cases) {
    const internal::CenteredTable table(width, draw_bytes);
    const Law law(width, 0, draw_bytes);
    const Integer one = Integer(1) << (8L * draw_bytes);
    std::vector<Integer> draws = {0, one - 1, one / 2, one / 2 - 1};
    for (const Integer& edge : law.edges()) {
      // One limb alone differs, and those below it point the other way.
      const Integer step = Integer(1) << (rng() % (8L * draw_bytes));
      draws.insert(draws.end(), {edge - 1, edge, edge - step, edge + step - 1});
    }
    std::erase_if(draws, [&](const Integer& draw) { return draw < 0 || draw >= one; });
    EXPECT_EQ(table.max_magnitude, -law.Quantile(0));
    const std::vector<uint8_t> bytes = ToBytes(draws, draw_bytes);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      std::vector<int32_t> out(draws.size());
      internal::ChooseCenteredKernel(table)(table, bytes.data(), out.size(), out.data());
      for (size_t i = 0; i < out.size(); ++i)
        ASSERT_EQ(out[i], law.Quantile(draws[i])) << SimdName(simd) << " " << width.Describe();
    }
  }
}

// The conditions of the distance bound, at each step of the sum, in doubles and with the true η.
TEST(Isochronous, EachConvolutionIsSmoothAndHasTheRightWidth) {
  for (const int security : {40, 64, 128, 256, internal::Convolution::kMaxSecurity}) {
    for (int step = 0; step <= 86; ++step) {
      const double sigma = step == 0 ? std::nextafter(64, 65) : std::exp2(6 + step / 2.0);
      const internal::ConvolutionPlan plan(Width::Sigma(sigma), security);
      const double base = plan.base.ApproximateSigma();
      double width = base;
      for (size_t i = plan.multipliers.size(); i-- > 0;) {
        const double wider = std::hypot(static_cast<double>(plan.multipliers[i]) * width, base);
        const double tau = width * base / wider;
        ASSERT_GT(2 * std::numbers::pi * std::numbers::pi * tau * tau * std::numbers::log2e, security + 10.1)
            << sigma;
        width = wider;
      }
      ASSERT_NEAR(width / sigma, 1, 1e-14);
      ASSERT_LE(base, 32);
      ASSERT_LE(plan.multipliers.size(), 16);
      ASSERT_LE(plan.distance_log2, -security - 2) << sigma;
    }
  }
}

// The low digits show a gap between the multiples of a multiplier, which wide bins would hide.
TEST(Isochronous, WideDrawsPassChiSquare) {
  for (const auto& [sigma, center] : {std::pair(64.5, 0.3), {215.0, 0.0}, {1e5, -7.5}, {0x1p49, 0.25}}) {
    const Isochronous sampler(Width::Sigma(sigma), {.security = 40});
    Rng rng = Rng::FromSeed(9);
    std::vector<int64_t> out(100000);
    sampler.Sample(center, rng, out);
    EXPECT_GT(testing::GaussianPValue(out, sigma, center), testing::kFalseAlarmRate) << sigma;
    const int64_t modulus = internal::ConvolutionPlan(sampler.width(), 40).multipliers[0];
    std::vector<uint64_t> counts(modulus);
    for (const int64_t value : out) ++counts[(value % modulus + modulus) % modulus];
    EXPECT_GT(testing::ChiSquarePValue(counts, std::vector<double>(modulus, 1)), testing::kFalseAlarmRate)
        << sigma;
  }
}

TEST(Isochronous, EveryCallGivesTheSameDrawsAtEveryWidth) {
  for (const Width& width : {Width::Sigma(1.5), Width::S(1000), Width::Sigma(0x1p49)}) {
    std::vector<int64_t> expected;
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Isochronous sampler(width, {.security = 48});
      Rng rng = Rng::FromSeed(10);
      std::vector<int64_t> draws;
      for (const double center : {0.0, -5.0, 0x1.8p61, 0.375}) {
        std::vector<int64_t> singles(300);
        rng.Seek(1);
        for (int64_t& value : singles) value = sampler.Sample(center, rng);
        EXPECT_EQ(rng.position(), 1 + 300 * sampler.leading_bytes());
        std::vector<int64_t> out(singles.size());
        rng.Seek(1);
        sampler.Sample(std::vector(out.size(), center), rng, out);
        EXPECT_EQ(out, singles);
        rng.Seek(1);
        sampler.Sample(Rational(center), rng, out);
        EXPECT_EQ(out, singles);
        draws.insert(draws.end(), out.begin(), out.end());
      }
      if (expected.empty()) expected = draws;
      EXPECT_EQ(draws, expected) << SimdName(simd);
    }
  }
}

TEST(Isochronous, HonoursSecurityAtTheEndsOfEveryRange) {
  for (const double sigma : {1.2, 64.0}) {
    for (const int security : {kMinSecurity, 49, 128, kMaxSecurity}) {
      const IsochronousTable table = IsochronousTable::Build(Width::Sigma(sigma), security);
      EXPECT_LE(table.distance_log2, -security);
      EXPECT_LE(table.undecided_log2, -security);
      EXPECT_LE(table.limbs, internal::kMaxLimbs);
    }
  }
}

TEST(Isochronous, PassesChiSquare) {
  for (const double sigma : {1.2, 8.0, 64.0}) {
    const Isochronous sampler(Width::Sigma(sigma), {.security = 64});
    for (const double center : {0.999, -0x1p-60, -2.5}) {
      Rng rng = Rng::FromSeed(4);
      std::vector<int64_t> samples(100000);
      sampler.Sample(std::vector(samples.size(), center), rng, samples);
      EXPECT_GT(testing::GaussianPValue(samples, sigma, center), testing::kFalseAlarmRate) << sigma;
    }
  }
}

TEST(Isochronous, OutputIgnoresSplitsAndInstructionSets) {
  std::vector<double> centers(2000);
  Rng rng = Rng::FromSeed(5);
  for (double& center : centers) center = static_cast<double>(static_cast<int64_t>(rng())) * 0x1p-58;
  const Isochronous reference(Width::Sigma(1.5));
  std::vector<int64_t> expected;
  expected.reserve(centers.size());
  rng = Rng::FromSeed(6);
  const Integer far = Integer(1) << 70;
  for (const double center : centers) {
    expected.push_back(Integer(reference.Sample(Rational(mpq_class(center) + far), rng) - far).get_si());
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const Isochronous sampler(Width::Sigma(1.5));
    for (const size_t batch : {1, 3, 65, 2000}) {
      rng = Rng::FromSeed(6);
      std::vector<int64_t> out(centers.size());
      for (size_t i = 0; i < out.size(); i += batch) {
        const size_t count = std::min(batch, out.size() - i);
        sampler.Sample(std::span(centers).subspan(i, count), rng, std::span(out).subspan(i, count));
      }
      EXPECT_EQ(out, expected) << SimdName(simd) << ", batches of " << batch;
      EXPECT_EQ(rng.position(), 18 * out.size());
    }
  }
  rng = Rng::FromSeed(7);
  reference.Sample(Rational(1, 4), rng, expected);
  rng = Rng::FromSeed(7);
  for (const int64_t sample : expected) ASSERT_EQ(reference.Sample(0.25, rng), sample);
}

TEST(Isochronous, RefusesBadParameters) {
  EXPECT_THROW(Isochronous(Width::Sigma(0x1p49 + 1)), OutOfRange);
  try {
    const Isochronous sampler(Width::Sigma(1.19));
    ADD_FAILURE();
  } catch (const OutOfRange& error) {
    EXPECT_NE(std::string(error.what()).find("from 1.2 to 2^49; "), std::string::npos);
  }
  for (const int security : {39, 257}) EXPECT_THROW(Isochronous(Width::Sigma(2), {security}), OutOfRange);
}

TEST(Isochronous, KeepsAnIntegerCenterExact) {
  const Isochronous sampler(Width::Sigma(1.25), {.security = 40});
  Rng rng = Rng::FromSeed(3);
  Rng same = Rng::FromSeed(3);
  for (const int64_t center : {int64_t{-5}, (int64_t{1} << 60) + 100, (int64_t{1} << 62) - 1}) {
    EXPECT_EQ(sampler.Sample(center, rng), sampler.Sample(Rational(center), same));
  }
  EXPECT_THROW(sampler.Sample(-(int64_t{1} << 62), rng), OutOfRange);
  EXPECT_THROW(sampler.Sample(UINT64_MAX, rng), OutOfRange);
}

TEST(Isochronous, RefusesBadCentersBeforeDrawing) {
  const Isochronous sampler(Width::Sigma(2), {.security = 40});
  Rng rng = Rng::FromSeed(8);
  std::vector<int64_t> out(2);
  using Limits = std::numeric_limits<double>;
  for (const double center : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    EXPECT_THROW(sampler.Sample(std::vector{0.0, center}, rng, out), InvalidArgument);
  }
  for (const double center : {0x1p62, -0x1p62}) {
    EXPECT_THROW(sampler.Sample(center, rng), OutOfRange);
    EXPECT_THROW(sampler.Sample(Rational(center), rng, out), OutOfRange);
  }
  EXPECT_THROW(sampler.Sample(std::vector{0.0}, rng, out), InvalidArgument);
  sampler.Sample(std::span<const double>(), rng, {});
  EXPECT_EQ(rng.position(), 0U);
}

}  // namespace
}  // namespace offcenter
