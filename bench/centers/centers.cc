// The suite `centers`: draws over Z with a new center each time.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/baselines/rejection.h"
#include "offcenter/bench/harness.h"
#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/hardened/isochronous.h"

namespace offcenter::bench {
namespace {

using baselines::Rejection;

constexpr size_t kBatch = 4096;
constexpr Mode kModes[] = {Mode::kBatch, Mode::kSingle};
constexpr Resolver kResolvers[] = {Resolver::kTwin, Resolver::kLazy, Resolver::kTaylor};
constexpr double kSweepSigma = 6;

std::string Name(Resolver resolver) {
  return resolver == Resolver::kTwin ? "twin" : resolver == Resolver::kLazy ? "lazy" : "taylor";
}

class Centers {
 public:
  explicit Centers(Suite& suite) : suite_(suite) {
    std::uniform_real_distribution<double> uniform(-1000, 1000);
    for (double& center : centers_) center = uniform(rng_);
  }

  // The rows that follow are printed under `heading`, and have `table` in a column of that name.
  void Section(const std::string& table, const std::string& heading) {
    table_ = table;
    suite_.Section(heading);
  }

  void AddCdt(Resolver resolver, double sigma, Mode mode, const CdtOptions& options = {}) {
    Row* row = Add(Name(resolver), sigma, mode);
    if (row == nullptr) return;
    const Cdt cdt = TimeSetup(*row, [&] { return Cdt(resolver, Width::Sigma(sigma), options); });
    Time(*row, cdt);
    row->Set("centers", cdt.options().centers.value_or(0));
    row->Set("lookup_bytes", options.lookup_bytes);
    row->Set("degree", resolver == Resolver::kTaylor ? std::to_string(options.degree) : "");
    if (mode == Mode::kBatch) AddShares(*row, cdt);
  }

  // Each draw has a σ of its own, log-uniform from `least` to `greatest`.
  void AddDynamic(double least, double greatest, Mode mode) {
    Row* row = Add("dynamic", least, mode);
    if (row == nullptr) return;
    if (greatest > least) row->Set("greatest_sigma", greatest);
    std::uniform_real_distribution<double> uniform;
    std::vector<double> sigmas(kBatch);
    for (double& sigma : sigmas) sigma = least * std::pow(greatest / least, uniform(rng_));
    const Dynamic dynamic = TimeSetup(*row, [] { return Dynamic(); });
    // Only the first one in a process builds the shared table.
    row->setup_ms = dynamic_setup_ms_ = std::max(dynamic_setup_ms_, row->setup_ms);
    row->bytes = dynamic.table_bytes();
    suite_.Time(*row, kBatch, [&] {
      if (mode == Mode::kBatch) return dynamic.SampleSigma(sigmas, centers_, rng_, out_);
      for (size_t i = 0; i < kBatch; ++i) out_[i] = dynamic.SampleSigma(sigmas[i], centers_[i], rng_);
    });
  }

  void AddIsochronous(double sigma, Mode mode, int security) {
    Row* row = Add("isochronous", sigma, mode);
    if (row == nullptr) return;
    row->Set("security", security);
    Time(*row, TimeSetup(*row, [&] { return Isochronous(Width::Sigma(sigma), {.security = security}); }));
  }

  // As a lattice sampler calls it.
  void AddUncertain(Resolver resolver, double sigma, size_t span) {
    Row* row = Add(Name(resolver), sigma, span == 1 ? Mode::kSingle : Mode::kBatch);
    if (row == nullptr) return;
    const Cdt cdt = TimeSetup(*row, [&] { return Cdt(resolver, Width::Sigma(sigma)); });
    row->bytes = cdt.table_bytes();
    row->Set("span", static_cast<double>(span));
    suite_.Time(*row, kBatch, [&] {
      for (size_t i = 0; i < kBatch; i += span)
        cdt.SampleUncertain({&centers_[i], span}, 0x1p-30, rng_, {&out_[i], span});
    });
  }

  void AddBaseline(const std::string& name, Rejection::Arithmetic arithmetic, double sigma) {
    Row* row = Add("baseline-" + name, sigma, Mode::kSingle);
    if (row == nullptr) return;
    Rejection rejection(arithmetic, sigma);
    constexpr size_t kDraws = 512;
    suite_.Time(*row, kDraws, [&] {
      for (size_t i = 0; i < kDraws; ++i) out_[i] = rejection.Sample(centers_[i], rng_);
    });
  }

 private:
  Row* Add(const std::string& algorithm, double sigma, Mode mode) {
    return suite_.Add({.algorithm = algorithm, .sigma = sigma, .mode = mode, .extra = {{"table", table_}}});
  }

  template <typename Sampler>
  void Time(Row& row, const Sampler& sampler) {
    row.bytes = sampler.table_bytes();
    suite_.Time(row, kBatch, [&] {
      if (row.mode == Mode::kBatch) return sampler.Sample(centers_, rng_, out_);
      for (size_t i = 0; i < kBatch; ++i) out_[i] = sampler.Sample(centers_[i], rng_);
    });
  }

  // Counts 2^22 draws, or fewer if the slow steps are common.
  void AddShares(Row& row, const Cdt& cdt) {
    Rng rng = Rng::FromSeed(2);
    CdtCounters counters;
    while (counters.draws() < 1 << 22 && counters.full_cdf + counters.estimate / 8 < 2000) {
      cdt.Sample(centers_, rng, out_, &counters);
    }
    const auto set = [&](const char* name, uint64_t count) {
      std::ostringstream text;
      text << std::fixed << std::setprecision(4)
           << 100 * static_cast<double>(count) / static_cast<double>(counters.draws());
      row.Set(name, text.str());
    };
    set("lookup_pct", counters.lookup);
    set("tables_pct", counters.tables);
    set("estimate_pct", counters.estimate);
    set("full_cdf_pct", counters.full_cdf);
  }

  Suite& suite_;
  std::string table_;
  double dynamic_setup_ms_ = 0;
  Rng rng_ = Rng::FromSeed(1);
  std::vector<double> centers_ = std::vector<double>(kBatch);
  std::vector<int64_t> out_ = std::vector<int64_t>(kBatch);
};

void AddDefaults(Centers& bench) {
  bench.Section("defaults", "Default tables; the _pct columns are the share of draws that each step settles");
  for (const double sigma : {1.3, 2.25, 4.0, 6.0, 8.0}) {
    for (const Mode mode : kModes) {
      for (const Resolver resolver : kResolvers) bench.AddCdt(resolver, sigma, mode);
      bench.AddDynamic(sigma, sigma, mode);
    }
    bench.AddBaseline("rejection-mpfr", Rejection::Arithmetic::kMpfr, sigma);
    bench.AddBaseline("rejection-lazy", Rejection::Arithmetic::kLazy, sigma);
  }
  bench.Section("dynamic", "A new sigma each draw as well");
  for (const auto& [least, greatest] :
       {std::pair(0.1, 1.0), {1.2, 2}, {1.2, 1e6}, {0.9e6, 1e6}, {0x1p32, 0x1p50}}) {
    for (const Mode mode : kModes) bench.AddDynamic(least, greatest, mode);
  }
  bench.Section("isochronous", "In constant time");
  for (const double sigma : {1.5, 8.0}) {
    for (const int security : {64, 128}) {
      for (const Mode mode : kModes) bench.AddIsochronous(sigma, mode, security);
    }
  }
  bench.Section("range", "Toward the ends of the tables' range");
  for (const double sigma : {0.1, 32.0, 1024.0}) {
    for (const Resolver resolver : kResolvers) bench.AddCdt(resolver, sigma, Mode::kBatch);
    bench.AddDynamic(sigma, sigma, Mode::kBatch);
  }
  bench.Section("uncertain", "Centers known to within 2^-30, by the length of a call's span");
  for (const size_t span : {1, 4, 64, 4096}) bench.AddUncertain(Resolver::kTaylor, 2.25, span);
}

void AddSweeps(Centers& bench) {
  bench.Section("centers", "The number of centers n, with no lookup: the twin test fails for one draw in n");
  for (const Resolver resolver : kResolvers) {
    for (const int centers : {4, 16, 64, 256, 1024}) {
      bench.AddCdt(resolver, kSweepSigma, Mode::kBatch, {.centers = centers, .lookup_bytes = 0});
    }
  }
  bench.Section("lookup", "The lookup's size at n = 256; Lazy with one byte is the paper's setting");
  for (const Resolver resolver : kResolvers) {
    for (const int bytes : {0, 1, 2}) {
      bench.AddCdt(resolver, kSweepSigma, Mode::kBatch, {.centers = 256, .lookup_bytes = bytes});
    }
  }
  bench.Section("degree", "Taylor's degree, with few centers and no lookup");
  for (const int centers : {1, 4, 16}) {
    for (const int degree : {1, 2, 3, 4, 6}) {
      bench.AddCdt(Resolver::kTaylor, kSweepSigma, Mode::kBatch,
                   {.centers = centers, .lookup_bytes = 0, .degree = degree});
    }
  }
}

void AddRows(Suite& suite) {
  Centers bench(suite);
  AddDefaults(bench);
  AddSweeps(bench);
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "A new center each draw", offcenter::bench::AddRows);
}
