// `bench peikert`: lattice samplers around 0, at each of several ring degrees.
#include <algorithm>
#include <memory>

#include "offcenter/baselines/plain_peikert.h"
#include "offcenter/cli/bench/kinds/comparison.h"
#include "offcenter/cli/bench/kinds/kinds.h"
#include "offcenter/cli/bench/kinds/lists.h"
#include "offcenter/cli/bench/kinds/series.h"
#include "offcenter/cli/flags/lattice_source.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/peikert/table1.h"

namespace offcenter::cli {
namespace {

// The two sides of the paper's Table 1, which all have its r.
constexpr const char* kPaper = "paper";
constexpr const char* kMpfrRounding = "rejection-mpfr";
constexpr const char* kLazyRounding = "rejection-lazy";

struct LatticeSeries {
  std::string name;
  LatticeMethod method;
  std::string setting;  // one of those three, or empty
};

std::vector<LatticeSeries> ReadLatticeSeries(const Arguments& arguments) {
  const std::vector<std::string> settings = {kPaper, kMpfrRounding, kLazyRounding};
  SharedOptions shared(arguments);
  std::vector<LatticeSeries> all;
  std::optional<Arguments> first_own;
  for (const Form& form : ReadLatticeForms(arguments, "peikert", settings)) {
    const std::string rounding = form.arguments.Has("--rounding") ? form.arguments.Text("--rounding") : "";
    const std::string name = std::string(form.entry->name) + (rounding.empty() ? "" : "/" + rounding);
    if (rounding == kPaper) {
      const Arguments open = Without(form.arguments, {"--rounding", "--r", "--tables", "--lookup-bytes"});
      LatticeMethod method = ReadLatticeMethod(shared.For(*form.entry, open), "peikert");
      method.options.tables.centers = 256;
      method.options.tables.lookup_bytes = 1;
      all.push_back({name, method, rounding});
    } else if (std::ranges::count(settings, rounding) > 0) {
      all.push_back({name, {LatticeAlgorithm::kPeikert, {}}, rounding});
    } else {
      all.push_back({name, ReadLatticeMethod(shared.For(*form.entry, form.arguments), "peikert"), ""});
      if (!first_own) first_own = form.arguments;
    }
  }
  shared.RequireAllUsed([&] {
    if (first_own) ReadLatticeMethod(*first_own, "peikert");
  });
  return all;
}

// The user's, if any, at the least N. It is read only once, since it may come from a pipe.
std::optional<Basis> ReadOwnBasis(const Arguments& arguments, const std::vector<size_t>& degrees,
                                  std::vector<std::string>& notes) {
  if (!HasBasis(arguments)) return std::nullopt;
  return ReadPendingBasis(
             degrees.empty() ? arguments : With(arguments, "--n", std::to_string(degrees.front())), notes)
      .build();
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
  std::optional<Width> width;  // or each sampler's least
};

Table1Instance Table1At(size_t degree, const Key& key) {
  Rng rng(key);
  return MakeTable1Instance(degree, rng);
}

// The baseline checks nothing itself.
void RequirePlainPipelineFits(const Basis& basis, const Width& width, const LatticeOptions& options) {
  if (basis.columns() != 1 || basis.denominator() != 1)
    throw InvalidArgument("the baselines take only an ideal (g) with integer coefficients");
  if (width.CeilLog2Sigma() > 96)
    throw OutOfRange("the baselines' normals of 160 bits serve up to sigma = 2^96");
  const Rational least = LatticeSampler::LeastSigma(LatticeAlgorithm::kPeikert, basis, options);
  if (width.CompareSigma(least) < 0)
    throw OutOfRange("at the paper's r, sigma must be at least " + least.ToDecimal());
}

void AddPlainPipeline(Comparison& comparison, const LatticeSeries& series, const std::string& subject,
                      BenchRow row, const Basis& basis, const Width& r) {
  using Arithmetic = baselines::Rejection::Arithmetic;
  const auto plain = comparison.SetUp(row, subject, [&] {
    // Rounded up, so that the least σ stays above r·max|g(ζ)|.
    const double sigma = row.width.ApproximateSigma() * (1 + 0x1p-50);
    return std::make_shared<baselines::PlainPeikert>(
        basis.at(0, 0), sigma, r.ApproximateSigma(),
        series.setting == kMpfrRounding ? Arithmetic::kMpfr : Arithmetic::kLazy);
  });
  row.sampler = "peikert";
  row.rounding = series.setting;
  row.is_baseline = true;
  row.bytes = plain->table_bytes();
  comparison.Add(row, [&](bool) -> Draws {
    return {[plain, rng = std::make_shared<Rng>(comparison.key())] { plain->Sample(*rng); }, 1};
  });
}

void AddVectors(Comparison& comparison, BenchRow row, const LatticeSampler& sampler,
                const std::string& setting) {
  Describe(catalogue::Sampler(sampler), row);
  if (!setting.empty()) row.rounding = setting;
  row.n = sampler.basis().degree();
  row.dimension = sampler.basis().dimension();
  comparison.Add(row, [&](bool single) -> Draws {
    const size_t count = single ? 1 : VectorsInPiece(row.dimension, sampler.width());
    return {[sampler, origin = Center(), rng = std::make_shared<Rng>(comparison.key()),
             vectors = std::vector<IntegerVector>(count)]() mutable {
              sampler.SampleEach({&origin, 1}, *rng, {.vectors = vectors, .numerators = true});
            },
            count};
  });
}

void AddLatticeSeries(Comparison& comparison, const LatticeSeries& series, const Instance& instance) {
  const Basis& basis = instance.basis;
  const std::string subject = series.name + " at N = " + std::to_string(basis.degree());
  const bool is_baseline = !series.setting.empty() && series.setting != kPaper;
  LatticeOptions options = series.method.options;
  BenchRow row = {.n = basis.degree(), .dimension = basis.dimension()};
  comparison.Step("checking", subject, [&] {
    if (!series.setting.empty()) {
      if (basis.degree() < 4) throw InvalidArgument("the paper's r is safe only for N of 4 or more");
      options.r = Table1At(basis.degree(), comparison.key()).paper_r;
    }
    row.width = instance.width
                    ? *instance.width
                    : Width::Sigma(LatticeSampler::LeastSigma(series.method.algorithm, basis, options));
    if (is_baseline) RequirePlainPipelineFits(basis, row.width, options);
  });
  if (is_baseline) return AddPlainPipeline(comparison, series, subject, row, basis, options.r.value());
  const LatticeSampler sampler = comparison.SetUp(
      row, subject, [&] { return LatticeSampler(series.method.algorithm, basis, row.width, options); });
  AddVectors(comparison, row, sampler, series.setting);
}

// Without a lattice or sizes it takes some of Table 1's, and then without any option Table 1's series too.
Arguments WithTable1Defaults(const Arguments& arguments) {
  if (arguments.Has("--n") || HasBasis(arguments)) return arguments;
  const auto is_given = [&](const catalogue::Option& option) { return arguments.Has(FlagOf(option).name); };
  Arguments sized = With(arguments, "--n", "256,1024,4096");
  if (std::ranges::any_of(catalogue::AllOptions(), is_given)) return sized;
  return With(sized, "--rounding", "rejection-mpfr,rejection-lazy,paper,lazy");
}

void AddLattices(Comparison& comparison, const Arguments& arguments) {
  const std::vector<LatticeSeries> all = ReadLatticeSeries(arguments);
  const std::optional<Width> width = ReadWidth(arguments);
  std::vector<size_t> degrees = ReadDegrees(arguments);
  const std::optional<Basis> own = ReadOwnBasis(arguments, degrees, comparison.notes());
  if (own && degrees.empty()) degrees.push_back(own->degree());
  for (const size_t degree : degrees) {
    const Instance instance =
        comparison.Step("making", "the lattice at N = " + std::to_string(degree), [&]() -> Instance {
          if (own) return {Padded(*own, degree), width};
          const Table1Instance table1 = Table1At(degree, comparison.key());
          return {table1.basis, width.value_or(table1.width)};
        });
    for (const LatticeSeries& series : all) AddLatticeSeries(comparison, series, instance);
  }
}

void BenchLattices(const Arguments& arguments) {
  Comparison comparison(arguments, BenchSubject::kVectors);
  if (arguments.Has("--from")) {
    arguments.Forbid({"--n"}, "does not go with --from, whose file holds one size");
    BenchRow row;
    const catalogue::Sampler saved = comparison.Load(row, catalogue::Domain::kLattice);
    AddVectors(comparison, row, *saved.As<LatticeSampler>(), "");
  } else {
    AddLattices(comparison, WithTable1Defaults(arguments));
  }
  comparison.TimeAndWrite();
}

}  // namespace

Command LatticeBench() {
  return {
      "peikert", "Compare lattice samplers across ring degrees; with no flags, as in Table 1 of the paper",
      "offcenter bench peikert --n 256,1024 --rounding rejection-mpfr,paper,lazy --chart rates.svg",
      Comparison::WithFlags(WithOptionFlags(
          {BasisFlags("Lattice (by default g and sigma are as in Table 1 of Aguilar-Melchor et al.)",
                      {{"--n", "A,B,...",
                        "The ring degrees, each a power of two; 256,1024,4096 by default. Your own lattice\n"
                        "is padded with zeros to each, and is by default at each sampler's least sigma"},
                       FromFlag()}),
           WidthFlags(),
           LatticeFormFlags("peikert",
                            ".\nWith peikert also paper, the paper's r and tables, and the baselines\n"
                            "rejection-mpfr and rejection-lazy, its plain pipeline with rejection")},
          EntriesOver(catalogue::Domain::kLattice))),
      BenchLattices};
}

}  // namespace offcenter::cli
