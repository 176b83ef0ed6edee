// What the hardened samplers cost, and whether their time depends on their secrets. Exits with 1 if a sampler
// that promises constant time leaks, or if one that is known to leak is missed.
#include <array>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "offcenter/bench/constant_time/leaks.h"
#include "offcenter/bench/harness.h"
#include "offcenter/bench/timing/leakage.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/hardened/ziggurat_core.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::bench {
namespace {

constexpr size_t kBatch = 1024;
constexpr size_t kMeasurements = 1 << 19;

double RandomCenter(Rng& rng) { return static_cast<double>(static_cast<int64_t>(rng())) * 0x1p-53; }

std::string FormName(HardenedForm form) { return form == HardenedForm::kStrict ? "strict" : "two-path"; }

void AddZigguratSpeed(Suite& suite, double sigma, const HardenedZigguratOptions& options) {
  Row* row = suite.Add({.algorithm = "ziggurat-hardened",
                        .sigma = sigma,
                        .extra = {{"test", "speed"},
                                  {"security", static_cast<double>(options.security)},
                                  {"form", FormName(options.form)},
                                  {"rectangles", static_cast<double>(options.rectangles)}}});
  if (row == nullptr) return;
  const auto sampler = TimeSetup(*row, [&] { return HardenedZiggurat(Width::Sigma(sigma), options); });
  row->bytes = sampler.table_bytes();
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> out(kBatch);
  suite.Time(*row, kBatch, [&] { sampler.Sample(rng, out); });
}

void AddIsochronousSpeed(Suite& suite, double sigma, int security, Mode mode) {
  Row* row = suite.Add({.algorithm = "isochronous",
                        .sigma = sigma,
                        .mode = mode,
                        .extra = {{"test", "speed"}, {"security", static_cast<double>(security)}}});
  if (row == nullptr) return;
  const auto sampler = TimeSetup(*row, [&] { return Isochronous(Width::Sigma(sigma), {security}); });
  row->bytes = sampler.table_bytes();
  Rng rng = Rng::FromSeed(1);
  std::vector<double> centers(kBatch);
  for (double& center : centers) center = RandomCenter(rng);
  std::vector<int64_t> out(kBatch);
  suite.Time(*row, kBatch, [&] {
    if (mode == Mode::kBatch) return sampler.Sample(centers, rng, out);
    for (const double center : centers) Keep(sampler.Sample(center, rng));
  });
}

void AddSpeeds(Suite& suite) {
  for (const double sigma : {215.0, 19600.0}) {
    AddZigguratSpeed(suite, sigma, {.form = HardenedForm::kTwoPath});
    AddZigguratSpeed(suite, sigma, {.rectangles = 256, .form = HardenedForm::kTwoPath});
    AddZigguratSpeed(suite, sigma, {.security = 64, .form = HardenedForm::kTwoPath});
    AddZigguratSpeed(suite, sigma, {.form = HardenedForm::kStrict});
    AddZigguratSpeed(suite, sigma, {.security = 64, .form = HardenedForm::kStrict});
  }
  for (const int security : {64, 128, 256}) {
    for (const double sigma : {1.5, 8.0}) AddIsochronousSpeed(suite, sigma, security, Mode::kBatch);
    AddIsochronousSpeed(suite, 1.5, security, Mode::kSingle);
  }
}

class LeakTests {
 public:
  explicit LeakTests(Suite& suite) : suite_(suite) {}

  // The fixed class has one key and one center, so also fixed outputs.
  void AddIsochronous(const std::string& name, double fixed_center) {
    const Isochronous sampler(Width::Sigma(1.5), {.security = 64});
    struct Input {
      Key key;
      std::array<double, 16> centers;
    };
    Input fixed{Key::FromNumber(0), {}};
    fixed.centers.fill(fixed_center);
    const auto random = [&] {
      Input input{Key::FromNumber(rng_()), {}};
      for (double& center : input.centers) center = RandomCenter(rng_);
      return input;
    };
    Add("isochronous", 1.5, name, false, 16, fixed, random, [&](const Input& input) {
      Rng rng(input.key);
      std::array<int64_t, 16> out;
      sampler.Sample(input.centers, rng, out);
    });
  }

  // The number of rejected trials is public, so each input is one trial that is accepted. The fixed one gives
  // a small output, or with `slow_only` takes the slow path, as the random ones then do.
  void AddHardenedZiggurat(const std::string& name, HardenedForm form, bool slow_only, bool leaks) {
    const HardenedZiggurat sampler(Width::Sigma(19600));
    const size_t whole = OFFCENTER_HZ_TRIAL_BYTES + size_t{8} * sampler.core_table().limbs;
    const auto random = [&] {
      for (Trial trial;;) {
        rng_.Fill(trial);
        // Only the base rectangle and the top one are drawn, as few trials of the others are slow.
        if (slow_only) trial[4] = (trial[4] & 1) | (rng_() % 2 == 0 ? 0 : 126);
        const size_t used = Replay(sampler.core_table(), form, trial);
        if (slow_only ? used == whole : used <= whole) return trial;
      }
    };
    Add("ziggurat-hardened", 19600, name, leaks, 1, slow_only ? random() : Trial{}, random,
        [&](const Trial& trial) { Keep(Replay(sampler.core_table(), form, trial)); });
  }

  void AddPlainZiggurat() {
    const Ziggurat sampler(Width::Sigma(19600), {.rectangles = 64});
    Add(
        "ziggurat", 19600, "control", true, 16, Key::FromNumber(0), [&] { return Key::FromNumber(rng_()); },
        [&](const Key& key) {
          Rng rng(key);
          std::array<int64_t, 16> out;
          sampler.Sample(rng, out);
        });
  }

  bool as_expected() const { return as_expected_; }

 private:
  using Trial = std::array<uint8_t, 30>;

  // Draws from the trial, and then from zeros, which are always accepted. Returns the bytes used.
  static size_t Replay(const offcenter_hz_table& table, HardenedForm form, const Trial& trial) {
    struct Reader {
      const Trial& trial;
      size_t used;
    } reader{trial, 0};
    const auto take = [](void* context, size_t count) {
      static constexpr Trial kZeros{};
      Reader& from = *static_cast<Reader*>(context);
      from.used += count;
      return from.used <= from.trial.size() ? &from.trial[from.used - count] : kZeros.data();
    };
    Keep(form == HardenedForm::kStrict ? offcenter_hz_sample_strict(&table, take, &reader)
                                       : offcenter_hz_sample_two_path(&table, take, &reader));
    return reader.used;
  }

  template <typename Input, typename MakeRandom, typename Work>
  void Add(const std::string& algorithm, double sigma, const std::string& name, bool leaks, size_t draws,
           const Input& fixed, const MakeRandom& make_random, const Work& work) {
    Row* row = suite_.Add({.algorithm = algorithm,
                           .sigma = sigma,
                           .mode = draws == 1 ? Mode::kSingle : Mode::kBatch,
                           .extra = {{"test", "leak"}, {"case", name}}});
    if (row == nullptr) return;
    suite_.Time(*row, draws, [&] { work(fixed); });
    const double t = MeasureLeak(kMeasurements, rng_, fixed, make_random, work);
    row->Set("t", t);
    row->Set("found", std::string(t > kLeakThreshold ? "leak" : "none"));
    row->Set("expected", std::string(leaks ? "leak" : "none"));
    as_expected_ = as_expected_ && (t > kLeakThreshold) == leaks;
  }

  Suite& suite_;
  Rng rng_ = Rng::FromSeed(2);
  bool as_expected_ = true;
};

bool AddLeakTests(Suite& suite) {
  suite.Section("Fixed against random secrets");
  LeakTests tests(suite);
  tests.AddIsochronous("center 0", 0);
  tests.AddIsochronous("subnormal center", -0x1p-1070);
  tests.AddHardenedZiggurat("strict", HardenedForm::kStrict, false, false);
  tests.AddHardenedZiggurat("slow path", HardenedForm::kTwoPath, true, false);
  tests.AddHardenedZiggurat("two-path", HardenedForm::kTwoPath, false, true);
  tests.AddPlainZiggurat();
  suite.Note("t is Welch's, from " + std::to_string(kMeasurements) +
             " calls; above 5 is a leak. The times are those of the fixed class.");
  return tests.as_expected();
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  using namespace offcenter::bench;
  bool as_expected = true;
  const int status = Main(argc, argv, "The hardened samplers", [&](Suite& suite) {
    AddSpeeds(suite);
    as_expected = AddLeakTests(suite);
    as_expected = AddLatticeLeakTests(suite) && as_expected;
  });
  if (status != 0 || as_expected) return status;
  std::cerr << "a timing test did not find what was expected\n";
  return 1;
}
