// Times building a sampler, without and with the tables that a process keeps, and loading a saved one.
#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "offcenter/bench/timer.h"
#include "offcenter/catalogue/schemes.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/sampler/core/process_cache.h"
#include "offcenter/store/store.h"

namespace offcenter {
namespace {

using Build = std::function<AnySampler()>;

double Milliseconds(const Build& make) {
  const double start = bench::ThreadSeconds();
  const AnySampler sampler = make();
  return 1e3 * (bench::ThreadSeconds() - start);
}

// The three take turns, so that a change in the machine's speed meets all.
void Compare(const std::string& name, const Build& build) {
  constexpr size_t kRounds = 9;
  const std::vector<uint8_t> bytes = Serialize(build());
  std::array<std::array<double, kRounds>, 3> times{};
  for (size_t round = 0; round < kRounds; ++round) {
    internal::ClearProcessCache();
    times[0][round] = Milliseconds(build);
    times[1][round] = Milliseconds(build);
    internal::ClearProcessCache();
    times[2][round] = Milliseconds([&] { return Deserialize(bytes); });
  }
  std::printf("%-32s %10zu", name.c_str(), bytes.size());
  for (auto& column : times) {
    std::ranges::sort(column);
    std::printf(" %9.2f", column[kRounds / 2]);
  }
  std::printf("\n");
}

// With coefficients from -100 to 100.
Basis RandomBasis(size_t degree, size_t rank) {
  Rng rng = Rng::FromSeed(1);
  IntegerVector values;
  for (int64_t& value : values.ResetInt64(rank * rank * degree))
    value = static_cast<int64_t>(rng() % 201) - 100;
  return {{rank, rank, degree}, std::move(values)};
}

void Run() {
  std::printf("%-32s %10s %9s %9s %9s\n", "sampler", "bytes", "build_ms", "again_ms", "load_ms");
  for (const char* name : {"falcon-512", "falcon-1024", "antrag-512"}) {
    Rng rng = Rng::FromSeed(1);
    const TrapdoorKey key = GenerateKey(catalogue::SchemeNamed(name), rng);
    Compare(name, [&] { return PreimageSampler(key.As<NtruKey>()); });
  }
  for (const size_t degree : {1024, 16384}) {
    Rng rng = Rng::FromSeed(1);
    const Table1Instance instance = MakeTable1Instance(degree, rng);
    Compare("peikert, Table 1, N = " + std::to_string(degree),
            [&] { return PeikertSampler(instance.basis, instance.width); });
  }
  for (const auto& [degree, rank] : {std::pair<size_t, size_t>(256, 4), {1, 512}}) {
    const Basis basis = RandomBasis(degree, rank);
    for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
      const Width width = Width::Sigma(LatticeSampler::LeastSigma(algorithm, basis));
      Compare(std::string(NameOf(algorithm)) + ", rank " + std::to_string(rank) +
                  ", N = " + std::to_string(degree),
              [&] { return LatticeSampler(algorithm, basis, width); });
    }
  }
  Compare("lazy, sigma = 32", [] { return LazyCdt(Width::Sigma(32)); });
  Compare("taylor, sigma = 32", [] { return TaylorCdt(Width::Sigma(32)); });
  Compare("isochronous, sigma = 1.5", [] { return Isochronous(Width::Sigma(1.5)); });
  Compare("ziggurat-hardened, sigma = 215", [] { return HardenedZiggurat(Width::Sigma(215)); });
  Compare("ziggurat, sigma = 215", [] { return Ziggurat(Width::Sigma(215)); });
}

}  // namespace
}  // namespace offcenter

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::fputs("this suite takes no arguments\n", stderr);
    return 2;
  }
  try {
    offcenter::Run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
