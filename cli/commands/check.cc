#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "offcenter/check/gadget_check.h"
#include "offcenter/check/integer_check.h"
#include "offcenter/check/lattice_check.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/lattice_source.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/cli/input/messages.h"
#include "offcenter/cli/input/scalars.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

// What the samples are held against.
struct Claim {
  std::optional<TrapdoorKey> key;
  std::optional<Basis> saved_basis;
  Width width;
  Width bottom_width;                                         // of a gadget key
  std::optional<Covariance> saved_covariance = std::nullopt;  // this or --covariance takes the width's place
  std::optional<Width> first_width = std::nullopt;            // under dropped digits
};

Claim SavedClaim(const catalogue::Sampler& sampler) {
  Claim claim = {std::nullopt, std::nullopt, sampler.width(), sampler.width()};
  if (const auto* lattice = sampler.As<LatticeSampler>()) {
    claim.saved_covariance = lattice->covariance();
    claim.saved_basis = lattice->basis();
  }
  if (sampler.As<TrapdoorSampler>() != nullptr) claim.key = KeyOf(sampler);
  if (const auto* gadget = sampler.As<GadgetPreimageSampler>()) {
    claim.bottom_width = gadget->widths().bottom;
    if (gadget->key().gadget().drop() > 0) claim.first_width = gadget->first_width();
  }
  return claim;
}

Claim KeyClaim(const Arguments& arguments) {
  const TrapdoorKey key = ReadKeyFlag(arguments);
  const catalogue::Options options = ReadTrapdoorOptions(arguments, key.kind(), key.parameters());
  std::optional<Width> width = ReadTrapdoorWidth(arguments, key, options);
  if (!width) width = key.parameters().width;
  if (!width) width = Width::Sigma(About("without --sigma", [&] { return PublishedSigma(key, options); }));
  const Width own_bottom = key.parameters().bottom_width.value_or(*width);
  return {key,          std::nullopt,
          *width,       ReadWidth(arguments, "--bottom-").value_or(own_bottom),
          std::nullopt, ReadWidth(arguments, "--first-")};
}

Claim ReadClaim(const Arguments& arguments) {
  const auto require_rows = [&](const char* subject) {
    const auto given = [&](const char* flag) { return arguments.Has(flag); };
    if (std::ranges::none_of(
            std::array{"--messages", "--targets", "--center", "--coset", "--centers", "--cosets"}, given))
      throw InvalidArgument(
          std::string(subject) +
          " needs the --messages or --targets that the vectors answer, or a --coset or --center");
  };
  arguments.RequireAtMostOne({"--sigma", "--s", "--covariance"});
  if (arguments.Has("--key")) {
    arguments.Forbid({"--covariance"}, "does not go with --key, whose preimages have a width");
    require_rows("--key");
    return KeyClaim(arguments);
  }
  const auto unsaved = [&]() -> Claim {
    const Width width = arguments.Has("--covariance") ? Width::Sigma(1) : RequireWidth(arguments);
    return {std::nullopt, std::nullopt, width, width};
  };
  const Claim claim =
      arguments.Has("--from") ? SavedClaim(ReadSavedSampler(arguments, std::nullopt)) : unsaved();
  if (claim.key) {
    require_rows("a trapdoor sampler");
    RequireFlagsFit(arguments, *claim.key);
  } else {
    arguments.Forbid({"--targets", "--messages"}, "needs --key");
    ForbidGadgetFlags(arguments);
  }
  return claim;
}

// A file with a row for each vector: its center, coset, target or message.
class Companion {
 public:
  // P holds the rows, and take(piece) gets each in turn, as the piece's only one.
  template <typename P, typename Take>
  void Open(const Arguments& arguments, const RowKind& kind, Take take) {
    const std::string flag = "--" + kind.noun + 's';
    if (!arguments.Has(flag)) return;
    noun_ = kind.noun;
    const auto rows = std::make_shared<Cursor<P>>(file_.emplace(arguments.Text(flag)), kind);
    read_ = [rows, take, piece = P()](bool is_used) mutable {
      if (!rows->Next(1, piece)) return false;
      if (is_used) take(piece);
      return true;
    };
  }

  // Both refuse a file with another number of rows than there are vectors.
  void Next() {
    if (read_ && !read_(true)) Refuse("fewer");
  }
  void Finish() {
    if (read_ && read_(false)) Refuse("more");
    if (file_) SayAll(file_->TakeNotes());
  }

 private:
  void Refuse(const std::string& word) const {
    file_->Refuse(0, "there are " + word + ' ' + noun_ + "s than vectors; give one for each");
  }

  std::string noun_;
  std::optional<InputFile> file_;
  std::function<bool(bool)> read_;
};

// Each row leaves its residues in `target`.
void OpenTargets(const Arguments& arguments, const TrapdoorKey& key, const GadgetVariant& variant,
                 std::vector<int64_t>& target, Companion& companion) {
  target.resize(key.target_size());
  const RowKind kind = TargetKind(arguments, key);
  if (arguments.Has("--messages")) {
    companion.Open<Messages>(arguments, kind,
                             [&](const Messages& row) { target = key.Target(row[0], variant); });
  } else {
    companion.Open<IntegerRows>(arguments, kind,
                                [&](const IntegerRows& row) { ReduceTarget(row[0], key.moduli(), target); });
  }
}

// P holds the rows, and add(piece) gets each in turn, as the piece's only one.
template <typename P, typename Add>
void ForEachVector(InputFile& file, const RowKind& kind, Companion& companion, const Add& add) {
  ProgressBar progress(true);
  Cursor<P> vectors(file, kind);
  for (P row; vectors.Next(1, row);) {
    companion.Next();
    add(row);
    progress.Update(vectors.position(), file.FractionRead());
  }
  companion.Finish();
}

CheckReport CheckIntegers(const Arguments& arguments, const Claim& claim, InputFile& file, double rate) {
  arguments.Forbid({"--coset", "--centers", "--cosets", "--n"},
                   "needs a lattice: --g FILE, --basis FILE or --key FILE");
  const Rational center = arguments.Has("--center") ? arguments.Number("--center") : Rational();
  IntegerCheck check(GaussianLaw(claim.width, center));
  ProgressBar progress(true);
  Cursor<Scalars> samples(file, {.noun = "sample", .table = Table::kSamples});
  Integer sample;
  for (Scalars piece; samples.Next(kPartSize, piece);) {
    for (size_t i = 0; i < piece.size(); ++i) {
      if (piece.doubles_are_exact() && piece.IsInteger(i)) {
        check.Add(sample = piece.doubles()[i]);
        continue;
      }
      const Rational exact = piece[i];
      if (!exact.IsInteger()) piece.Refuse(i, exact.ToDecimal(17) + " is not an integer");
      check.Add(exact.numerator());
    }
    progress.Update(check.count(), file.FractionRead());
  }
  return check.Report(rate);
}

CheckReport CheckPreimages(const Arguments& arguments, const Claim& claim, InputFile& file, double rate) {
  if (!arguments.Has("--targets") && !arguments.Has("--messages"))
    throw InvalidArgument("a gadget key needs the --messages or --targets that the preimages answer");
  const TrapdoorKey& key = *claim.key;
  const GadgetWidths widths = {claim.width, claim.bottom_width, claim.first_width};
  std::vector<std::string> notes;
  const GadgetVariant variant = ReadVariant(arguments, key, notes);
  SayAll(notes);
  GadgetCheck check(key, widths);
  std::vector<int64_t> target;
  Companion companion;
  OpenTargets(arguments, key, variant, target, companion);
  const bool is_approximate = arguments.Has("--approximate");
  const size_t size = key.preimage_size(variant) - (is_approximate ? key.target_size() : 0);
  const VectorShape shape = {size / key.degree(), key.degree(), arguments.Has("--n")};
  ForEachVector<IntegerRows>(file, {is_approximate ? "approximate preimage" : "preimage", shape}, companion,
                             [&](const IntegerRows& row) {
                               is_approximate ? check.AddApproximate(target, row[0], variant)
                                              : check.Add(target, row[0], variant);
                             });
  return check.Report(rate);
}

CheckReport CheckVectors(const Arguments& arguments, const Claim& claim, InputFile& file, double rate) {
  if (claim.key && claim.key->kind() == "gadget") return CheckPreimages(arguments, claim, file, rate);
  std::vector<std::string> notes;
  std::optional<PendingBasis> given;
  if (claim.key) given = Ready(claim.key->As<NtruKey>().ToBasis());
  if (claim.saved_basis) given = Ready(*claim.saved_basis);
  if (HasBasis(arguments)) given = ReadPendingBasis(arguments, notes);
  const std::optional<Covariance> covariance =
      arguments.Has("--covariance") ? ReadCovariance(arguments, given, notes) : claim.saved_covariance;
  const PendingBasis pending = given ? *given : Ready(covariance.value().IntegerBasis());
  const VectorShape shape = {pending.shape.columns, pending.shape.degree, arguments.Has("--n")};
  Center center = ReadCenter(arguments, shape, notes);
  const GadgetVariant none;
  std::vector<int64_t> target;
  Companion companion;
  if (arguments.Has("--targets") || arguments.Has("--messages"))
    OpenTargets(arguments, *claim.key, none, target, companion);
  const auto take = [&](const auto& row) { center = CenterAt(row, 0); };
  companion.Open<Points>(arguments, {"center", shape}, take);
  companion.Open<IntegerRows>(arguments, {"coset", shape}, take);
  const Basis basis = pending.build();
  SayAll(notes);
  LatticeCheck check = WithProgress(
      [&] { return covariance ? LatticeCheck(basis, *covariance) : LatticeCheck(basis, claim.width); });
  const RowKind kind = {"vector", shape, Table::kSamples};
  if (basis.denominator() != 1) {
    std::vector<Rational> fractions(basis.dimension());
    ForEachVector<Points>(file, kind, companion, [&](const Points& row) {
      const Center point = CenterAt(row, 0);
      for (size_t i = 0; i < fractions.size(); ++i) fractions[i] = point[i];
      check.AddRational(fractions, center);
    });
    return check.Report(rate);
  }
  std::vector<Integer> vector(basis.dimension());
  ForEachVector<IntegerRows>(file, kind, companion, [&](const IntegerRows& row) {
    row[0].CopyToIntegers(vector);
    target.empty() ? check.Add(vector, center)
                   : check.AddDerandomized(vector, Center::Coset(target, vector.size()));
  });
  return check.Report(rate);
}

void RunCheck(const Arguments& arguments) {
  const bool has_basis = HasBasis(arguments);
  arguments.RequireAtMostOne({"--center", "--coset", "--centers", "--cosets", "--targets", "--messages"});
  const double rate =
      arguments.Has("--alpha") ? arguments.Number("--alpha").ToDouble() : kDefaultFalseAlarmRate;
  About("--alpha", [&] { RequireFalseAlarmRate(rate); });
  if (!arguments.Has("FILE")) throw InvalidArgument("a FILE of samples is required; - is standard input");
  InputFile file(arguments.Text("FILE"));
  const Claim claim = ReadClaim(arguments);
  if (!claim.key || claim.key->kind() != "gadget" || claim.key->As<GadgetMatrix>().gadget().drop() == 0)
    arguments.Forbid({"--approximate"}, "needs a gadget key with dropped digits");
  const bool lattice = has_basis || claim.key || claim.saved_basis || arguments.Has("--covariance");
  // Both outputs tell something of the basis, unless only a public key is given.
  const OutputOptions options = {.secret = lattice && (!claim.key || claim.key->is_secret())};
  // They are opened first, as samples from a pipe cannot be read again.
  Destination output(OutputPath(arguments), options);
  std::optional<Destination> chart;
  std::vector<Destination*> files = {&output};
  if (arguments.Has("--chart")) files.push_back(&chart.emplace(arguments.Text("--chart"), options));

  const CheckReport report = (lattice ? CheckVectors : CheckIntegers)(arguments, claim, file, rate);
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
             {"--alpha", "P", "The false-alarm rate of all tests together; 1e-6 by default"},
             FromFlag()}},
           WidthFlags(),
           BasisFlags(
               "Lattice (tests vectors for membership, and for leakage of this basis)",
               {{"--covariance", "FILE", "In place of a width. Without a basis, the lattice is Z^n"},
                {"--key", "FILE", "An NTRU key or a gadget key, at its own width by default"},
                {"--messages", "FILE", "With --key: the message of each preimage, in the same order"},
                {"--targets", "FILE", "Or its target"},
                {"--approximate", "", "Under dropped digits: the preimages lack their first d polynomials"},
                {"--coset", "FILE", "The vectors are from this integer vector plus the lattice, around 0"},
                {"--centers", "FILE", "The center of each vector, one a row"},
                {"--cosets", "FILE", "The coset of each vector, one a row"},
                {"--n", "N", "The ring's degree; files may then leave trailing zeros off"}}),
           GadgetFlags(),
           {"Output",
            {{"--output", "FILE", "The report; standard output by default"},
             {"--chart", "FILE", "Also write the histogram as SVG"}}}},
          RunCheck};
}

}  // namespace offcenter::cli
