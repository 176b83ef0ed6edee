// Table 1 of Aguilar-Melchor, Albrecht and Ricosset, for our sampler and for the plain one.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <map>

#include "offcenter/bench/harness.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/table1.h"

#include "offcenter/baselines/plain_peikert.h"

namespace offcenter::bench {
namespace {

using baselines::PlainPeikert;
using baselines::Rejection;

Table1Instance Instance(size_t degree) {
  Rng rng = Rng::FromSeed(1);
  return MakeTable1Instance(degree, rng);
}

// Of a process that builds the default sampler and draws from it.
double PeakMegabytes(size_t degree) {
  const pid_t child = fork();
  if (child == 0) {
    const Table1Instance instance = Instance(degree);
    Rng rng = Rng::FromSeed(2);
    PeikertSampler(instance.basis, instance.width).Sample(rng);
    _exit(0);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
    throw SystemError("could not measure memory");
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

Row* AddRow(Suite& suite, const Table1Instance& instance, const std::string& algorithm, const char* setting) {
  const double sigma = instance.width.ApproximateSigma();
  return suite.Add({.algorithm = algorithm,
                    .n = instance.basis.degree(),
                    .sigma = sigma,
                    .extra = {{"setting", setting}, {"log2_sigma", std::log2(sigma)}}});
}

// The plain pipeline, with each kind of rejection. Either may be filtered out.
struct Baselines {
  const Row* mpfr = nullptr;
  const Row* lazy = nullptr;
};

void SetTable1Columns(Row& row, double r, const Baselines& baseline) {
  const double vector_ms = row.ns * static_cast<double>(row.n) / 1e6;
  row.Set("r", r);
  row.Set("vector_ms", vector_ms);
  row.Set("vectors_per_s", 1e3 / vector_ms);
  if (baseline.mpfr != nullptr) row.Set("speedup", baseline.mpfr->units / row.units);
  if (baseline.lazy != nullptr) row.Set("speedup_over_lazy", baseline.lazy->units / row.units);
}

const Row* AddBaseline(Suite& suite, const Table1Instance& instance, const char* name,
                       Rejection::Arithmetic rounding) {
  Row* row = AddRow(suite, instance, name, "paper");
  if (row == nullptr) return nullptr;
  const double r = instance.paper_r.ApproximateSigma();
  const auto plain = TimeSetup(
      *row, [&] { return std::make_unique<PlainPeikert>(instance.basis.at(0, 0), row->sigma, r, rounding); });
  row->bytes = plain->table_bytes();
  Rng rng = Rng::FromSeed(2);
  suite.Time(*row, row->n, [&] { plain->Sample(rng); });
  SetTable1Columns(*row, r, {});
  return row;
}

void Measure(Suite& suite, Row& row, const Table1Instance& instance, const LatticeOptions& options,
             const Baselines& baseline) {
  const auto sampler =
      TimeSetup(row, [&] { return PeikertSampler(instance.basis, instance.width, options); });
  row.bytes = sampler.table_bytes();
  Rng rng = Rng::FromSeed(2);
  const Center origin;
  IntegerVector out;
  suite.Time(row, row.n, [&] { sampler.Sample(origin, rng, out); });
  SetTable1Columns(row, sampler.r().ApproximateSigma(), baseline);
}

// Entries like Table 1's g, and its width.
void AddRank(Suite& suite, size_t degree, size_t rank, bool has_center) {
  const Width width = Instance(degree).width;
  Row* row =
      suite.Add({.algorithm = "lazy",
                 .n = degree,
                 .sigma = width.ApproximateSigma(),
                 .extra = {{"sweep", has_center ? "center" : "rank"}, {"rank", static_cast<double>(rank)}}});
  if (row == nullptr) return;
  std::vector<std::vector<Polynomial>> entries(rank);
  for (size_t e = 0; e < rank * rank; ++e) {
    Rng rng = Rng::FromSeed(1 + e);
    entries[e / rank].push_back(MakeTable1Instance(degree, rng).basis.at(0, 0));
  }
  const Basis basis(std::move(entries));
  const auto sampler = TimeSetup(*row, [&] { return PeikertSampler(basis, width); });
  row->bytes = sampler.table_bytes();
  Rng rng = Rng::FromSeed(2);
  std::vector<double> point(basis.dimension());
  for (double& coordinate : point) coordinate = std::ldexp(static_cast<double>(rng() >> 11), -23);
  const Center center = has_center ? Center::Around(point) : Center();
  IntegerVector out;
  suite.Time(*row, basis.dimension(), [&] { sampler.Sample(center, rng, out); });
}

void AddRows(Suite& suite) {
  // First, while this process, which the children start from, is still small.
  std::map<size_t, double> peak_megabytes;
  for (size_t degree = 256; degree <= 65536; degree *= 2) peak_megabytes[degree] = PeakMegabytes(degree);

  const std::pair<const char*, Resolver> roundings[] = {
      {"twin", Resolver::kTwin}, {"lazy", Resolver::kLazy}, {"taylor", Resolver::kTaylor}};
  for (const auto& [degree, peak] : peak_megabytes) {
    const Table1Instance instance = Instance(degree);
    const Baselines baseline = {
        AddBaseline(suite, instance, "baseline-plain", Rejection::Arithmetic::kMpfr),
        AddBaseline(suite, instance, "baseline-plain-lazy", Rejection::Arithmetic::kLazy)};
    for (const auto& [name, rounding] : roundings) {
      if (Row* row = AddRow(suite, instance, name, "default")) {
        Measure(suite, *row, instance, {.rounding = rounding}, baseline);
        if (rounding == LatticeOptions().rounding) row->Set("peak_mb", peak);
      }
    }
    if (Row* row = AddRow(suite, instance, "lazy", "paper")) {
      LatticeOptions options{.r = instance.paper_r};
      options.tables.centers = 256;
      options.tables.lookup_bytes = 1;
      Measure(suite, *row, instance, options, baseline);
    }
  }
  suite.Note("The paper's setting is r = 2*ceil(sqrt(ln N)), with 256 tables and a one-byte lookup.");

  suite.Section("Around a center of 30 bits with fractions, and at higher ranks");
  for (const size_t degree : {1024, 16384}) {
    AddRank(suite, degree, 1, true);
    for (const size_t rank : {2, 4}) AddRank(suite, degree, rank, false);
  }
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Peikert's sampler at Table 1's sizes, per output coefficient",
                                offcenter::bench::AddRows);
}
