#include "offcenter/bench/wide/integers.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::bench {
namespace {

constexpr size_t kBatch = 4096;

// Not a power of two, which would be kind to the arithmetic: a third below 2^exponent.
Width WidthBelow(int exponent) {
  const mpq_class sigma(2, 3);
  return Width::Sigma(exponent < 0 ? Rational(sigma >> -exponent) : Rational(sigma << exponent));
}

Width Power(int exponent) {
  return exponent < 0 ? Width::Sigma(mpq_class(1) >> -exponent) : Width::Sigma(Integer(1) << exponent);
}

// The column `sigma` cannot hold every width.
Row* Add(Suite& suite, const std::string& algorithm, int exponent, Mode mode, const char* form) {
  return suite.Add({.algorithm = algorithm,
                    .sigma = exponent < 1000 ? Power(exponent).ApproximateSigma() : 0,
                    .mode = mode,
                    .extra = {{"log2_sigma", static_cast<double>(exponent)}, {"form", form}}});
}

void AddZiggurat(Suite& suite, int exponent) {
  Row* row = Add(suite, "ziggurat", exponent, Mode::kBatch, "words");
  if (row == nullptr) return;
  const Ziggurat ziggurat = TimeSetup(*row, [&] { return Ziggurat(Power(exponent)); });
  row->bytes = ziggurat.table_bytes();
  Rng rng = Rng::FromSeed(1);
  IntegerVector out;
  suite.Time(*row, kBatch, [&] { ziggurat.Sample(rng, kBatch, out); });
}

void AddDynamic(Suite& suite, int exponent, Mode mode) {
  Row* row = Add(suite, "dynamic", exponent, mode, mode == Mode::kBatch ? "words" : "integer");
  if (row == nullptr) return;
  const Dynamic dynamic;
  const Width width = Power(exponent);
  const Rational center(1, 3);
  Rng rng = Rng::FromSeed(1);
  TimeSetup(*row, [&] { return dynamic.Sample(width, center, rng); });
  const size_t count = exponent > 512 ? 16 : exponent > 64 || mode == Mode::kSingle ? 256 : kBatch;
  IntegerVector out;
  suite.Time(*row, count, [&] {
    if (mode == Mode::kBatch) return dynamic.SampleEach(width, center, rng, count, out);
    for (size_t i = 0; i < count; ++i) Keep(dynamic.Sample(width, center, rng));
  });
}

// A new center for each draw, with the arguments in each of their forms.
void AddDynamicForms(Suite& suite, int exponent) {
  const Dynamic dynamic;
  Rng rng = Rng::FromSeed(1);
  const Width width = WidthBelow(exponent);
  const std::vector<double> sigmas(kBatch, Power(exponent).ApproximateSigma());
  const std::vector<Width> widths(kBatch, width);
  std::vector<double> centers(kBatch);
  std::ranges::generate(centers, [&] { return std::uniform_real_distribution<double>(-1000, 1000)(rng); });
  const std::vector<Rational> exact(centers.begin(), centers.end());
  const DynamicCenters near = DynamicCenters::Near(centers, 0x1p-43, [&](size_t i) { return exact[i]; });
  std::vector<int64_t> out(kBatch);
  const auto add = [&](const char* form, const DynamicWidths& each_width, const DynamicCenters& each_center) {
    if (Row* row = Add(suite, "dynamic", exponent, Mode::kBatch, form)) {
      suite.Time(*row, kBatch, [&] { dynamic.SampleEach(each_width, each_center, rng, out); });
    }
  };
  add("doubles", DynamicWidths::Sigma(sigmas), centers);
  add("exact-width", width, centers);
  add("near-centers", width, near);
  add("all-exact", widths, exact);
  if (Row* row = Add(suite, "dynamic", exponent, Mode::kSingle, "doubles")) {
    suite.Time(*row, kBatch, [&] {
      for (size_t i = 0; i < kBatch; ++i) out[i] = dynamic.SampleSigma(sigmas[i], centers[i], rng);
    });
  }
}

void AddIsochronous(Suite& suite, double sigma, int security) {
  Rng rng = Rng::FromSeed(1);
  std::vector<double> centers(kBatch);
  std::ranges::generate(centers, [&] { return std::uniform_real_distribution<double>(-1000, 1000)(rng); });
  std::vector<int64_t> out(kBatch);
  const auto add = [&](Mode mode, const char* form, auto draw) {
    Row* row = suite.Add({.algorithm = "isochronous",
                          .sigma = sigma,
                          .mode = mode,
                          .extra = {{"security", static_cast<double>(security)}, {"form", form}}});
    if (row == nullptr) return;
    const Isochronous sampler = TimeSetup(*row, [&] { return Isochronous(Width::Sigma(sigma), {security}); });
    row->bytes = sampler.table_bytes();
    suite.Time(*row, kBatch, [&] { draw(sampler); });
  };
  add(Mode::kBatch, "centered", [&](const Isochronous& sampler) { sampler.Sample(rng, out); });
  add(Mode::kBatch, "doubles", [&](const Isochronous& sampler) { sampler.Sample(centers, rng, out); });
  add(Mode::kSingle, "doubles", [&](const Isochronous& sampler) {
    for (size_t i = 0; i < kBatch; ++i) out[i] = sampler.Sample(centers[i], rng);
  });
}

}  // namespace

void AddWideIntegerRows(Suite& suite) {
  suite.Section("Ziggurat, into an IntegerVector");
  for (const int exponent : {20, 49, 59, 60, 90, 120, 200, 300, 512, 1024, 2048, 4096})
    AddZiggurat(suite, exponent);
  suite.Section("Isochronous, around 0 and with a new center each draw");
  for (const double sigma : {1.5, 215.0, 0x1p24, 0x1p49}) {
    for (const int security : {64, 128}) AddIsochronous(suite, sigma, security);
  }
  suite.Section("Dynamic, with a new center each draw");
  for (const int exponent : {-2, 2, 32, 56}) AddDynamicForms(suite, exponent);
  suite.Section("Dynamic, at one width and center; set-up is the first draw");
  for (const Mode mode : {Mode::kBatch, Mode::kSingle}) {
    for (const int exponent : {-3,  -1,  0,   20,  24,  26,  28,   32,   56,   60,   64,  80,
                               100, 150, 256, 419, 512, 768, 1024, 1543, 2048, 3072, 4096}) {
      AddDynamic(suite, exponent, mode);
    }
  }
}

}  // namespace offcenter::bench
