#include "offcenter/catalogue/schemes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <string>

#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/store/saved_file.h"
#include "offcenter/tests/peikert/ntru/prototype_keys.h"
#include "offcenter/tests/peikert/refusal.h"

namespace offcenter::catalogue {
namespace {

using testing::ExpectRefusal;
using testing::HalfKey;

Options Named(std::string_view name) { return Options().SetText("scheme", name); }

double SigmaOf(const Scheme& scheme) { return Rational::Parse(scheme.sigma).ToDouble(); }

// What σ must be over the longest row or slot: η or r, times √q.
double UnitOf(const Scheme& scheme) {
  const double odds = 1 + 1 / Rational::Parse(scheme.smoothing).ToDouble();
  const double eta = std::sqrt(std::log(4 * static_cast<double>(scheme.degree) * odds) / 2) / M_PI;
  return (scheme.r.empty() ? eta : Rational::Parse(scheme.r).ToDouble()) * std::sqrt(scheme.q);
}

void ExpectAnswers(const Sampler& listed, const Scheme& scheme) {
  const TrapdoorSampler& sampler = *listed.As<TrapdoorSampler>();
  EXPECT_EQ(sampler.parameters(), scheme.parameters());
  const std::vector<int64_t> target = sampler.Target("a message");
  IntegerVector preimage;
  sampler.SampleDerandomized(target, sampler.seed(), preimage);
  EXPECT_TRUE(KeyOf(listed).Verify(target, preimage, 1.1 * SigmaOf(scheme) * std::sqrt(preimage.size())));
}

TEST(Schemes, TheManualAndTheHelpListThem) {
  std::vector<std::string> rows;
  std::ifstream page("docs/guide/prototypes.md");
  std::string line;
  while (std::getline(page, line) && !line.starts_with("| Name | N | q |")) continue;
  for (std::getline(page, line); std::getline(page, line) && !line.empty();) rows.push_back(line);
  std::vector<std::string> expected;
  for (const Scheme& scheme : Schemes()) {
    const auto cell = [](std::string_view text) {
      return text.empty() ? " |" : ' ' + std::string(text) + " |";
    };
    const auto code = [&](std::string_view text) {
      return cell(text.empty() ? "" : '`' + std::string(text) + '`');
    };
    expected.push_back('|' + code(scheme.name) + cell(std::to_string(scheme.degree)) +
                       cell(std::to_string(scheme.q)) + code(scheme.sampler) + cell(scheme.sigma) +
                       cell(scheme.smoothing) + cell(scheme.r));
    EXPECT_NE(OptionNamed("scheme").help.find(scheme.name), std::string_view::npos) << scheme.name;
  }
  EXPECT_EQ(rows, expected);
}

struct Prototype {
  std::string_view scheme;
  double limit;  // of the longest row or slot, over √q
  size_t keys;
  std::function<HalfKey(size_t degree, int64_t q, double limit, Rng& rng)> draw;
};

HalfKey AsFalcon(size_t degree, int64_t q, double /*limit*/, Rng& rng) {
  return testing::DrawAsFalcon(degree, q, rng);
}

HalfKey AsLatticeIbe(size_t degree, int64_t q, double /*limit*/, Rng& rng) {
  return testing::DrawAsLatticeIbe(degree, q, rng);
}

// Solving for F and G is the slow part, so the key that needs the greatest σ stands for all.
TEST(Schemes, EachTakesTheKeysOfItsPrototype) {
  const Prototype prototypes[] = {{"falcon-512", 1.17, 20, AsFalcon},
                                  {"falcon-1024", 1.17, 5, AsFalcon},
                                  {"antrag-512", 1.15, 10, testing::DrawAsAntrag},
                                  {"antrag-1024", 1.23, 5, testing::DrawAsAntrag},
                                  {"mitaka-512", 2.04, 1, testing::DrawAsMitaka},
                                  {"mitaka-1024", 2.33, 1, testing::DrawAsMitaka},
                                  {"lattice-ibe", 2, 100, AsLatticeIbe}};
  for (const auto& [name, limit, count, draw] : prototypes) {
    SCOPED_TRACE(name);
    const Scheme& scheme = SchemeNamed(name);
    EXPECT_GE(SigmaOf(scheme), limit * UnitOf(scheme));
    EXPECT_LE(SigmaOf(scheme), limit * UnitOf(scheme) * 1.01);
    Rng rng = Rng::FromSeed(1);
    std::vector<std::pair<double, HalfKey>> drawn;
    std::optional<NtruKey> key;
    while (!key) {
      while (drawn.size() < count) {
        const HalfKey half = draw(scheme.degree, scheme.q, limit, rng);
        drawn.emplace_back(scheme.r.empty() ? half.LongestRow() : half.LongestSlot(), half);
      }
      const auto worst = std::ranges::max_element(drawn, {}, [](const auto& one) { return one.first; });
      key = worst->second.Completed();
      if (key) {
        EXPECT_NEAR(LeastSigma(*key, Named(name)).ToDouble() / UnitOf(scheme), worst->first, 1e-4);
      }
      drawn.erase(worst);
    }
    ExpectAnswers(SamplerUnder(*key, std::nullopt, Named(name)), scheme);
  }
}

TEST(Schemes, OurOwnAreSoundAtThePublishedWidth) {
  for (const std::string_view name : {"dlp-2048", "gadget-1024"}) {
    SCOPED_TRACE(name);
    const Scheme& scheme = SchemeNamed(name);
    Rng rng = Rng::FromSeed(1);
    const TrapdoorKey key = GenerateKey(scheme, rng);
    EXPECT_EQ(PublishedSigma(key), Rational::Parse(scheme.sigma));
    const Sampler sampler = SamplerUnder(key);
    ExpectAnswers(sampler, scheme);
    EXPECT_GE(sampler.As<TrapdoorSampler>()->EstimateHardness().bits(), 120);
    EXPECT_LE(sampler.distance_log2(), -128);
  }
}

// By docs/internals/stream/ntru.md.
TEST(Schemes, KeyGenerationRepeatsUntilTheWidthSuffices) {
  const Scheme& scheme = SchemeNamed("antrag-512");
  Rng rng = Rng::FromSeed(1);
  const TrapdoorKey key = GenerateKey(scheme, rng);
  EXPECT_EQ(rng.vector_index(), 1);
  Rng stream(rng.key().Derive("scheme keygen", internal::Hasher().Text("antrag-512").Finish(), 0));
  const NtruKey first = GenerateNtruKey(512, 12289, stream);
  ExpectRefusal<OutOfRange>([&] { SamplerUnder(first, std::nullopt, Named("antrag-512")); }, "too small");
  ExpectRefusal<OutOfRange>([&] { PublishedSigma(first, Named("antrag-512")); }, "too small");
  NtruKey later = first;
  while (LeastSigma(later, Named("antrag-512")).ToDouble() > 168.28)
    later = GenerateNtruKey(512, 12289, stream);
  EXPECT_EQ(key, WithParameters(later, std::nullopt, Named("antrag-512")));
  ExpectAnswers(SavedFile(SamplerUnder(key)).Load(), scheme);
}

TEST(Schemes, ANameFixesAllButTheSecurityAndTheTiming) {
  Rng rng = Rng::FromSeed(1);
  const TrapdoorKey key = WithParameters(GenerateKey(SchemeNamed("mitaka-512"), rng), std::nullopt,
                                         Options().Set("security", 64));
  const auto under = [&](const std::optional<Width>& width, const Options& options) {
    return SamplerUnder(key, width, options).As<TrapdoorSampler>()->parameters().ToString();
  };
  const std::string falcon = under(std::nullopt, Named("falcon-512"));
  EXPECT_TRUE(falcon.starts_with("algorithm=klein sigma=165736617183/1000000000 security=64 smoothing="));
  EXPECT_EQ(
      under(SchemeNamed("falcon-512").parameters().width, Named("falcon-512").SetText("sampler", "klein")),
      falcon);
  EXPECT_TRUE(under(std::nullopt, Named("mitaka-512").Set("constant_time", 1)).ends_with("constant_time=1"));
  EXPECT_EQ(PublishedSigma(key.Public(), Named("antrag-512")), Rational::Parse("168.28"));

  ExpectRefusal<InvalidArgument>([&] { under(Width::Sigma(200), Named("falcon-512")); }, "fixes the width");
  ExpectRefusal<InvalidArgument>([&] { under({}, Named("falcon-512").SetText("sampler", "hybrid")); },
                                 "fixes sampler");
  ExpectRefusal<InvalidArgument>([&] { under({}, Named("mitaka-512").Set("r", 2)); }, "fixes r");
  ExpectRefusal<InvalidArgument>([&] { under({}, Named("mitaka-512").Set("smoothing", 0.01)); },
                                 "fixes smoothing");
  for (const std::string_view other : {"falcon-1024", "lattice-ibe", "gadget-1024"})
    ExpectRefusal<InvalidArgument>([&] { under({}, Named(other)); },
                                   "this is an NTRU key with N = 512, q = 12289");
  ExpectRefusal<InvalidArgument>(
      [&] { SamplerUnder(GenerateGadgetKey({.base = 256}, rng), {}, Named("gadget-1024")); }, "b = 256");
  ExpectRefusal<InvalidArgument>([&] { SchemeNamed("falcon"); }, "falcon-512, falcon-1024");
}

}  // namespace
}  // namespace offcenter::catalogue
