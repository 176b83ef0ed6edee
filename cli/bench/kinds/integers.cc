// `bench sample`: samplers over Z, at each of several widths.
#include <algorithm>
#include <cmath>
#include <memory>

#include "offcenter/baselines/rejection.h"
#include "offcenter/baselines/tableless.h"
#include "offcenter/baselines/tabulated.h"
#include "offcenter/cli/bench/kinds/comparison.h"
#include "offcenter/cli/bench/kinds/kinds.h"
#include "offcenter/cli/bench/kinds/lists.h"
#include "offcenter/cli/bench/kinds/series.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/sampler_source.h"

namespace offcenter::cli {
namespace {

constexpr size_t kDrawsInCall = 4096;
constexpr size_t kBaselineDraws = 256;
constexpr int kCenterBits = 10;

struct Centers {
  std::optional<Rational> fixed;
  std::vector<double> each;  // of the draws of a call; a fixed center is rounded
};

Centers ReadCenters(const Arguments& arguments, const Key& key) {
  arguments.RequireAtMostOne({"--center", "--new-centers"});
  if (!arguments.Has("--new-centers")) {
    const Rational center = arguments.Has("--center") ? arguments.Number("--center") : Rational();
    return {center, std::vector(kDrawsInCall, center.ToDouble())};
  }
  Rng rng(key);
  std::vector<double> each(kDrawsInCall);
  for (double& center : each) center = std::ldexp(static_cast<double>(rng() >> 11), kCenterBits - 53);
  return {std::nullopt, each};
}

struct BuiltBaseline {
  std::function<void()> draw;  // kBaselineDraws times
  size_t bytes;
};

template <baselines::Rejection::Arithmetic kArithmetic>
BuiltBaseline Rejecting(const Width& width, const Centers& centers, const Key& key) {
  const auto sampler = std::make_shared<baselines::Rejection>(kArithmetic, width.ApproximateSigma());
  return {[sampler, each = centers.each, rng = std::make_shared<Rng>(key)] {
            for (size_t i = 0; i < kBaselineDraws; ++i) sampler->Sample(each[i], *rng);
          },
          0};
}

template <typename Sampler>
BuiltBaseline AroundZero(const Width& width, const Centers& /*centers*/, const Key& key) {
  // Karney's takes a ratio of small integers.
  const double sigma = std::is_same_v<Sampler, baselines::Karney>
                           ? std::round(256 * width.ApproximateSigma()) / 256
                           : width.ApproximateSigma();
  const auto sampler = std::make_shared<const Sampler>(sigma);
  return {[sampler, bits = std::make_shared<baselines::Bits>(Rng(key)())] {
            for (size_t i = 0; i < kBaselineDraws; ++i) sampler->Sample(*bits);
          },
          sampler->table_bytes()};
}

struct Baseline {
  const char* name;
  BuiltBaseline (*build)(const Width&, const Centers&, const Key&);
  const char* greatest_sigma;
  bool takes_centers = false;
};

constexpr Baseline kBaselines[] = {
    {"rejection-mpfr", Rejecting<baselines::Rejection::Arithmetic::kMpfr>, "2^26", true},
    {"rejection-lazy", Rejecting<baselines::Rejection::Arithmetic::kLazy>, "2^26", true},
    {"rejection-table", AroundZero<baselines::TableRejection>, "2^18"},
    {"inverse-cdf", AroundZero<baselines::InverseCdf>, "2^18"},
    {"knuth-yao", AroundZero<baselines::KnuthYao>, "2^18"},
    {"karney", AroundZero<baselines::Karney>, "2^18"}};

void AddBaseline(Comparison& comparison, const Baseline& baseline, BenchRow row, const std::string& subject,
                 const Centers& centers) {
  const BuiltBaseline built = comparison.SetUp(row, subject, [&] {
    RequireSigmaIn(row.width, "this baseline", "0.5", baseline.greatest_sigma);
    if (!baseline.takes_centers && centers.fixed != Rational())
      throw InvalidArgument("it draws only around 0; rejection-mpfr and rejection-lazy take any center");
    if (std::abs(centers.each.front()) >= 0x1p52) throw OutOfRange("it takes centers below 2^52");
    return baseline.build(row.width, centers, comparison.key());
  });
  row.sampler = baseline.name;
  row.is_baseline = true;
  row.bytes = built.bytes;
  comparison.Add(row, [&](bool) { return Draws{built.draw, kBaselineDraws}; });
}

bool TakesCenters(const catalogue::Entry& entry, const Centers& centers) {
  return !entry.integer_centers_only || (centers.fixed && centers.fixed->IsInteger());
}

// By the quickest call that holds the results.
Draws IntegerDraws(const catalogue::IntegerSampler& sampler, const Centers& centers, const Key& key,
                   bool single) {
  const size_t words = 1 + std::max<long>(sampler.width().CeilLog2Sigma(), 0) / 64;
  const size_t count = std::max<size_t>(kDrawsInCall / (words * words), 8);
  const auto rng = std::make_shared<Rng>(key);
  const std::vector<double> each(centers.each.begin(), centers.each.begin() + static_cast<ptrdiff_t>(count));
  const bool in_words = sampler.DrawsInt64(centers.fixed.value_or(1 << kCenterBits)) &&
                        (!centers.fixed || *centers.fixed == each.front());
  if (single && in_words) {
    return {[=] {
              Rng& source = *rng;
              for (const double center : each) sampler.DrawGuarded(center, source);
            },
            count};
  }
  if (single) {
    return {[=, fixed = centers.fixed] {
              for (const double center : each)
                fixed ? sampler.Draw(*fixed, *rng) : sampler.Draw(center, *rng);
            },
            count};
  }
  return {[=, fixed = centers.fixed, out = IntegerVector()]() mutable {
            if (fixed) return sampler.DrawAround(*fixed, *rng, count, out);
            if (in_words) return sampler.DrawEach(each, *rng, out.ResetInt64(count));
            sampler.DrawNear(
                each, 0, [&](size_t i) { return Rational(each[i]); }, *rng, out);
          },
          count};
}

void AddIntegers(Comparison& comparison, BenchRow row, const catalogue::IntegerSampler& sampler,
                 const Centers& centers) {
  if (!TakesCenters(sampler.entry(), centers)) {
    throw InvalidArgument(std::string(sampler.entry().name) +
                          " takes only integer centers; lazy, dynamic and isochronous take any");
  }
  Describe(sampler, row);
  comparison.Add(row, [&](bool single) { return IntegerDraws(sampler, centers, comparison.key(), single); });
}

// Each once, in increasing order.
std::vector<Width> ReadWidths(const Arguments& arguments) {
  const std::string flag = arguments.Has("--s") ? "--s" : "--sigma";
  std::vector<Width> widths;
  for (const Arguments& item :
       ForEachItem(arguments.Has(flag) ? arguments : With(arguments, flag, "3.2,32,215"), flag))
    widths.push_back(RequireWidth(item));
  std::ranges::sort(widths, [](const Width& a, const Width& b) { return a.value().mpq() < b.value().mpq(); });
  widths.erase(std::unique(widths.begin(), widths.end()), widths.end());
  return widths;
}

// By default, all of the library's that take each width and the centers.
std::vector<std::string> ReadIntegerNames(const Arguments& arguments, const std::vector<Width>& widths,
                                          const Centers& centers) {
  std::vector<std::string> choices = FormNames(catalogue::Domain::kIntegers);
  for (const Baseline& baseline : kBaselines) choices.emplace_back(baseline.name);
  if (arguments.Has("--sampler")) return ReadNames(arguments, "--sampler", choices);
  std::vector<std::string> names;
  for (const catalogue::Entry* entry : EntriesOver(catalogue::Domain::kIntegers)) {
    if (entry->Takes(widths.front()) && entry->Takes(widths.back()) && TakesCenters(*entry, centers))
      names.emplace_back(entry->name);
  }
  // It takes the most, so its refusal gives the range.
  if (names.empty()) names.emplace_back("dynamic");
  return names;
}

struct IntegerSeries {
  std::string name;
  const Baseline* baseline = nullptr;
  const catalogue::Entry* entry = nullptr;  // if it is no baseline
  catalogue::Options options = {};
};

std::vector<IntegerSeries> ReadIntegerSeries(const Arguments& arguments,
                                             const std::vector<std::string>& names) {
  if (arguments.Has("--two-path") && std::ranges::count(names, "ziggurat-hardened-two-path") > 0)
    throw InvalidArgument("--two-path is in the name ziggurat-hardened-two-path already");
  SharedOptions shared(arguments);
  std::vector<IntegerSeries> all;
  std::optional<Form> first_own;
  for (const std::string& name : names) {
    const Baseline* baseline =
        std::ranges::find_if(kBaselines, [&](const Baseline& one) { return one.name == name; });
    if (baseline != std::end(kBaselines)) {
      all.push_back({name, baseline});
      continue;
    }
    const Form form = FormNamed(name, catalogue::Domain::kIntegers, arguments, "--sampler");
    if (name != form.entry->name) arguments.Forbid({"--strict"}, "does not go with " + name);
    all.push_back({name, nullptr, form.entry,
                   ReadOptions(shared.For(*form.entry, form.arguments), "--sampler", *form.entry)});
    if (!first_own) first_own = form;
  }
  shared.RequireAllUsed([&] {
    if (first_own && names.size() == 1) ReadOptions(first_own->arguments, "--sampler", *first_own->entry);
  });
  return all;
}

void AddWidths(Comparison& comparison, const Arguments& arguments, const Centers& centers) {
  const std::vector<Width> widths = ReadWidths(arguments);
  const std::vector<IntegerSeries> all =
      ReadIntegerSeries(arguments, ReadIntegerNames(arguments, widths, centers));
  for (const Width& width : widths) {
    for (const IntegerSeries& series : all) {
      BenchRow row = {.width = width};
      const std::string subject = series.name + " at sigma = " + row.Sigma();
      if (series.baseline != nullptr) {
        AddBaseline(comparison, *series.baseline, row, subject, centers);
        continue;
      }
      const catalogue::IntegerSampler sampler = comparison.SetUp(
          row, subject, [&] { return catalogue::IntegerSampler(*series.entry, width, series.options); });
      AddIntegers(comparison, row, sampler, centers);
    }
  }
}

void BenchIntegers(const Arguments& arguments) {
  Comparison comparison(arguments, BenchSubject::kIntegers);
  const Centers centers = ReadCenters(arguments, comparison.key());
  comparison.report().centers = centers.fixed ? "fixed" : "new";
  if (arguments.Has("--from")) {
    BenchRow row;
    const catalogue::IntegerSampler saved(comparison.Load(row, catalogue::Domain::kIntegers));
    AddIntegers(comparison, row, saved, centers);
  } else {
    AddWidths(comparison, arguments, centers);
  }
  comparison.TimeAndWrite();
}

}  // namespace

Command IntegerBench() {
  const EntryList entries = EntriesOver(catalogue::Domain::kIntegers);
  FlagGroup widths = WidthFlags();
  widths.flags[0] = {"--sigma", "A,B,...", "The widths; 3.2,32,215 by default"};
  widths.flags[1] = {"--s", "A,B,...", "The same widths as s = sigma sqrt(2 pi)"};
  return {"sample", "Compare samplers over the integers across widths",
          "offcenter bench sample --sampler rejection-lazy,lazy,dynamic --sigma 2,8,32 --new-centers",
          Comparison::WithFlags(
              WithOptionFlags({widths,
                               {"Draws",
                                {{"--sampler", "A,B,...",
                                  "A series for each of " + NamesOf(entries) +
                                      ";\nby default all that fit. Also ziggurat-hardened-two-path, the "
                                      "baselines rejection-mpfr and\n"
                                      "rejection-lazy, and around 0 the baselines rejection-table, "
                                      "inverse-cdf, knuth-yao and karney"},
                                 {"--center", "C", "The center; 0 by default"},
                                 {"--new-centers", "", "A new random center for each draw"},
                                 FromFlag()}}},
                              entries)),
          BenchIntegers};
}

}  // namespace offcenter::cli
