// Gadget trapdoors at their published width: preimages one a call, each for a new target, and their parts.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "offcenter/bench/harness.h"
#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/gadget/preimage.h"

namespace offcenter::bench {
namespace {

constexpr int64_t kModulus30 = (int64_t{1} << 30) - 35;
constexpr int64_t kModulus60 = (int64_t{1} << 60) - 93;
constexpr size_t kTargets = 4;

class Case {
 public:
  Case(Suite& suite, GadgetParameters parameters, int levels = 0)
      : suite_(suite), parameters_(std::move(parameters)), levels_(levels) {}

  void Preimages(const char* name, bool with_tag = false) {
    Row* row = Add(name);
    if (row == nullptr) return;
    GadgetVariant variant;
    if (with_tag) variant.tag.emplace(ring(), ring().Uniform(rng_));
    suite_.Time(*row, kTargets * size(), [&] {
      for (size_t i = 0; i < kTargets; ++i) sampler_->Sample(target(i), rng_, out_, variant);
    });
    Finish(*row);
  }

  void Batches(const char* name, size_t batch = 32) {
    Row* row = Add(name);
    if (row == nullptr) return;
    row->mode = Mode::kBatch;
    const std::vector<int64_t> targets = ring().Uniform(rng_, batch * parameters_.rank);
    std::vector<IntegerVector> out(batch);
    suite_.Time(*row, batch * size(), [&] { sampler_->SampleEach(targets, rng_, out); });
    Finish(*row);
  }

  // Under dropped digits: binary tags of weight 5, and one for all the targets or a new one for each.
  void ShortTags(const char* name, bool are_new) {
    constexpr size_t kBatch = 32;
    Row* row = Add(name);
    if (row == nullptr) return;
    row->mode = Mode::kBatch;
    const auto new_tag = [&]() -> GadgetVariant {
      std::vector<int64_t> h(parameters_.degree);
      for (size_t i = 0; i < 5; ++i) h[i * (h.size() / 5) + rng_() % (h.size() / 5)] = 1;
      return {GadgetTag(ring(), h)};
    };
    std::vector<GadgetVariant> variants(are_new ? kBatch : 1, new_tag());
    const std::vector<int64_t> targets = ring().Uniform(rng_, kBatch * parameters_.rank);
    std::vector<IntegerVector> out(kBatch);
    suite_.Time(*row, kBatch * size(), [&] {
      if (are_new) std::ranges::generate(variants, new_tag);
      sampler_->SampleEach(targets, rng_, out, variants);
    });
    Finish(*row);
  }

  // Each perturbation is drawn outside the clock, so this row is the whole one scaled by Complete's share.
  void Online() {
    Row* row = Add("gadget-online");
    if (row == nullptr) return;
    double best = std::numeric_limits<double>::infinity();
    suite_.Time(*row, kTargets * size(), [&] {
      double seconds = 0;
      for (size_t i = 0; i < kTargets; ++i) {
        GadgetPerturbation perturbation = sampler_->Perturb(rng_);
        const double start = ThreadSeconds();
        sampler_->Complete(target(i), std::move(perturbation), out_);
        seconds += ThreadSeconds() - start;
      }
      best = std::min(best, seconds);
    });
    Rescale(*row, best / kTargets);
  }

  void Keygen() {
    Row* row = Add("gadget-keygen");
    if (row == nullptr) return;
    suite_.Time(*row, size(), [&] { GenerateGadgetKey(parameters_, rng_); });
    Finish(*row);
  }

  void NewTags() {
    Row* row = Add("gadget-new-tag");
    if (row == nullptr) return;
    suite_.Time(*row, size(),
                [&] { sampler_->Sample(target(0), rng_, out_, {GadgetTag(ring(), ring().Uniform(rng_))}); });
    Finish(*row);
  }

  void Verify() {
    Row* row = Add("gadget-verify");
    if (row == nullptr) return;
    sampler_->Sample(target(0), rng_, out_);
    suite_.Time(*row, size(), [&] {
      if (!sampler_->public_key().Verify(target(0), out_, 2 * sampler_->expected_norm()))
        throw Error("a preimage does not verify");
    });
    Finish(*row);
  }

 private:
  // The key is made when the first row passes the filters.
  Row* Add(const char* name) {
    const size_t rank = parameters_.rank;
    Row* row = suite_.Add(
        {.algorithm = name,
         .n = parameters_.degree,
         .mode = Mode::kSingle,
         .extra = {{"rank", static_cast<double>(rank)},
                   {"q_bits", static_cast<double>(mpz_sizeinbase(parameters_.q.Product().get_mpz_t(), 2))},
                   {"base", static_cast<double>(parameters_.base)}}});
    if (row == nullptr) return nullptr;
    if (!sampler_) {
      const GadgetKey key = TimeSetup(keygen_, [&] {
        GadgetKey made = GenerateGadgetKey(parameters_, rng_);
        for (int level = 0; level < levels_; ++level) made = GadgetPreimageSampler(made).Delegate("child");
        return made;
      });
      sampler_ = TimeSetup(setup_, [&] { return GadgetPreimageSampler(key); });
      targets_ = ring().Uniform(rng_, kTargets * rank);
    }
    row->sigma = sampler_->widths().top.ApproximateSigma();
    row->setup_ms = setup_.setup_ms;
    row->bytes = sampler_->table_bytes();
    return row;
  }

  void Rescale(Row& row, double seconds_a_call) const {
    const double ns = 1e9 * seconds_a_call / static_cast<double>(size());
    row.units *= ns / row.ns;
    row.ns = ns;
    Finish(row);
  }

  void Finish(Row& row) const {
    row.Set("us_per_call", row.ns * static_cast<double>(size()) / 1e3);
    row.Set("keygen_ms", keygen_.setup_ms);
  }

  const ModularRing& ring() const { return sampler_->key().ring(); }
  size_t size() const { return sampler_->preimage_size(); }
  std::span<const int64_t> target(size_t i) const {
    return std::span(targets_).subspan(i * targets_.size() / kTargets, targets_.size() / kTargets);
  }

  Suite& suite_;
  GadgetParameters parameters_;
  int levels_;  // of delegation
  Rng rng_ = Rng::FromSeed(1);
  std::optional<GadgetPreimageSampler> sampler_;
  Row keygen_, setup_;
  std::vector<int64_t> targets_;
  IntegerVector out_;
};

void AddCosetRow(Suite& suite, int64_t base) {
  const Width width = Width::Sigma(GadgetCosetSampler::LeastSigma(kModulus30, base));
  Row* row = suite.Add({.algorithm = "gadget-coset",
                        .sigma = width.ApproximateSigma(),
                        .extra = {{"q_bits", 30}, {"base", static_cast<double>(base)}}});
  if (row == nullptr) return;
  const GadgetCosetSampler sampler =
      TimeSetup(*row, [&] { return GadgetCosetSampler(kModulus30, base, width); });
  Rng rng = Rng::FromSeed(1);
  const std::vector<int64_t> values = ModularRing(1024, kModulus30).Uniform(rng);
  IntegerVector out;
  suite.Time(*row, values.size() * sampler.digits(), [&] { sampler.Sample(values, rng, out); });
}

void AddRows(Suite& suite) {
  Case first(suite, {1024, kModulus30});
  first.Preimages("gadget");
  for (const GadgetParameters& parameters :
       {GadgetParameters{1024, kModulus30, 1, 8}, GadgetParameters{1024, kModulus30, 1, 64},
        GadgetParameters{1024, kModulus60}, GadgetParameters{1024, kModulus60, 1, 1 << 20},
        GadgetParameters{256, kModulus30, 4, 14}, GadgetParameters{8192, kModulus30},
        GadgetParameters{1, kModulus30, 64, 8}}) {
    Case(suite, parameters).Preimages("gadget");
  }
  Case(suite, {1, int64_t{1} << 30, 256, 8}).Batches("gadget-plain");
  Case(suite, {256, kModulus60, 1, 8, Width::Sigma(0x1p20)}).Batches("gadget-wide-r");
  Case(suite, {256, kModulus60, 1, 8, Width::Sigma(0x1p28)}).Batches("gadget-wide-r");
  suite.Note("ns and units are per output coefficient, of which a preimage has n d (k + 2).");
  suite.Section("Residue form, dropped digits and delegation");
  const Moduli ten = {16580609, 16515073, 16384001, 16121857, 15630337,
                      14942209, 14909441, 14155777, 14123009, 13664257};
  Case(suite, {16384, ten, 1, 1 << 12, Width::Sigma(Rational(4578, 1000))}).Batches("gadget-residues", 50);
  // Jeudy and Sanders's truncated sampler, with its widths as s.
  Case truncated(suite, {256,
                         370673,
                         4,
                         13,
                         Width::Sigma(Rational(7071, 10000)),
                         2,
                         5,
                         GadgetOrder::kRows,
                         {.width = Width::S(Rational(544358, 100)),
                          .smoothing = 0x1p-40,
                          .bottom_width = Width::S(Rational(776885, 10000)),
                          .first_width = Width::S(Rational(798960, 100))}});
  truncated.ShortTags("gadget-truncated", false);
  truncated.ShortTags("gadget-truncated-new-tags", true);
  for (const int levels : {1, 2})
    Case(suite, {1024, (int64_t{1} << 62) - 57, 1, 8}, levels).Batches("gadget-delegated", 8);
  suite.Section("The parts, for each coefficient of a preimage");
  first.Online();
  first.Preimages("gadget-tagged", true);
  first.NewTags();
  first.Verify();
  first.Keygen();
  suite.Note("online: after the perturbation; tagged: under one tag; new-tag: each tag is inverted first.");
  suite.Section("The gadget's coset sampler alone, for each digit");
  for (const int64_t base : {2, 64}) AddCosetRow(suite, base);
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Gadget trapdoors", offcenter::bench::AddRows);
}
