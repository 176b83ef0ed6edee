// Times single draws from C against the same from C++. `./run bench calls` names the shared library in
// OFFCENTER_SHARED_LIBRARY.
#include <dlfcn.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "offcenter/bench/harness.h"
#include "offcenter/c/offcenter.h"
#include "offcenter/catalogue/sampler.h"
#include "offcenter/sampler/dynamic/dynamic.h"

namespace offcenter::bench {
namespace {

constexpr size_t kDraws = 1024;

// What linking with -Ofast does to a whole program.
class Flushing {
 public:
#ifdef __x86_64__
  static constexpr bool kIsKnown = true;
  explicit Flushing(bool on) { __builtin_ia32_ldmxcsr(before_ | (on ? 0x8040 : 0)); }
  ~Flushing() { __builtin_ia32_ldmxcsr(before_); }

 private:
  unsigned before_ = __builtin_ia32_stmxcsr();
#else
  static constexpr bool kIsKnown = false;
  explicit Flushing(bool /*on*/) {}
#endif
};

// The functions of one of the two libraries.
struct Library {
  // Null is the static one.
  explicit Library(void* shared) : name(shared == nullptr ? "static" : "shared") {
    const auto find = [&]<typename Function>(Function*& function, const char* symbol) {
      if (shared != nullptr) function = reinterpret_cast<Function*>(dlsym(shared, symbol));
    };
    find(rng_from_seed, "offcenter_rng_from_seed");
    find(rng_free, "offcenter_rng_free");
    find(sampler_new, "offcenter_sampler_new");
    find(sampler_free, "offcenter_sampler_free");
    find(sample, "offcenter_sample");
    find(dynamic_new, "offcenter_dynamic_new");
    find(dynamic_free, "offcenter_dynamic_free");
    find(dynamic_sample, "offcenter_dynamic_sample_sigma");
  }

  const char* name;
  decltype(&offcenter_rng_from_seed) rng_from_seed = offcenter_rng_from_seed;
  decltype(&offcenter_rng_free) rng_free = offcenter_rng_free;
  decltype(&offcenter_sampler_new) sampler_new = offcenter_sampler_new;
  decltype(&offcenter_sampler_free) sampler_free = offcenter_sampler_free;
  decltype(&offcenter_sample) sample = offcenter_sample;
  decltype(&offcenter_dynamic_new) dynamic_new = offcenter_dynamic_new;
  decltype(&offcenter_dynamic_free) dynamic_free = offcenter_dynamic_free;
  decltype(&offcenter_dynamic_sample_sigma) dynamic_sample = offcenter_dynamic_sample_sigma;
};

void Require(offcenter_status status) {
  if (status != OFFCENTER_OK) throw std::runtime_error("a call from C failed");
}

class Calls {
 public:
  explicit Calls(Suite& suite) : suite_(suite) {
    libraries_.emplace_back(nullptr);
    if (const char* path = std::getenv("OFFCENTER_SHARED_LIBRARY")) {
      void* shared = dlopen(path, RTLD_NOW);
      if (shared == nullptr) throw std::runtime_error(dlerror());
      libraries_.emplace_back(shared);
    }
    for (size_t i = 0; i < kDraws; ++i) {
      centers_[i] = static_cast<double>(rng_() >> 11) * 0x1p-43 - 512;
      wholes_[i] = std::floor(centers_[i]);
    }
  }

  // draw(center, rng) is the sampler's own call in C++.
  template <typename Draw>
  void AddSampler(const char* algorithm, double sigma, Draw draw) {
    const bool is_whole = catalogue::EntryNamed(algorithm, catalogue::Domain::kIntegers).integer_centers_only;
    const double* centers = is_whole ? wholes_.data() : centers_.data();
    const double own =
        AddRow(algorithm, sigma, "C++", false, 0, [&](size_t i) { out_[i] = draw(centers[i], rng_); });
    ForEachLibrary([&](const Library& c, offcenter_rng* rng, bool flushes) {
      offcenter_sampler* sampler = nullptr;
      Require(c.sampler_new(&sampler, algorithm, offcenter_sigma(offcenter_double(sigma)), nullptr));
      AddRow(algorithm, sigma, c.name, flushes, own, [=, sample = c.sample, out = out_.data()](size_t i) {
        Require(sample(sampler, centers[i], rng, out + i));
      });
      c.sampler_free(sampler);
    });
  }

  // With a new σ for each draw, from `sigma` to half as much again.
  void AddNewWidths(double sigma) {
    const char* algorithm = "dynamic-new-width";
    std::array<double, kDraws> sigmas;
    for (double& one : sigmas) one = sigma * (1 + static_cast<double>(rng_() >> 11) * 0x1p-54);
    const Dynamic dynamic;
    const double own = AddRow(algorithm, sigma, "C++", false, 0,
                              [&](size_t i) { out_[i] = dynamic.SampleSigma(sigmas[i], centers_[i], rng_); });
    ForEachLibrary([&](const Library& c, offcenter_rng* rng, bool flushes) {
      offcenter_dynamic* sampler = nullptr;
      Require(c.dynamic_new(&sampler));
      AddRow(algorithm, sigma, c.name, flushes, own, [&](size_t i) {
        Require(c.dynamic_sample(sampler, &sigmas[i], &centers_[i], rng, &out_[i], 1));
      });
      c.dynamic_free(sampler);
    });
  }

 private:
  template <typename Use>
  void ForEachLibrary(Use use) {
    for (const Library& c : libraries_) {
      offcenter_rng* rng = nullptr;
      Require(c.rng_from_seed(&rng, 1));
      use(c, rng, false);
      if (Flushing::kIsKnown) use(c, rng, true);
      c.rng_free(rng);
    }
  }

  // Returns its units, or 0 if the filters leave it out.
  template <typename Draw>
  double AddRow(const char* algorithm, double sigma, const char* front, bool flushes, double own, Draw draw) {
    Row* row = suite_.Add({.algorithm = algorithm,
                           .sigma = sigma,
                           .mode = Mode::kSingle,
                           .extra = {{"front", front}, {"flushes", flushes ? "yes" : "no"}}});
    if (row == nullptr) return 0;
    const Flushing mode(flushes);
    suite_.Time(*row, kDraws, [draw] {
      const Draw near = draw;  // in registers, as a caller's own loop would have it
      for (size_t i = 0; i < kDraws; ++i) near(i);
    });
    if (own > 0) row->Set("ratio", row->units / own);
    return row->units;
  }

  Suite& suite_;
  std::vector<Library> libraries_;
  Rng rng_ = Rng::FromSeed(1);
  std::array<double, kDraws> centers_;
  std::array<double, kDraws> wholes_;
  std::array<int64_t, kDraws> out_;
};

template <typename Center, typename Sampler>
auto Around(const Sampler& sampler) {
  return [sampler](double center, Rng& rng) { return sampler.Sample(static_cast<Center>(center), rng); };
}

void AddRows(Suite& suite) {
  Calls calls(suite);
  for (const double sigma : {1.25, 0.25, 0x1p40}) calls.AddNewWidths(sigma);
  calls.AddSampler("dynamic", 3, [dynamic = Dynamic()](double center, Rng& rng) {
    return dynamic.SampleSigma(3, center, rng);
  });
  const Width width = Width::Sigma(3);
  calls.AddSampler("lazy", 3, Around<double>(LazyCdt(width)));
  calls.AddSampler("taylor", 3, Around<double>(TaylorCdt(width)));
  calls.AddSampler("twin", 3, Around<double>(TwinCdt(width)));
  calls.AddSampler("isochronous", 3, Around<double>(Isochronous(width)));
  calls.AddSampler("ziggurat", 3, Around<int64_t>(Ziggurat(width)));
  calls.AddSampler("ziggurat-hardened", 3, Around<int64_t>(HardenedZiggurat(width)));
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Single draws from C", offcenter::bench::AddRows);
}
