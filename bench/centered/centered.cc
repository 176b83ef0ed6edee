// Every sampler around 0, and the Ziggurat's trade of memory for time.
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/baselines/tableless.h"
#include "offcenter/baselines/tabulated.h"
#include "offcenter/bench/centered/rounded.h"
#include "offcenter/bench/harness.h"
#include "offcenter/catalogue/sampler.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::bench {
namespace {

constexpr const char* kSigmas[] = {"3.33", "10", "32", "215", "1000", "19600", "160000"};
constexpr size_t kBatch = 4096;

// Times draw(sampler, rng, out), which fills `out`. Returns the row, or null if it is filtered out.
template <typename Build, typename Draw>
Row* Measure(Suite& suite, Row wanted, const Build& build, const Draw& draw) {
  Row* row = suite.Add(std::move(wanted));
  if (row == nullptr) return nullptr;
  const auto sampler = TimeSetup(*row, build);
  row->bytes = sampler.table_bytes();
  row->Set("distance_log2", sampler.distance_log2());
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> out(kBatch);
  suite.Time(*row, out.size(), [&] { draw(sampler, rng, out); });
  return row;
}

constexpr auto kInBatch = [](const auto& sampler, Rng& rng, std::span<int64_t> out) {
  sampler.Sample(rng, out);
};
constexpr auto kOneByOne = [](const auto& sampler, Rng& rng, std::span<int64_t> out) {
  for (int64_t& x : out) x = sampler.Sample(rng);
};
constexpr auto kAroundZero = [](const auto& sampler, Rng& rng, std::span<int64_t> out) {
  sampler.DrawAround(0, rng, out);
};

void AddLibrary(Suite& suite, const Width& width) {
  const double sigma = width.ApproximateSigma();
  for (const catalogue::Entry* entry : catalogue::Entries()) {
    if (entry->domain != catalogue::Domain::kIntegers || !entry->Takes(width)) continue;
    const auto measure = [&](std::vector<Column> columns, const catalogue::Options& options) {
      const auto build = [&] { return catalogue::IntegerSampler(*entry, width, options); };
      Measure(suite, {.algorithm = std::string(entry->name), .sigma = sigma, .extra = std::move(columns)},
              build, kAroundZero);
    };
    if (entry->Takes("strict")) {
      measure({{"form", "two-path"}}, catalogue::Options().Set("two_path", 1));
      measure({{"form", "strict"}}, {});
    } else {
      measure({}, {});
    }
  }
  const auto ziggurat = [&] { return Ziggurat(width); };
  Measure(suite, {.algorithm = "ziggurat", .sigma = sigma, .mode = Mode::kSingle}, ziggurat, kOneByOne);
}

template <typename Sampler, typename Sigma>
Row* AddBaseline(Suite& suite, const std::string& name, const Sigma& sigma) {
  Row* row = suite.Add({.algorithm = "baseline-" + name, .sigma = Rational(sigma).ToDouble()});
  if (row == nullptr) return nullptr;
  Sampler sampler = TimeSetup(*row, [&] { return Sampler(sigma); });
  row->bytes = sampler.table_bytes();
  Bits bits(1);
  std::vector<int64_t> out(256);
  suite.Time(*row, out.size(), [&] {
    for (int64_t& x : out) x = sampler.Sample(bits);
  });
  return row;
}

void AddBaselines(Suite& suite, const Rational& exact_sigma) {
  const double sigma = exact_sigma.ToDouble();
  AddBaseline<baselines::InverseCdf>(suite, "inverse-cdf", sigma);
  AddBaseline<baselines::KnuthYao>(suite, "knuth-yao", sigma);
  AddBaseline<baselines::TableRejection>(suite, "rejection-table", sigma);
  AddBaseline<baselines::CenteredRejection>(suite, "rejection", sigma);
  AddBaseline<baselines::DoubleRejection>(suite, "rejection-doubles", sigma);
  AddBaseline<baselines::Karney>(suite, "karney", exact_sigma);
  for (Row* row : {AddBaseline<BoxMuller>(suite, "rounded-box-muller", sigma),
                   AddBaseline<ContinuousZiggurat>(suite, "rounded-ziggurat", sigma)}) {
    if (row != nullptr) row->Set("distance_log2", std::log2(RoundedNormalDistance(sigma)));
  }
}

void AddZiggurat(Suite& suite, const char* sigma, const ZigguratOptions& options,
                 std::vector<Column> columns) {
  const Width width = Width::Sigma(Rational::Parse(sigma));
  const auto ziggurat = [&] { return Ziggurat(width, options); };
  Measure(suite, {.algorithm = "ziggurat", .sigma = width.ApproximateSigma(), .extra = std::move(columns)},
          ziggurat, kInBatch);
}

void AddWideZiggurats(Suite& suite) {
  suite.Section("The Ziggurat at the widths of a lattice sampler's perturbation");
  for (const char* sigma : {"2^9", "2^27", "2^35", "2^43", "2^49"})
    AddZiggurat(suite, sigma, {}, {{"sweep", "sigma"}});
  if (Row* row = suite.Add({.algorithm = "ziggurat", .sigma = 0x1p512, .extra = {{"sweep", "sigma"}}})) {
    const Ziggurat ziggurat = TimeSetup(*row, [] { return Ziggurat(Width::Sigma(0x1p512)); });
    row->bytes = ziggurat.table_bytes();
    row->Set("distance_log2", ziggurat.distance_log2());
    Rng rng = Rng::FromSeed(1);
    std::vector<Integer> out(kBatch);
    suite.Time(*row, out.size(), [&] { ziggurat.SampleInteger(rng, out); });
  }
}

void AddRows(Suite& suite) {
  for (const char* sigma : kSigmas) {
    suite.Section(std::string("Every sampler with its defaults, at sigma = ") + sigma);
    AddLibrary(suite, Width::Sigma(Rational::Parse(sigma)));
    AddBaselines(suite, Rational::Parse(sigma));
  }
  suite.Note(
      "A rounded normal is not a discrete Gaussian: its distance is the true one, and the others are "
      "bounds.");

  suite.Section("The Ziggurat over its number of rectangles");
  for (const char* sigma : kSigmas) {
    for (int count = 4; count <= Ziggurat::kMaxRectangles; count *= 4) {
      AddZiggurat(suite, sigma, {.rectangles = count},
                  {{"sweep", "rectangles"}, Column("rectangles", count)});
    }
  }

  suite.Section("The Ziggurat's shortcuts, with so few rectangles that wedges take most of the time");
  for (const char* sigma : {"32", "160000"}) {
    for (const bool rho : {false, true}) {
      for (const bool line : {false, true}) {
        AddZiggurat(suite, sigma, {.rectangles = 16, .straight_line = line, .precompute_rho = rho},
                    {{"sweep", "shortcuts"},
                     Column("rectangles", 16),
                     {"straight_line", line ? "yes" : "no"},
                     {"precompute_rho", rho ? "yes" : "no"}});
      }
    }
  }
  AddWideZiggurats(suite);
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Samplers around 0", offcenter::bench::AddRows);
}
