// Each check of a correct sampler has the default false-alarm rate, 10^-6.
#include "offcenter/check/gadget_check.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/sampler/uniform/uniform.h"
#include "offcenter/tests/check/gadget/textbook_sampler.h"
#include "offcenter/tests/peikert/refusal.h"

namespace offcenter::testing {
namespace {

using Verdict = CheckReport::Verdict;

GadgetKey KeyOf(const GadgetParameters& parameters) {
  Rng rng = Rng::FromSeed(1);
  return GenerateGadgetKey(parameters, rng);
}

// At the least top width, beside this bottom one.
GadgetPreimageSampler NarrowestSampler(const GadgetKey& key,
                                       const std::optional<Width>& bottom = std::nullopt) {
  const Width top = Width::Sigma(GadgetPreimageSampler::LeastSigma(key, {}, bottom));
  return {key, {top, bottom.value_or(top)}};
}

// Of the weight 5, with one term moved.
GadgetTag SparseTag(const ModularRing& ring, size_t shift = 0) {
  std::vector<int64_t> h(ring.degree());
  for (const size_t power : {0, 1, 4, 9, 11}) h[power] = 1;
  std::swap(h[1], h[(1 + shift) % h.size()]);
  return {ring, h};
}

IntegerVector Approximate(const GadgetMatrix& key, const IntegerVector& x) {
  const std::vector<Integer> all = x.ToIntegers();
  return IntegerVector(std::span(all).subspan(key.target_size()));
}

struct Trial {
  std::optional<Width> bottom = std::nullopt;
  // They take turns.
  std::vector<GadgetVariant> variants = {{}};
  bool is_approximate = false;
};

CheckReport CheckTextbook(const GadgetKey& key, Fault fault, int count, const Trial& trial = {}) {
  const GadgetPreimageSampler own = NarrowestSampler(key, trial.bottom);
  const GadgetWidths widths = {own.widths().top, own.widths().bottom, own.first_width()};
  std::vector<TextbookSampler> samplers;
  samplers.reserve(trial.variants.size());
  for (const GadgetVariant& variant : trial.variants) samplers.emplace_back(key, widths, fault, variant);
  GadgetCheck check(key, {widths.top, widths.bottom});
  Rng rng = Rng::FromSeed(2);
  for (int i = 0; i < count; ++i) {
    const std::vector<int64_t> target = key.ring().Uniform(rng);
    const IntegerVector x = samplers[i % samplers.size()].Sample(target, rng);
    const GadgetVariant& variant = trial.variants[i % samplers.size()];
    trial.is_approximate ? check.AddApproximate(target, Approximate(key, x), variant)
                         : check.Add(target, x, variant);
  }
  return check.Report();
}

// `test` fails with these words. The equation passes, and so does each block's variance unless it is that
// test.
void ExpectCaught(const CheckReport& report, const std::string& test, const std::string& words) {
  EXPECT_EQ(report.verdict, Verdict::kFail) << report.ToText();
  bool is_caught = false;
  for (const CheckReport::Finding& finding : report.findings) {
    if (finding.test == test) {
      is_caught = finding.failed && finding.detail.find(words) != std::string::npos;
    } else if (finding.test == "equation" || finding.test.ends_with("variance")) {
      EXPECT_FALSE(finding.failed) << report.ToText();
    }
  }
  EXPECT_TRUE(is_caught) << report.ToText();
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

TEST(GadgetCheck, CatchesFaultsInResidueForm) {
  const GadgetKey key = KeyOf({.degree = 64, .q = {7, 9, 64}});
  EXPECT_EQ(CheckTextbook(key, Fault::kNone, 1000).verdict, Verdict::kPass);
  ExpectCaught(CheckTextbook(key, Fault::kConjugatedTrapdoor, 300), "top shape", "wrong conjugate");
  ExpectCaught(CheckTextbook(key, Fault::kDigitWidth, 1000), "digits", "digit 5 mod 64");
}

TEST(GadgetCheck, CatchesFaultsUnderDroppedDigits) {
  const GadgetKey key = KeyOf({.degree = 64, .q = 1000003, .base = 8, .drop = 3, .tag_bound = 5});
  const Width bottom = Width::Sigma(30);
  const std::vector<GadgetVariant> tags = {{SparseTag(key.ring())}, {SparseTag(key.ring(), 20)}};
  for (const bool is_approximate : {false, true}) {
    const Trial trial = {bottom, tags, is_approximate};
    EXPECT_EQ(CheckTextbook(key, Fault::kNone, 600, trial).verdict, Verdict::kPass);
    ExpectCaught(CheckTextbook(key, Fault::kConjugatedTrapdoor, 100, trial), "cross shape", "imaginary part");
    ExpectCaught(CheckTextbook(key, Fault::kForgottenDigits, 100, trial), "first variance", "");
    ExpectCaught(CheckTextbook(key, Fault::kForgottenTag, 200, trial), "tag shape",
                 "forgets the dropped digits");
  }
  ExpectCaught(CheckTextbook(key, Fault::kForgottenDigits, 2000, {bottom}), "first variance", "");
}

// H·H* has i off its diagonal. Each preimage gets H times more noise, and whichever target it then has.
TEST(GadgetCheck, SeesTheImaginaryPartOfAMatrixTagWithoutR) {
  const GadgetKey key = KeyOf({.degree = 32, .q = 1000003, .rank = 2, .base = 8, .drop = 2});
  const GadgetPreimageSampler sampler(key);
  PolyMatrix h(2, 2, 32);
  h.at(0, 0)[0] = h.at(1, 1)[0] = h.at(1, 0)[16] = 1;
  const GadgetVariant variant = {GadgetTag(key.ring(), h)};
  const auto reach = static_cast<int64_t>(sampler.first_width().ApproximateSigma() / 2);
  GadgetCheck check(key.public_key(), sampler.widths());
  Rng rng = Rng::FromSeed(2);
  IntegerVector x;
  std::vector<int64_t> noise(key.target_size());
  for (int i = 0; i < 1000; ++i) {
    sampler.Sample(key.ring().Uniform(rng, 2), rng, x, variant);
    SampleUniform(-reach, reach, rng, noise);
    const IntegerVector extra = key.ring().Centered(key.ring().Multiply(h, noise));
    std::vector<Integer> all = x.ToIntegers();
    for (size_t m = 0; m < extra.size(); ++m) all[m] += extra[m];
    x.Assign(all);
    check.Add(key.Image(x, variant), x, variant);
  }
  const CheckReport report = check.Report();
  const auto found = std::ranges::find(report.findings, "tag shape", &CheckReport::Finding::test);
  EXPECT_TRUE(found != report.findings.end() && found->failed &&
              found->detail.find("imaginary") != std::string::npos)
      << report.ToText();
}

TEST(GadgetCheck, CatchesAConjugateUnderADelegatedKey) {
  const GadgetKey child =
      GadgetPreimageSampler(KeyOf({.degree = 32, .q = 4093, .base = 8})).Delegate("alice");
  EXPECT_EQ(CheckTextbook(child, Fault::kNone, 1000).verdict, Verdict::kPass);
  ExpectCaught(CheckTextbook(child, Fault::kConjugatedTrapdoor, 200), "top shape", "wrong conjugate");
}

// With the secret key and with the public one.
void ExpectOwnPass(const GadgetKey& key, const Trial& trial, int count) {
  const GadgetPreimageSampler sampler = NarrowestSampler(key, trial.bottom);
  GadgetCheck secret(key, sampler.widths());
  GadgetCheck open(key.public_key(), sampler.widths());
  Rng rng = Rng::FromSeed(2);
  IntegerVector x;
  for (int i = 0; i < count; ++i) {
    const std::vector<int64_t> target = key.ring().Uniform(rng, key.rank());
    const GadgetVariant& variant = trial.variants[i % trial.variants.size()];
    sampler.Sample(target, rng, x, variant);
    secret.Add(target, x, variant);
    trial.is_approximate ? open.AddApproximate(target, Approximate(key, x), variant)
                         : open.Add(target, x, variant);
  }
  for (const GadgetCheck* check : {&secret, &open})
    EXPECT_EQ(check->Report().verdict, Verdict::kPass) << check->Report().ToText();
}

TEST(GadgetCheck, PassesTheLibrarysPreimagesUnderEachKindOfKey) {
  const GadgetKey residues =
      KeyOf({.degree = 32, .q = {257, 1000, 4093}, .rank = 2, .base = 8, .order = GadgetOrder::kDigits});
  ExpectOwnPass(residues, {}, 1000);
  const GadgetKey child =
      GadgetPreimageSampler(KeyOf({.degree = 32, .q = {4093, 4091}, .base = 64})).Delegate("a");
  ExpectOwnPass(GadgetPreimageSampler(child).Delegate("b"), {}, 500);

  const GadgetKey key =
      KeyOf({.degree = 32, .q = 1000003, .rank = 2, .base = 8, .drop = 3, .order = GadgetOrder::kDigits});
  PolyMatrix h(2, 2, 32);
  h.at(0, 0)[0] = h.at(1, 1)[0] = h.at(1, 1)[2] = 2;
  h.at(0, 1)[1] = h.at(1, 0)[5] = -3;
  ExpectOwnPass(key, {Width::Sigma(30), {{}, {SparseTag(key.ring())}, {GadgetTag(key.ring(), h)}}, true},
                3000);
  const GadgetKey plain = KeyOf({.degree = 1, .q = 1000003, .rank = 2, .base = 8, .drop = 2});
  ExpectOwnPass(plain, {std::nullopt, {{GadgetTag(plain.ring(), PolyMatrix(2, 2, 1, {{1, 5, 0, 2}}))}}, true},
                3000);
}

TEST(GadgetCheck, JudgesApproximatePreimagesByTheirError) {
  const auto report = [](int64_t q, int64_t shift) {
    const GadgetKey key = KeyOf({.degree = 16, .q = q, .base = 8, .drop = 1});
    const GadgetPreimageSampler sampler(key);
    GadgetCheck check(key, sampler.widths());
    Rng rng = Rng::FromSeed(2);
    IntegerVector x;
    for (int i = 0; i < 100; ++i) {
      std::vector<int64_t> target = key.ring().Uniform(rng);
      sampler.Sample(target, rng, x);
      if (i == 99) target[3] += shift;
      check.AddApproximate(target, Approximate(key, x));
    }
    return check.Report();
  };
  EXPECT_EQ(report(1000003, 1).verdict, Verdict::kPass);
  EXPECT_EQ(report(1000003, 50000).verdict, Verdict::kFail);
  EXPECT_NE(report(4093, 0).conclusion.find("may wrap around q"), std::string::npos);

  const Width width = Width::Sigma(5000);
  ExpectRefusal<InvalidArgument>(
      [&] {
        GadgetCheck(KeyOf({.degree = 4}), {width, width, width});
      },
      "dropped digits");
  ExpectRefusal<OutOfRange>(
      [&] {
        GadgetCheck(KeyOf({.degree = 4, .drop = 1}), {width, Width::Sigma(2)});
      },
      "bottom block");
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
    const GadgetPreimageSampler sampler = NarrowestSampler(key, bottom);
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
