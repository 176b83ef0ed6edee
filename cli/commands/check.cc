#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/check/integer_check.h"
#include "offcenter/check/lattice_check.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/gadget_check.h"
#include "offcenter/cli/commands/gadget_flags.h"
#include "offcenter/cli/commands/key_flag.h"
#include "offcenter/cli/commands/lattice_source.h"
#include "offcenter/cli/input/streamed.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

CheckReport CheckIntegers(const Arguments& arguments, const Width& width, InputFile& file, double rate) {
  arguments.Forbid({"--coset", "--centers", "--cosets", "--n"},
                   "needs a lattice: --g FILE, --basis FILE or --key FILE");
  const Rational center = arguments.Has("--center") ? arguments.Number("--center") : Rational();
  IntegerCheck check(GaussianLaw(width, center));
  ProgressBar progress(true);
  CenterReader reader(file);
  Integer sample;
  for (Centers batch; reader.Next(kPartSize, batch);) {
    for (size_t i = 0; i < batch.size(); ++i) {
      const double value = batch.doubles()[i];
      if (batch.doubles_are_exact() && value == std::floor(value)) {
        check.Add(sample = value);
        continue;
      }
      const Rational exact = batch[i];
      if (!exact.IsInteger()) file.Refuse(batch.line(i), exact.ToDecimal(17) + " is not an integer");
      check.Add(exact.numerator());
    }
    progress.Update(check.count(), file.FractionRead());
  }
  return check.Report(rate);
}

// The center of each vector in turn, from --centers or --cosets.
class EachCenter {
 public:
  EachCenter(const Arguments& arguments, const std::string& flag, const VectorShape& shape)
      : noun_(flag.substr(2, flag.size() - 3)), file_(arguments.Text(flag)), reader_(file_, shape, noun_) {}

  Center Next() {
    if (!Read()) file_.Refuse(0, "there are fewer " + noun_ + "s than vectors; give one for each");
    try {
      return noun_ == "center" ? point_.ToCenter() : Center::Coset(integers_);
    } catch (const InvalidArgument& error) {
      file_.Refuse(reader_.line(), error.what());
    }
  }

  void Finish() {
    if (Read()) file_.Refuse(0, "there are more " + noun_ + "s than vectors; give one for each");
    SayAll(file_.TakeNotes());
  }

 private:
  bool Read() { return noun_ == "center" ? reader_.Next(point_) : reader_.Next(integers_); }

  std::string noun_;
  InputFile file_;
  VectorReader reader_;
  Point point_;
  IntegerVector integers_;
};

std::optional<TrapdoorKey> ReadAnyKey(const Arguments& arguments) {
  if (!arguments.Has("--key")) return std::nullopt;
  const auto given = [&](const char* flag) { return arguments.Has(flag); };
  if (std::ranges::none_of(
          std::array{"--messages", "--targets", "--center", "--coset", "--centers", "--cosets"}, given))
    throw InvalidArgument(
        "--key needs the --messages or --targets that the vectors answer, or a --coset or --center");
  return ReadKeyFlag(arguments);
}

Width ReadWidthUnder(const Arguments& arguments, const std::optional<TrapdoorKey>& key) {
  if (!key || arguments.Has("--sigma") || arguments.Has("--s")) return RequireWidth(arguments);
  if (key->parameters().width) return *key->parameters().width;
  const catalogue::Options options = ReadTrapdoorOptions(arguments, key->kind(), key->parameters());
  return Width::Sigma(About("without --sigma", [&] { return PublishedSigma(*key, options); }));
}

CheckReport CheckVectors(const Arguments& arguments, const std::optional<TrapdoorKey>& key,
                         const Width& width, InputFile& file, double rate) {
  const auto given = [&](const char* flag) { return arguments.Has(flag); };
  if (key && key->kind() == "gadget") return CheckGadgetPreimages(arguments, *key, width, file, rate);
  std::vector<std::string> notes;
  const PendingBasis pending = key ? Ready(key->As<NtruKey>().ToBasis()) : ReadPendingBasis(arguments, notes);
  const VectorShape shape = {pending.shape.columns, pending.shape.degree, given("--n")};
  const Center center = ReadCenter(arguments, shape, notes);
  std::optional<EachCenter> centers;
  std::optional<EachTarget> targets;
  if (given("--targets") || given("--messages")) targets.emplace(arguments, *key, GadgetVariant());
  for (const char* flag : {"--centers", "--cosets"}) {
    if (given(flag)) centers.emplace(arguments, flag, shape);
  }
  const Basis basis = pending.build();
  SayAll(notes);
  LatticeCheck check(basis, width);

  ProgressBar progress(true);
  Document document(file, Content::kPolynomials);
  std::vector<Integer> vector;
  for (Row row; document.Next(row); document.Release()) {
    const bool trimmed = document.ToPolynomial(row, vector);
    if (basis.columns() == 1 && vector.size() < basis.degree() && (trimmed || arguments.Has("--n"))) {
      vector.resize(basis.degree());
    }
    if (vector.size() != basis.dimension()) {
      file.Refuse(row.line, "this vector has length " + std::to_string(vector.size()) +
                                ", but the lattice has dimension " + std::to_string(basis.dimension()) +
                                "; give one whole vector a line, with no index or header");
    }
    if (targets) {
      check.AddDerandomized(vector, Center::Coset(targets->Next(), vector.size()));
    } else {
      centers ? check.Add(vector, centers->Next()) : check.Add(vector, center);
    }
    progress.Update(check.count(), file.FractionRead());
  }
  if (centers) centers->Finish();
  if (targets) targets->Finish();
  return check.Report(rate);
}

void RunCheck(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--g", "--basis", "--key"});
  arguments.RequireAtMostOne({"--center", "--coset", "--centers", "--cosets", "--targets", "--messages"});
  if (!arguments.Has("--basis")) arguments.Forbid({"--reduce"}, "needs --basis");
  if (!arguments.Has("--key")) arguments.Forbid({"--targets", "--messages"}, "needs --key");
  if (!arguments.Has("--key")) ForbidGadgetFlags(arguments);
  if (!arguments.Has("--key")) RequireWidth(arguments);
  const double rate =
      arguments.Has("--alpha") ? arguments.Number("--alpha").ToDouble() : kDefaultFalseAlarmRate;
  About("--alpha", [&] { RequireFalseAlarmRate(rate); });
  if (!arguments.Has("FILE")) throw InvalidArgument("a FILE of samples is required; - is standard input");
  InputFile file(arguments.Text("FILE"));
  const std::optional<TrapdoorKey> key = ReadAnyKey(arguments);
  const Width width = ReadWidthUnder(arguments, key);
  const bool lattice = arguments.Has("--g") || arguments.Has("--basis") || key;
  // Both outputs tell something of the basis, unless only a public key is given.
  const OutputOptions options = {.secret = lattice && (!key || key->is_secret())};
  // They are opened first, as samples from a pipe cannot be read again.
  Destination output(OutputPath(arguments), options);
  std::optional<Destination> chart;
  std::vector<Destination*> files = {&output};
  if (arguments.Has("--chart")) files.push_back(&chart.emplace(arguments.Text("--chart"), options));

  const CheckReport report =
      lattice ? CheckVectors(arguments, key, width, file, rate) : CheckIntegers(arguments, width, file, rate);
  SayAll(file.TakeNotes());
  output.WriteIfRead(report.ToText());  // the exit status must still give the verdict
  if (chart) chart->WriteIfRead(report.ToSvg());
  Destination::Finish(files);
  if (report.verdict == CheckReport::Verdict::kFail) throw Error(file.name() + ": " + report.conclusion);
  if (report.verdict != CheckReport::Verdict::kPass) file.Refuse(0, report.conclusion);
}

}  // namespace

Command CheckCommand() {
  return {"check",
          "Test anyone's samples against the exact law; exit 1 if they fail",
          "offcenter sample --sigma 6 --count 1e6 | offcenter check --sigma 6 -",
          {{"Samples",
            {{"FILE", "FILE", "One integer or vector a line, in the order drawn; - is standard input"},
             {"--center", "C", "The center, 0 by default; for a lattice, a file with that point"},
             {"--alpha", "P", "The false-alarm rate of all tests together; 1e-6 by default"}}},
           WidthFlags(),
           {"Lattice (tests vectors for membership, and for leakage of this basis)",
            {{"--g", "FILE", "The ideal (g)"},
             {"--basis", "FILE", "A matrix of integers or polynomials, whose rows span the lattice"},
             {"--reduce", "", "LLL-reduce it first, as peikert --reduce does"},
             {"--key", "FILE", "An NTRU key or a gadget key, at its own width by default"},
             {"--messages", "FILE", "With --key: the message of each preimage, in the same order"},
             {"--targets", "FILE", "Or its target"},
             {"--coset", "FILE", "The vectors are from this integer vector plus the lattice, around 0"},
             {"--centers", "FILE", "The center of each vector, one a row"},
             {"--cosets", "FILE", "The coset of each vector, one a row"},
             {"--n", "N", "The ring's degree; files may then leave trailing zeros off"}}},
           GadgetFlags(),
           {"Output",
            {{"--output", "FILE", "The report; standard output by default"},
             {"--chart", "FILE", "Also write the histogram as SVG"}}}},
          RunCheck};
}

}  // namespace offcenter::cli
