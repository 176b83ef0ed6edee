// Each step of the constant-time route, on inputs aimed at the edges of what it may decide.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "offcenter/peikert/methods/constant_time/fixed_matrix.h"
#include "offcenter/peikert/methods/constant_time/inversion.h"
#include "offcenter/peikert/methods/constant_time/secret_center.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::internal {
namespace {

Integer ScaledCdf(const Width& width, const Rational& t, long bits) {
  Ball cdf = Cdf(width, t, 256);
  arb_mul_2exp_si(cdf, cdf, bits);
  return cdf.Lower().Floor();
}

// The draw for a p that starts with these bytes and goes on with `further` many times.
Integer Quantile(const Width& width, const Rational& center, std::span<const uint8_t> leading,
                 uint8_t further) {
  std::vector<uint8_t> digits(leading.rbegin(), leading.rend());
  digits.insert(digits.end(), 5, further);
  digits.push_back(0x80);
  return ExactQuantile(width, center, Probability::FromBytes(digits));
}

// With the least significant first, and room after them.
std::vector<uint8_t> BytesOf(const Integer& value) {
  std::vector<uint8_t> bytes(16);
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, value.get_mpz_t());
  return bytes;
}

TEST(CenteredScan, DecidesAllButTheWordsThatHoldAValueOfTheCdf) {
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const int sigma : {1, 4}) {
      const Width width = Width::Sigma(sigma);
      const CenteredScan scan(width);
      for (long v = -10L * sigma; v < 10L * sigma; ++v) {
        const Integer edge = ScaledCdf(width, v, 64);
        for (const int offset : {-1, 0, 1}) {
          const Integer word = edge + offset;
          if (word < 0 || !word.fits_ulong_p()) continue;
          std::vector<uint64_t> words(CenteredScan::kGroup, uint64_t{1} << 63);
          std::vector<uint64_t> out(words.size());
          const size_t lane = static_cast<size_t>(3 * v + offset) % words.size();
          words[lane] = word.get_ui();
          const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
          const bool is_decided = scan.Invert(bytes, words.size(), out.data()) == 0;
          const Integer least = Quantile(width, {}, {bytes + 8 * lane, 8}, 0);
          ASSERT_EQ(is_decided, least == Quantile(width, {}, {bytes + 8 * lane, 8}, 255))
              << v << " " << offset;
          if (is_decided) {
            ASSERT_EQ(static_cast<int64_t>(out[lane]), least) << v << " " << offset;
          }
        }
      }
    }
  }
}

// A decided draw must hold for each center within the accuracy and for all further digits. And the band of
// undecided p around each value of the cdf must be no wider than the reported chance allows.
TEST(UncertainRounding, DecidesOnlyWhatTheWholeIntervalGives) {
  std::mt19937_64 random(1);
  for (const auto& [sigma, accuracy] : {std::pair(1.2, 57), std::pair(2.25, 64), std::pair(64.0, 57)}) {
    const Width width = Width::Sigma(sigma);
    const UncertainRounding rounding(width, accuracy);
    const mpq_class radius = mpq_class(1) >> accuracy;
    const double band = std::ldexp(rounding.undecided(), 80) / (20 * sigma);
    for (const double deviations : {-9.0, -3.0, -0.4, 0.0, 1.0, 8.5}) {
      const uint64_t fraction = deviations == 0 ? 0 : random();
      const mpq_class center = mpq_class(Integer(fraction)) >> 64;
      const Integer edge = ScaledCdf(width, Rational(std::lround(deviations * sigma) - center), 80);
      for (int step = 0; std::pow(1.7, step) < 4 * band; ++step) {
        const double distance = std::pow(1.7, step);
        for (const Integer& p : {Integer(edge - Integer(distance)), Integer(edge + Integer(distance))}) {
          if (p < 0 || (p >> 80) != 0) continue;
          const std::vector<uint8_t> bytes = BytesOf(p);
          const std::span leading = std::span(bytes).first(10);
          int64_t draw = 0;
          if (rounding.Invert(bytes.data(), &fraction, 1, &draw) != 0) {
            EXPECT_TRUE(distance < band || std::abs(deviations) > 4) << sigma << " " << deviations;
            continue;
          }
          ASSERT_EQ(draw, Quantile(width, Rational(center - radius), leading, 0)) << sigma << " " << distance;
          ASSERT_EQ(draw, Quantile(width, Rational(center + radius), leading, 255))
              << sigma << " " << distance;
        }
      }
    }
  }
}

// Inputs at their limit, all of which falls into one slot or one coefficient, and an entry at its own.
TEST(FixedMatrix, IsExactAtItsLimitsInEachPrecision) {
  constexpr size_t kDegree = 128;
  const Transforms transforms(kDegree);
  const BallTransform balls(kDegree, 400);
  size_t limbs = 0;
  for (const auto& [input_bits, entry_bits] : {std::pair(17, 17), {35, 35}, {55, 55}, {55, 110}}) {
    std::vector<Integer> entry(kDegree);
    std::vector<int64_t> wave(kDegree);
    for (size_t m = 0; m < kDegree; ++m) {
      const double cosine = std::cos(M_PI * static_cast<double>(m) / kDegree);
      entry[m] = Integer(std::ldexp(cosine, entry_bits)) + m;
      wave[m] = std::llround(std::ldexp(cosine, input_bits)) | 1;
    }
    std::vector<int64_t> spike(kDegree, 1);
    spike[5] = (int64_t{8} << input_bits) - 1;
    const Slots slots = balls.Forward(entry);
    const auto matrix = FixedMatrix::Make(
        transforms, kPlain, {{FixedMatrix::Input::Kind::kIntegers, std::ldexp(8.01, input_bits)}},
        [&, limit = std::ldexp(64.1, entry_bits)](long) {
          return FixedMatrix::Columns{{{0, &slots, Ball(1), limit}}};
        });
    ASSERT_TRUE(matrix);
    EXPECT_EQ(matrix->precision().limbs, ++limbs);
    FixedMatrix::Workspace workspace = matrix->MakeWorkspace();
    for (const std::vector<int64_t>& input : {wave, spike}) {
      std::vector<uint64_t> out(2 * kDegree);
      matrix->Load(0, {{reinterpret_cast<const uint64_t*>(input.data())}}, workspace);
      matrix->Multiply(0, workspace, {out.data(), 2});
      const Polynomial product = Multiply(entry, {input.begin(), input.end()});
      for (size_t m = 0; m < kDegree; ++m) {
        const Integer difference = (Integer(out[2 * m + 1]) << 64) + out[2 * m] - product[m];
        ASSERT_TRUE(mpz_divisible_2exp_p(difference.get_mpz_t(), 128)) << limbs << " " << m;
      }
    }
  }
}

TEST(SecretResidues, AreThoseOfADivision) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto q =
        static_cast<int64_t>(trial < 62 ? uint64_t{2} << trial : (random() >> (2 + trial % 61)) + 2);
    const int64_t last = INT64_MAX / q * q;
    const std::vector<int64_t> values = {INT64_MIN,
                                         INT64_MAX,
                                         last,
                                         last - 1,
                                         -last,
                                         -last - 1,
                                         0,
                                         -1,
                                         q,
                                         q - 1,
                                         static_cast<int64_t>(random())};
    std::vector<int64_t> residues(values.size());
    SecretResidues(values, Modulus(q), residues.data());
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(residues[i], (values[i] % q + q) % q) << q;
  }
}

}  // namespace
}  // namespace offcenter::internal
