#include "offcenter/bench/constant_time/leaks.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "offcenter/bench/timing/leakage.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"

namespace offcenter::bench {
namespace {

// The least degree that fills every vector unit's lanes.
constexpr size_t kDegree = 128;
constexpr int64_t kModulus = 12289;
constexpr int kSigma = 190;
constexpr size_t kTargetCalls = 1 << 17;
constexpr size_t kKeys = 400;

struct Input {
  Key seed;
  std::array<int64_t, kDegree> target;
};

PreimageSampler SamplerOf(const NtruKey& key, LatticeAlgorithm algorithm, bool constant_time) {
  return {key,
          Width::Sigma(kSigma),
          {algorithm, {.security = 64, .smoothing = Rational(0x1p-35), .constant_time = constant_time}}};
}

// The fixed class has one seed and the target 0, so also one output.
double LeakOfTargets(const PreimageSampler& sampler, Rng& rng) {
  IntegerVector out;
  const auto random = [&] {
    Input input = {Key::FromNumber(rng()), {}};
    for (int64_t& coefficient : input.target) coefficient = static_cast<int64_t>(rng());
    return input;
  };
  return MeasureLeak(kTargetCalls, rng, Input{Key::FromNumber(0), {}}, random,
                     [&](const Input& input) { sampler.SampleDerandomized(input.target, input.seed, out); });
}

// Where a sampler's tables happen to lie moves its time a little. So each measurement has a sampler of its
// own, and is the median of its calls.
double LeakOfKeys(const NtruKey& fixed, LatticeAlgorithm algorithm, Rng& rng) {
  using Clock = std::chrono::steady_clock;
  const Input input = {Key::FromNumber(0), {1}};
  IntegerVector out;
  std::vector<Measurement> measurements;
  while (measurements.size() < kKeys) {
    const NtruKey random = GenerateNtruKey(kDegree, kModulus, rng);
    const bool is_fixed = rng() % 2 == 0;
    const PreimageSampler sampler = SamplerOf(NtruKey(is_fixed ? fixed : random), algorithm, true);
    std::array<double, 127> times{};
    for (double& ns : times) {
      const Clock::time_point start = Clock::now();
      sampler.SampleDerandomized(input.target, input.seed, out);
      ns = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    }
    std::ranges::sort(times);
    measurements.push_back({is_fixed, times[times.size() / 2]});
  }
  return WelchT(std::move(measurements));
}

}  // namespace

bool AddLatticeLeakTests(Suite& suite) {
  suite.Section("Preimages: fixed against random secrets");
  Rng rng = Rng::FromSeed(3);
  const NtruKey key = GenerateNtruKey(kDegree, kModulus, rng);
  bool as_expected = true;
  const auto add = [&](LatticeAlgorithm algorithm, const std::string& name, bool constant_time,
                       bool of_keys) {
    Row* row =
        suite.Add({.algorithm = std::string(NameOf(algorithm)) + (constant_time ? "-constant-time" : ""),
                   .n = kDegree,
                   .sigma = kSigma,
                   .mode = Mode::kSingle,
                   .extra = {{"test", "leak"}, {"case", name}}});
    if (row == nullptr) return;
    const PreimageSampler sampler = TimeSetup(*row, [&] { return SamplerOf(key, algorithm, constant_time); });
    row->bytes = sampler.lattice_sampler().table_bytes();
    const Input input = {Key::FromNumber(0), {}};
    IntegerVector out;
    suite.Time(*row, 2 * kDegree, [&] { sampler.SampleDerandomized(input.target, input.seed, out); });
    const double t = of_keys ? LeakOfKeys(key, algorithm, rng) : LeakOfTargets(sampler, rng);
    row->Set("t", t);
    row->Set("found", std::string(t > kLeakThreshold ? "leak" : "none"));
    row->Set("expected", std::string(constant_time ? "none" : "leak"));
    as_expected = as_expected && (t > kLeakThreshold) != constant_time;
  };
  for (const LatticeAlgorithm algorithm : {LatticeAlgorithm::kHybrid, LatticeAlgorithm::kKlein}) {
    add(algorithm, "target and seed", true, false);
    add(algorithm, "key", true, true);
    add(algorithm, "control", false, false);
  }
  suite.Note("t is Welch's, from " + std::to_string(kTargetCalls) + " calls, or for keys from " +
             std::to_string(kKeys) + " samplers.");
  return as_expected;
}

}  // namespace offcenter::bench
