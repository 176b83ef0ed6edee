// Klein's sampler on plain lattices, at the least safe width or a multiple of it.
#include <vector>

#include "offcenter/bench/harness.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/plain/plain.h"

namespace offcenter::bench {
namespace {

constexpr size_t kVectors = 32;

IntegerMatrix Uniform(size_t rows, size_t columns, int64_t least, int64_t greatest) {
  Rng rng = Rng::FromSeed(1);
  IntegerMatrix matrix(rows, std::vector<Integer>(columns));
  for (auto& row : matrix) {
    for (Integer& entry : row) entry = least + static_cast<int64_t>(rng() % (greatest - least + 1));
  }
  return matrix;
}

Basis Dense(size_t n) { return PlainBasis(Uniform(n, n, -100, 100)); }

// In Hermite form, with n/2 Gram-Schmidt norms of q and n/2 of 1.
Basis Qary(size_t n) { return QaryKernelBasis(Uniform(n / 2, n, 0, 12288), 12289); }

// A dense basis after 8n additions of one row to another.
Basis Scrambled(size_t n) {
  IntegerMatrix rows = Uniform(n, n, -100, 100);
  Rng rng = Rng::FromSeed(2);
  for (size_t step = 0; step < 8 * n; ++step) {
    const size_t to = rng() % n;
    const size_t from = (to + 1 + rng() % (n - 1)) % n;
    const int sign = rng() % 2 == 0 ? 1 : -1;
    for (size_t j = 0; j < n; ++j) rows[to][j] += sign * rows[from][j];
  }
  return PlainBasis(rows);
}

// n×(n+1), with weights of 40 bits.
Basis Knapsack(size_t n) {
  IntegerMatrix rows = Uniform(n, 1, 1, int64_t{1} << 40);
  for (size_t i = 0; i < n; ++i) {
    rows[i].resize(n + 1);
    rows[i][i + 1] = 1;
  }
  return PlainBasis(rows);
}

struct Job {
  const char* name;
  Basis (*make)(size_t n);
  size_t n;
  bool has_centers = false;
  Mode mode = Mode::kBatch;
};

void AddRow(Suite& suite, const Job& job) {
  Row* row = suite.Add(
      {.algorithm = job.name,
       .n = 1,
       .mode = job.mode,
       .extra = {{"dimension", static_cast<double>(job.n)}, {"centers", job.has_centers ? 1.0 : 0.0}}});
  if (row == nullptr) return;
  const Basis basis = job.make(job.n);
  const Width width = Width::Sigma(LatticeSampler::LeastSigma(LatticeAlgorithm::kKlein, basis));
  row->sigma = width.ApproximateSigma();
  const LatticeSampler sampler =
      TimeSetup(*row, [&] { return LatticeSampler(LatticeAlgorithm::kKlein, basis, width); });
  row->bytes = sampler.table_bytes();

  std::vector<Center> centers(kVectors);
  Rng rng = Rng::FromSeed(3);
  std::vector<double> point(basis.dimension());
  for (size_t i = 0; job.has_centers && i < kVectors; ++i) {
    for (double& coordinate : point) coordinate = static_cast<double>(rng() >> 11) * 0x1p-43;
    centers[i] = Center::Around(point);
  }
  std::vector<IntegerVector> out(kVectors);
  suite.Time(*row, kVectors * basis.dimension(), [&] {
    if (job.mode == Mode::kBatch) return sampler.SampleEach(centers, rng, {out});
    for (const Center& center : centers) sampler.Sample(center, rng, out[0]);
  });
  row->Set("us_per_vector", row->ns * static_cast<double>(basis.dimension()) / 1e3);
  row->Set("arb_vectors", static_cast<double>(sampler.slow_steps().ball_roundings));
}

void AddRows(Suite& suite) {
  const Job jobs[] = {{"klein-dense", Dense, 64},          {"klein-dense", Dense, 512},
                      {"klein-dense", Dense, 512, true},   {"klein-dense", Dense, 512, false, Mode::kSingle},
                      {"klein-dense", Dense, 1024},        {"klein-qary", Qary, 512},
                      {"klein-scrambled", Scrambled, 128}, {"klein-knapsack", Knapsack, 128}};
  for (const Job& job : jobs) AddRow(suite, job);
  suite.Note(
      "ns and units are per output coefficient. With centers = 1, each vector has a center of its own.");
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Klein's sampler on plain lattices", offcenter::bench::AddRows);
}
