#include <algorithm>
#include <cmath>
#include <numbers>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/bench/report.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/lattice_source.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::cli {
namespace {

constexpr int kDefaultRepetitions = 15;
constexpr int kMaxRepetitions = 10'000;

// In increasing order, and each once.
std::vector<size_t> ReadDegrees(const Arguments& arguments) {
  std::vector<size_t> degrees;
  if (!arguments.Has("--n")) return degrees;
  const std::string& text = arguments.Text("--n");
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    if (end == start) throw InvalidArgument("--n must be a list such as 512,1024, got " + Quoted(text));
    const Arguments one(Arguments::Values{{"--n", text.substr(start, end - start)}});
    degrees.push_back(ReadDegree(one).value_or(1));
    start = end + 1;
  }
  std::ranges::sort(degrees);
  degrees.erase(std::unique(degrees.begin(), degrees.end()), degrees.end());
  return degrees;
}

// The user's, if any, at the least N. It is read only once, since it may come from a pipe.
std::optional<Basis> ReadOwnBasis(const Arguments& arguments, const std::vector<size_t>& degrees,
                                  std::vector<std::string>& notes) {
  if (!HasBasis(arguments)) return std::nullopt;
  Arguments::Values values = arguments.values();
  if (!degrees.empty()) values["--n"] = std::to_string(degrees.front());
  return ReadPendingBasis(Arguments(std::move(values)), notes).build();
}

Basis Padded(const Basis& basis, size_t degree) {
  if (degree == basis.degree()) return basis;
  if (basis.gram() != nullptr) throw InvalidArgument("a Gram matrix has N = 1");
  Basis::RequireSize(basis.rank(), basis.columns(), degree);
  const IntegerVector given = basis.Coefficients();
  Fractions padded;
  for (size_t i = 0; i < basis.rank() * basis.columns() * degree; ++i)
    padded.Append(i % degree < basis.degree() ? given[i / degree * basis.degree() + i % degree] : 0);
  return {{basis.rank(), basis.columns(), degree}, padded.Numerators(), basis.denominator()};
}

struct Instance {
  Basis basis;
  Width width;
};

Instance InstanceAt(size_t degree, const std::optional<Basis>& own, const std::optional<Width>& width,
                    const LatticeMethod& method, const Key& key) {
  if (own) {
    const Basis basis = Padded(*own, degree);
    return {basis, width ? *width
                         : Width::Sigma(LatticeSampler::LeastSigma(method.algorithm, basis, method.options))};
  }
  Rng rng(key);
  const Table1Instance table1 = MakeTable1Instance(degree, rng);
  return {table1.basis, width.value_or(table1.width)};
}

std::string SigmaOf(const Width& width) {
  return Rational(width.value().mpq() * width.sigma_per_unit()).ToDecimal(7);
}

Timing TimeDraws(const LatticeSampler& sampler, const Key& key, bool single, int repetitions) {
  const size_t dimension = sampler.basis().dimension();
  std::vector<IntegerVector> vectors(single ? 1 : VectorsInPiece(dimension, sampler.width()));
  const Center origin;
  Rng rng(key);
  const auto draw = [&] { sampler.SampleEach({&origin, 1}, rng, {.vectors = vectors, .numerators = true}); };
  return TimeAgainstUnit(draw, static_cast<double>(dimension * vectors.size()), repetitions);
}

BenchReport EmptyReport(const Arguments& arguments) {
  return {.mode = arguments.Choice("--mode", {"batch", "single"}) == 1 ? "single" : "batch",
          .simd = std::string(SimdName(ActiveSimd())),
          .repetitions = static_cast<int>(
              arguments.Whole("--repetitions", 1, kMaxRepetitions).value_or(kDefaultRepetitions))};
}

void BenchPeikert(const Arguments& arguments) {
  const LatticeMethod method = ReadLatticeMethod(arguments, "peikert");
  BenchReport report = EmptyReport(arguments);
  const std::optional<Width> width = ReadWidth(arguments);
  const Key key = ReadSeed(arguments).key;
  std::vector<size_t> degrees = ReadDegrees(arguments);
  std::vector<std::string> notes;
  // All are built first, so that a size that is refused costs no timing.
  std::vector<LatticeSampler> samplers;
  const auto add = [&](const std::function<LatticeSampler()>& build) {
    const double start = ThreadNs();
    const LatticeSampler& one = samplers.emplace_back(build());
    const double setup_ms = (ThreadNs() - start) / 1e6;
    report.rows.push_back(
        {one.basis().degree(), one.basis().dimension(), SigmaOf(one.width()), setup_ms, one.table_bytes()});
  };
  if (arguments.Has("--from")) {
    arguments.Forbid({"--n"}, "does not go with --from, whose file holds one size");
    add([&] { return *ReadSavedSampler(arguments, catalogue::Domain::kLattice).As<LatticeSampler>(); });
  }
  const std::optional<Basis> own = ReadOwnBasis(arguments, degrees, notes);
  if (own && degrees.empty()) degrees.push_back(own->degree());
  for (const size_t degree : degrees) {
    About("at N = " + std::to_string(degree), [&] {
      const Instance instance = InstanceAt(degree, own, width, method, key);
      add([&] { return LatticeSampler(method.algorithm, instance.basis, instance.width, method.options); });
    });
  }
  if (samplers.empty())
    throw InvalidArgument("sizes are required: --n 512,1024, or else --g FILE or --basis FILE");
  const LatticeSampler& first = samplers.front();
  report.sampler =
      std::string(NameOf(first.algorithm())) + (first.options().constant_time ? "-constant-time" : "");
  report.rounding = catalogue::Sampler(first).options().Get<std::string>("rounding").value_or("");
  SayAll(notes);

  ProgressBar progress(true);
  for (size_t i = 0; i < samplers.size(); ++i) {
    report.rows[i].timing = TimeDraws(samplers[i], key, report.mode == "single", report.repetitions);
    progress.Update(i + 1, std::nullopt);
  }
  progress.Clear();

  std::vector<SideOutput> sides;
  if (arguments.Has("--csv")) sides.push_back({arguments.Text("--csv"), report.ToCsv()});
  if (arguments.Has("--chart")) sides.push_back({arguments.Text("--chart"), report.ToSvg()});
  WriteWhole(OutputPath(arguments), report.ToTable(), {}, sides);
}

Command PeikertBench() {
  return {"peikert", "Time a lattice sampler at each of several ring degrees",
          "offcenter bench peikert --n 256,1024,4096 --csv rates.csv --chart rates.svg",
          WithLatticeSamplerFlags(
              {BasisFlags("Lattice (by default g and sigma are as in Table 1 of Aguilar-Melchor et al.)",
                          {{"--n", "A,B,...",
                            "The ring degrees, each a power of two. Your own lattice is padded with zeros to "
                            "each,\nand is by default at its least sigma"},
                           FromFlag()}),
               WidthFlags(),
               {"Timing",
                {{"--repetitions", "R", "Runs of at least 10 ms at each size; 15 by default"},
                 {"--mode", "batch|single", "Many vectors a call (the default), or one"}}},
               SeedFlags(),
               {"Output",
                {{"--output", "FILE", "Write the table here instead of to standard output"},
                 {"--csv", "FILE", "Also write the rows as CSV"},
                 {"--chart", "FILE", "Also write vectors a second against N as SVG"}}}},
              "peikert"),
          BenchPeikert};
}

}  // namespace

Command BenchCommand() {
  const Command peikert = PeikertBench();
  return {"bench", "Time a sampler on this machine", peikert.example, {}, nullptr, {peikert}};
}

}  // namespace offcenter::cli
