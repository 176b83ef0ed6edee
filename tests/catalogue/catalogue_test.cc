// Each test runs over all entries, so a new sampler is held to them as soon as it is listed.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/saved_file.h"

namespace offcenter::catalogue {
namespace {

constexpr size_t kCount = 300;

// The smallest tables, which take no time to build.
Options Quick(const Entry& entry) {
  Options options;
  options.Set("security", 40);
  if (entry.Takes("tables")) options.Set("tables", 1).Set("lookup_bytes", 0);
  if (entry.Takes("rectangles")) options.Set("rectangles", 8);
  return options;
}

Sampler Build(const Entry& entry, const Options& options) {
  if (entry.domain == Domain::kIntegers) return IntegerSampler(entry, Width::S(Rational(81, 10)), options);
  if (entry.domain == Domain::kDigits)
    return Sampler(GadgetCosetSampler(257, 2, Width::Sigma(9), CosetOptionsOf(options)));
  if (entry.domain == Domain::kTrapdoor) {
    Rng rng = Rng::FromSeed(1);
    const TrapdoorKey key = entry.name == "ntru"
                                ? TrapdoorKey(GenerateNtruKey(2, 257, rng))
                                : TrapdoorKey(GenerateGadgetKey({.degree = 2, .q = 257, .drop = 1}, rng));
    return SamplerUnder(key, Width::Sigma(5000), options);
  }
  return Sampler(LatticeSampler(LatticeAlgorithmOf(entry), Basis({{{7, 1}, {0, -2}}}), Width::Sigma(90),
                                LatticeOptionsOf(entry, options)));
}

std::vector<Integer> Draws(const Sampler& sampler) {
  Rng rng = Rng::FromSeed(1);
  IntegerVector draws;
  if (const auto* lattice = sampler.As<LatticeSampler>()) {
    std::vector<Integer> all(9);
    for (Integer& first : all) first = lattice->Sample(rng)[0];
    return all;
  }
  if (const auto* trapdoor = sampler.As<TrapdoorSampler>()) {
    trapdoor->Sample(trapdoor->Target(""), rng, draws);
    return draws.ToIntegers();
  }
  if (const auto* coset = sampler.As<GadgetCosetSampler>()) return coset->Sample(1, rng).ToIntegers();
  IntegerSampler(sampler).DrawAround(0, rng, kCount, draws);
  return draws.ToIntegers();
}

TEST(Catalogue, RangesAreThoseOfTheSamplers) {
  for (const std::string_view name : Names(Domain::kIntegers)) {
    const Entry& entry = EntryNamed(name, Domain::kIntegers);
    for (const auto& [limit, outward] :
         {std::pair(entry.least_sigma, 0.999), {entry.greatest_sigma, 1.001}}) {
      SCOPED_TRACE(std::string(name) + " at " + std::string(limit));
      const Width inside = Width::Sigma(Rational::Parse(limit));
      const Width outside = Width::Sigma(inside.value().mpq() * outward);
      EXPECT_TRUE(entry.Takes(inside) && !entry.Takes(outside));
      EXPECT_NO_THROW(IntegerSampler(entry, inside, Quick(entry)));
      EXPECT_THROW(IntegerSampler(entry, outside, Quick(entry)), OutOfRange);
    }
  }
}

// A draft's name leaves out the options that claim not to change the output.
TEST(Catalogue, EachOptionIsKeptAndChangesTheOutputOnlyIfItSaysSo) {
  for (const Entry* entry : Entries()) {
    for (const Option& option : AllOptions()) {
      SCOPED_TRACE(std::string(entry->name) + " with " + std::string(option.name));
      if (option.name == "security" || entry->domain == Domain::kHardware) continue;
      Options options = Quick(*entry);
      if (entry->Takes(option.needs)) options.Set(option.needs, 1).Unset("tables").Unset("lookup_bytes");
      if (option.needs == "taylor" && entry->Takes("rounding")) options.SetText("rounding", "taylor");
      if (option.name == "constant_time" || option.name == "sampler")
        options.Unset("tables").Unset("lookup_bytes");
      const Options usual = options;
      using enum Option::Type;
      if (option.type == kChoice) {
        options.SetText(option.name, option.choices.back());
      } else if (option.name == "strict" && entry->Takes(option.name)) {
        options.Set(option.name, 0);
      } else {
        options.Set(option.name, option.type == kSwitch  ? 1
                                 : option.type == kWhole ? 2
                                 : option.type == kWidth ? 3
                                 : option.name.starts_with("bottom") || option.name.starts_with("first")
                                     ? 900
                                     : 0x1p-30);
      }
      if (!entry->Uses(option, options)) {
        EXPECT_THROW(Build(*entry, options), InvalidArgument);
      } else if (entry->domain == Domain::kDigits) {
        EXPECT_TRUE(Build(*entry, options).options().values() == options.values());
      } else if (option.saved != Option::Saved::kNever) {
        const Sampler sampler = Build(*entry, options);
        EXPECT_EQ(Draws(sampler) != Draws(Build(*entry, usual)), option.changes_output);
        const Sampler loaded = SavedFile(sampler).Load();
        EXPECT_TRUE(loaded.options().values().at(std::string(option.name)) == *options.Find(option.name));
        EXPECT_EQ(loaded.distance_log2(), sampler.distance_log2());
        EXPECT_EQ(Draws(loaded), Draws(sampler));
      }
    }
  }
}

TEST(Catalogue, TheHardenedZigguratIsStrictUnlessToldOtherwise) {
  const auto form = [](const Options& options) {
    const Sampler sampler = Build(EntryNamed("ziggurat-hardened", Domain::kIntegers), options);
    return SavedFile(sampler).Load().As<HardenedZiggurat>()->form();
  };
  EXPECT_EQ(form({}), HardenedForm::kStrict);
  EXPECT_EQ(form(Options().Set("strict", 1)), HardenedForm::kStrict);
  EXPECT_EQ(form(Options().Set("two_path", 0)), HardenedForm::kStrict);
  EXPECT_EQ(form(Options().Set("strict", 0)), HardenedForm::kTwoPath);
  EXPECT_EQ(form(Options().Set("two_path", 1)), HardenedForm::kTwoPath);
  for (const int both : {0, 1})
    EXPECT_THROW(form(Options().Set("strict", both).Set("two_path", both)), InvalidArgument);
}

TEST(Catalogue, EveryCallGivesTheDrawsOfSingleCalls) {
  for (const std::string_view name : Names(Domain::kIntegers)) {
    SCOPED_TRACE(name);
    const Entry& entry = EntryNamed(name, Domain::kIntegers);
    const IntegerSampler sampler(Build(entry, Quick(entry)));
    const Rational fraction = entry.integer_centers_only ? Rational() : Rational(1, 3);
    for (const Rational& center :
         {Rational(-5), Rational(fraction.mpq() + 9), Rational(fraction.mpq() + (Integer(1) << 62)),
          Rational(fraction.mpq() - (Integer(1) << 2000))}) {
      Rng rng = Rng::FromSeed(1);
      std::vector<Integer> expected(kCount);
      for (Integer& draw : expected) draw = sampler.Draw(center, rng);
      EXPECT_EQ(sampler.stride().value_or(0) * kCount == rng.position(), entry.seekable);

      IntegerVector draws;
      rng.Seek(0);
      sampler.DrawAround(center, rng, kCount, draws);
      EXPECT_EQ(draws.ToIntegers(), expected);
      const double near = center.ToDouble();
      const double tight = center == -5 ? 0 : std::abs(near) * 0x1p-52;
      for (const double radius : {tight, tight + 0.5, HUGE_VAL}) {
        rng.Seek(0);
        sampler.DrawNear(
            std::vector(kCount, near), radius, [&](size_t) { return center; }, rng, draws);
        EXPECT_EQ(draws.ToIntegers(), expected) << radius;
      }
      if (center != -5) continue;
      std::vector<int64_t> shared(kCount + 1, -5);
      rng.Seek(0);
      sampler.DrawEach(std::span<const int64_t>(shared).first(kCount), rng, std::span(shared).last(kCount));
      EXPECT_TRUE(std::equal(expected.begin(), expected.end(), shared.begin() + 1));
    }
  }
}

TEST(Catalogue, EntriesTellWhatTheirSamplersCanDo) {
  for (const std::string_view name : Names(Domain::kIntegers)) {
    const Entry& entry = EntryNamed(name, Domain::kIntegers);
    const IntegerSampler sampler(Build(entry, Quick(entry)));
    const auto works = [](const auto& action) {
      try {
        action();
        return true;
      } catch (const InvalidArgument&) {
        return false;
      }
    };
    Rng rng = Rng::FromSeed(1);
    const Rational center;
    const Probability p = Probability::FromHex("4");
    EXPECT_EQ(works([&] { sampler.Draw(0.5, rng); }), !entry.integer_centers_only) << name;
    EXPECT_EQ(works([&] { return SavedFile(sampler); }), entry.savable) << name;
    EXPECT_EQ(works([&] { sampler.Quantile({&center, 1}, {&p, 1}); }), entry.has_quantile) << name;
  }
}

TEST(Catalogue, AZigguratTakesExactlyTheDoublesThatAreIntegersAndFit) {
  for (const char* name : {"ziggurat", "ziggurat-hardened"}) {
    const IntegerSampler sampler(EntryNamed(name, Domain::kIntegers), Width::Sigma(3), {});
    const auto draw = [&](double center) {
      Rng rng = Rng::FromSeed(1);
      return sampler.DrawGuarded(center, rng);
    };
    for (const double whole : {-0.0, 1.0, -77.0, 0x1p53 - 1, 0x1p63 - 1024, 1024 - 0x1p63})
      EXPECT_EQ(draw(whole) - draw(0), static_cast<int64_t>(whole));
    for (const double large : {0x1p63, -0x1p63, 1e300}) EXPECT_THROW(draw(large), OutOfRange);
    for (const double other : {0.5, -0x1p-1074, 0x1p52 - 0.5, HUGE_VAL, std::nan("")})
      EXPECT_THROW(draw(other), InvalidArgument);
  }
}

}  // namespace
}  // namespace offcenter::catalogue
