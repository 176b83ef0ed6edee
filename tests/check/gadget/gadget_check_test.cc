// Each of the 9 checks of a correct sampler has the default false-alarm rate, 10^-6.
#include "offcenter/check/gadget_check.h"

#include <gtest/gtest.h>

#include <set>

#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/tests/check/gadget/textbook_sampler.h"

namespace offcenter::testing {
namespace {

using Verdict = CheckReport::Verdict;

GadgetKey KeyOf(const GadgetParameters& parameters) {
  Rng rng = Rng::FromSeed(1);
  return GenerateGadgetKey(parameters, rng);
}

CheckReport CheckTextbook(const GadgetKey& key, Fault fault, int count) {
  const Width width = Width::Sigma(GadgetPreimageSampler::LeastSigma(key));
  const TextbookSampler sampler(key, width.ApproximateSigma(), fault);
  GadgetCheck check(key, width);
  Rng rng = Rng::FromSeed(2);
  for (int i = 0; i < count; ++i) {
    const std::vector<int64_t> target = key.public_key().ring().Uniform(rng);
    check.Add(target, sampler.Sample(target, rng));
  }
  return check.Report();
}

// The equation and both blocks' variances pass, and `test` fails with these words.
void ExpectCaught(const CheckReport& report, const std::string& test, const std::string& words) {
  EXPECT_EQ(report.verdict, Verdict::kFail) << report.ToText();
  for (const CheckReport::Finding& finding : report.findings) {
    if (std::set<std::string>{"equation", "top variance", "bottom variance"}.contains(finding.test)) {
      EXPECT_FALSE(finding.failed) << report.ToText();
    } else if (finding.test == test) {
      EXPECT_TRUE(finding.failed && finding.detail.find(words) != std::string::npos) << report.ToText();
    }
  }
}

TEST(GadgetCheck, CatchesEachPlantedFaultThoughTheVariancesStayRight) {
  const GadgetKey key = KeyOf({.degree = 64, .q = 257});
  EXPECT_EQ(CheckTextbook(key, Fault::kNone, 3000).verdict, Verdict::kPass);
  ExpectCaught(CheckTextbook(key, Fault::kConjugatedFactor, 200), "top shape", "wrong conjugate");
  ExpectCaught(CheckTextbook(key, Fault::kMissingTranspose, 3000), "top shape", "wrong transpose");
  ExpectCaught(CheckTextbook(key, Fault::kDigitWidth, 600), "digits", "digit 5");
  const GadgetKey small = KeyOf({.degree = 8, .q = 4, .trapdoor_width = Width::Sigma(0.5)});
  ExpectCaught(CheckTextbook(small, Fault::kUnpulledTop, 300), "cross shape", "between the blocks");
}

TEST(GadgetCheck, PassesTheLibrarysPreimages) {
  for (const GadgetParameters& parameters :
       {GadgetParameters{256, 12289}, GadgetParameters{1, 12289, 6, 4}, GadgetParameters{2, 5, 1, 3},
        GadgetParameters{16, 1000003, 3, 14}, GadgetParameters{8, int64_t{1} << 62, 1, 1 << 21}}) {
    const GadgetKey key = KeyOf(parameters);
    const ModularRing& ring = key.public_key().ring();
    const size_t rank = parameters.rank;
    Rng rng = Rng::FromSeed(2);
    GadgetVariant variant;
    std::optional<Width> bottom;
    if (rank > 1) {
      variant = {GadgetTag(ring, ring.Uniform(rng)),
                 GadgetExtension(ring, PolyMatrix(rank, 1, ring.degree(), ring.Uniform(rng, rank)))};
      bottom = Width::Sigma(3 * parameters.base);
    }
    const Width top = Width::Sigma(GadgetPreimageSampler::LeastSigma(key, {}, bottom));
    const GadgetPreimageSampler sampler(key, {top, bottom.value_or(top)});
    GadgetCheck check(key, sampler.widths());
    IntegerVector x;
    for (int i = 0; i < (parameters.degree > 16 ? 1000 : 5000); ++i) {
      const std::vector<int64_t> target = ring.Uniform(rng, rank);
      sampler.Sample(target, rng, x, variant);
      check.Add(target, x, variant);
    }
    EXPECT_EQ(check.Report().verdict, Verdict::kPass) << check.Report().ToText();
  }
}

TEST(GadgetCheck, JudgesTheEquationTheWidthAndRepeats) {
  const GadgetKey key = KeyOf({.degree = 16, .q = 12289});
  const GadgetPublicKey& open = key.public_key();
  const GadgetPreimageSampler sampler(key, Width::Sigma(1000));
  const auto verdict = [&](GadgetCheck check, int targets, int64_t shift = 0) {
    IntegerVector x;
    for (int i = 0; i < 600; ++i) {
      std::vector<int64_t> target = open.ring().Hash("", std::to_string(i % targets));
      sampler.SampleDerandomized(target, Key::FromNumber(1), x);
      if (i == 599) target[3] += shift;
      check.Add(target, x);
    }
    return check.Report().verdict;
  };
  const Width width = Width::Sigma(1000);
  EXPECT_EQ(verdict({key, width}, 100, -12289), Verdict::kPass);
  EXPECT_EQ(verdict({key, width}, 100, 1), Verdict::kFail);
  EXPECT_EQ(verdict({key, width}, 99), Verdict::kInconclusive);
  EXPECT_EQ(verdict({key, Width::Sigma(1020)}, 600), Verdict::kFail);
  EXPECT_EQ(verdict({key, Width::Sigma(30)}, 600), Verdict::kInconclusive);
  EXPECT_EQ(verdict({open, width}, 600), Verdict::kPass);
  EXPECT_EQ(verdict({open, {Width::Sigma(1060), width}}, 600), Verdict::kFail);
  EXPECT_EQ(verdict({GadgetPublicKey(open.q(), 2, open.a()), width}, 600), Verdict::kInconclusive);
}

}  // namespace
}  // namespace offcenter::testing
