// Lattice vectors in constant time, beside the ordinary sampler with the same parameters.
#include <string>
#include <vector>

#include "offcenter/bench/harness.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/peikert/table1.h"

namespace offcenter::bench {
namespace {

constexpr size_t kTargets = 8;

// `build(options)` gives a sampler, and `draw(sampler)` makes kTargets vectors of `dimension` coefficients.
template <typename Build, typename Draw>
void AddPair(Suite& suite, Row row, size_t dimension, LatticeOptions options, Build build, Draw draw) {
  row.Set("security", options.security);
  Row* added = suite.Add(row);
  if (added == nullptr) return;
  const auto ordinary = build(options);
  suite.Time(row, kTargets * dimension, [&] { draw(ordinary); });
  options.constant_time = true;
  const auto sampler = TimeSetup(*added, [&] { return build(options); });
  suite.Time(*added, kTargets * dimension, [&] { draw(sampler); });
  const LatticeSampler& lattice = [&]() -> const LatticeSampler& {
    if constexpr (requires { sampler.lattice_sampler(); }) {
      return sampler.lattice_sampler();
    } else {
      return sampler;
    }
  }();
  added->bytes = lattice.table_bytes();
  added->Set("ordinary_units", row.units);
  added->Set("log2_w", lattice.perturbation_log2());
  added->Set("log2_fallback", lattice.fallback_log2());
}

// At the least σ if `sigma` is 0.
void AddPreimages(Suite& suite, LatticeAlgorithm algorithm, const NtruKey& key, double sigma,
                  const LatticeOptions& options, Mode mode = Mode::kSingle) {
  const Width width =
      Width::Sigma(sigma > 0 ? Rational(sigma) : PreimageSampler::LeastSigma(key, {algorithm, options}));
  Rng rng = Rng::FromSeed(2);
  std::vector<int64_t> targets(kTargets * key.degree());
  for (int64_t& coefficient : targets) coefficient = static_cast<int64_t>(rng() % key.q());
  std::vector<IntegerVector> out(kTargets);
  AddPair(
      suite,
      {.algorithm = std::string(NameOf(algorithm)),
       .n = key.degree(),
       .sigma = width.ApproximateSigma(),
       .mode = mode,
       .extra = {{"q", static_cast<double>(key.q())}}},
      2 * key.degree(), options,
      [&](const LatticeOptions& chosen) {
        return PreimageSampler(key, width, {algorithm, chosen});
      },
      [&](const PreimageSampler& sampler) {
        if (mode == Mode::kBatch) return sampler.SampleEach(targets, rng, out);
        for (size_t i = 0; i < kTargets; ++i)
          sampler.Sample(std::span<const int64_t>(targets).subspan(i * key.degree(), key.degree()), rng,
                         out[0]);
      });
}

void AddTable1(Suite& suite, size_t degree) {
  Rng rng = Rng::FromSeed(1);
  const Table1Instance table = MakeTable1Instance(degree, rng);
  IntegerVector out;
  AddPair(
      suite,
      {.algorithm = "peikert", .n = degree, .sigma = table.width.ApproximateSigma(), .mode = Mode::kSingle},
      degree, {},
      [&](const LatticeOptions& chosen) { return PeikertSampler(table.basis, table.width, chosen); },
      [&](const LatticeSampler& sampler) {
        for (size_t i = 0; i < kTargets; ++i) sampler.Sample(Center(), rng, out);
      });
}

void AddRows(Suite& suite) {
  using enum LatticeAlgorithm;
  const Rational falcon = Rational::Parse("2^-35.5");
  Rng rng = Rng::FromSeed(1);
  const NtruKey key = GenerateNtruKey(512, 12289, rng);
  suite.Section("NTRU preimages at Falcon's smoothing, 2^-35.5");
  AddPreimages(suite, kHybrid, key, 170, {.security = 64, .smoothing = falcon});
  AddPreimages(suite, kHybrid, key, 170, {.security = 128, .smoothing = falcon});
  AddPreimages(suite, kHybrid, GenerateNtruKey(1024, 12289, rng), 0, {.smoothing = falcon});
  AddPreimages(suite, kHybrid, GenerateNtruKey(512, int64_t{1} << 30, rng), 0, {.smoothing = falcon});
  for (const Mode mode : {Mode::kSingle, Mode::kBatch})
    AddPreimages(suite, kKlein, key, 165.736617183, {.smoothing = falcon}, mode);
  suite.Section("NTRU preimages at the default smoothing and the least width");
  AddPreimages(suite, kHybrid, key, 0, {});
  AddPreimages(suite, kPeikert, key, 0, {});
  suite.Note("ns and units are per output coefficient, of which a preimage has 2n.");
  suite.Section("An ideal lattice at the paper's Table 1, around the origin");
  AddTable1(suite, 1024);
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Lattices in constant time", offcenter::bench::AddRows);
}
