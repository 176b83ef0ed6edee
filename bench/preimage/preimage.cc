// NTRU preimages at Falcon's sizes and the least safe width, each for a new target, and their verification.
#include "offcenter/peikert/ntru/preimage.h"

#include <cmath>
#include <string>
#include <vector>

#include "offcenter/bench/harness.h"
#include "offcenter/peikert/ntru/keygen.h"

namespace offcenter::bench {
namespace {

constexpr int64_t kModulus = 12289;
constexpr size_t kTargets = 32;

std::vector<int64_t> RandomTargets(size_t degree) {
  Rng rng = Rng::FromSeed(2);
  std::vector<int64_t> targets(kTargets * degree);
  for (int64_t& coefficient : targets) coefficient = static_cast<int64_t>(rng() % kModulus);
  return targets;
}

void AddRow(Suite& suite, const PreimageOptions& options, Mode mode, const NtruKey& key, double keygen_ms) {
  const size_t degree = key.degree();
  const Width width = Width::Sigma(PreimageSampler::LeastSigma(key, options));
  Row* row = suite.Add({.algorithm = std::string(NameOf(options.algorithm)),
                        .n = degree,
                        .sigma = width.ApproximateSigma(),
                        .mode = mode});
  if (row == nullptr) return;
  if (const auto& epsilon = options.lattice.smoothing)
    row->Set("epsilon_log2", std::log2(epsilon->ToDouble()));
  const PreimageSampler sampler = TimeSetup(*row, [&] { return PreimageSampler(key, width, options); });
  row->bytes = sampler.lattice_sampler().table_bytes();

  const std::vector<int64_t> targets = RandomTargets(degree);
  std::vector<IntegerVector> out(kTargets);
  Rng rng = Rng::FromSeed(3);
  suite.Time(*row, kTargets * 2 * degree, [&] {
    if (mode == Mode::kBatch) return sampler.SampleEach(targets, rng, out);
    for (size_t i = 0; i < kTargets; ++i)
      sampler.Sample(std::span(targets).subspan(i * degree, degree), rng, out[0]);
  });
  row->Set("us_per_preimage", row->ns * static_cast<double>(2 * degree) / 1e3);
  row->Set("norm", std::round(sampler.expected_norm()));
  row->Set("keygen_ms", keygen_ms);
}

void AddVerifyRow(Suite& suite, const NtruKey& key) {
  const size_t degree = key.degree();
  const Width width = Width::Sigma(PreimageSampler::LeastSigma(key));
  Row* row = suite.Add(
      {.algorithm = "verify", .n = degree, .sigma = width.ApproximateSigma(), .mode = Mode::kSingle});
  if (row == nullptr) return;
  const PreimageSampler sampler(key, width);
  std::vector<int64_t> target = RandomTargets(degree);
  target.resize(degree);
  IntegerVector drawn;
  sampler.SampleDerandomized(target, Key::FromNumber(1), drawn);
  std::vector<int64_t> preimage(2 * degree);
  drawn.CopyTo(preimage);
  const Rational bound = 1.2 * sampler.expected_norm();
  suite.Time(*row, kTargets * 2 * degree, [&] {
    for (size_t i = 0; i < kTargets; ++i) {
      if (!sampler.public_key().Verify(target, preimage, bound)) throw Error("a preimage was refused");
    }
  });
  row->Set("us_per_preimage", row->ns * static_cast<double>(2 * degree) / 1e3);
}

void AddRows(Suite& suite) {
  for (const size_t degree : {512, 1024}) {
    Rng rng = Rng::FromSeed(1);
    Row keygen;
    const NtruKey key = TimeSetup(keygen, [&] { return GenerateNtruKey(degree, kModulus, rng); });
    AddRow(suite, {.algorithm = LatticeAlgorithm::kPeikert}, Mode::kSingle, key, keygen.setup_ms);
    AddRow(suite, {.algorithm = LatticeAlgorithm::kHybrid}, Mode::kSingle, key, keygen.setup_ms);
    const Rational smoothing = Rational::Parse(degree == 512 ? "2^-35.5" : "2^-36");
    for (const Mode mode : {Mode::kSingle, Mode::kBatch}) {
      AddRow(suite, {LatticeAlgorithm::kKlein, {.smoothing = smoothing}}, mode, key, keygen.setup_ms);
      AddRow(suite, {LatticeAlgorithm::kKlein, {.smoothing = 0x1p-12}}, mode, key, keygen.setup_ms);
    }
    AddVerifyRow(suite, key);
  }
  suite.Note(
      "ns and units are per output coefficient, of which a preimage has 2n. Falcon's epsilon is 2^-35.5 or "
      "2^-36.");
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "NTRU preimages, q = 12289", offcenter::bench::AddRows);
}
