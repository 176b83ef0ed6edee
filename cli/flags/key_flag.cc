#include "offcenter/cli/flags/key_flag.h"

#include <algorithm>

#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/input/whole.h"

namespace offcenter::cli {
namespace {

// A matrix of d rows is plain integers, which stand for their residues mod each modulus.
PolyMatrix Residues(const PolynomialMatrix& rows, const Moduli& moduli, size_t rank) {
  const size_t copies = rows.size() == rank * moduli.size() ? 1 : moduli.size();
  PolyMatrix matrix(copies * rows.size(), rows[0].size(), rows[0][0].size());
  int64_t* next = matrix.coefficients().data();
  for (size_t i = 0; i < matrix.rows(); ++i) {
    const int64_t q = moduli[i * moduli.size() / matrix.rows()];
    for (const std::vector<Integer>& entry : rows[i % rows.size()]) {
      for (const Integer& c : entry) *next++ = static_cast<int64_t>(mpz_fdiv_ui(c.get_mpz_t(), q));
    }
  }
  return matrix;
}

// With this flag's part alone, if it is given.
GadgetVariant ReadPart(const Arguments& arguments, const std::string& flag, const TrapdoorKey& key,
                       std::vector<std::string>& notes) {
  GadgetVariant variant;
  if (!arguments.Has(flag)) return variant;
  InputFile file(arguments.Text(flag));
  const bool is_polynomial = flag == "--tag";
  const PolynomialMatrix rows =
      is_polynomial ? PolynomialMatrix{{ReadVector<Integer>(file, {1, key.degree(), arguments.Has("--n")})}}
                    : ReadMatrix(file, ReadDegree(arguments));
  file.AppendNotes(notes);
  About(file.name(), [&] {
    const PolyMatrix matrix = Residues(rows, key.moduli(), is_polynomial ? 1 : key.As<GadgetMatrix>().rank());
    if (is_polynomial) variant.tag.emplace(key.ring(), matrix.coefficients());
    if (flag == "--tag-matrix") variant.tag.emplace(key.ring(), matrix);
    if (flag == "--extension") variant.extension.emplace(key.ring(), matrix);
    key.preimage_size(variant);
  });
  return variant;
}

}  // namespace

TrapdoorKey ReadKeyFlag(const Arguments& arguments) {
  InputFile file(arguments.Text("--key"));
  TrapdoorKey key =
      About(file.name(), [&] { return ReadKey([&](std::span<char> out) { return file.Read(out); }); });
  RequireFlagsFit(arguments, key);
  return key;
}

TrapdoorKey ReadSecretKeyFlag(const Arguments& arguments) {
  const TrapdoorKey key = ReadKeyFlag(arguments);
  return About(arguments.Text("--key"), [&] { return key.Expect(key.kind(), true); });
}

void RequireFlagsFit(const Arguments& arguments, const TrapdoorKey& key) {
  if (key.kind() != "gadget") ForbidGadgetFlags(arguments);
  if (ReadDegree(arguments).value_or(key.degree()) != key.degree())
    throw InvalidArgument("--n must be the key's N, which is " + std::to_string(key.degree()));
}

FlagGroup TrapdoorWidthFlags() {
  FlagGroup group = WidthFlags();
  group.flags[0].help +=
      ".\nAlso published, the key's own and the default, or least, which reveals something of it";
  return group;
}

std::optional<Width> ReadTrapdoorWidth(const Arguments& arguments, const TrapdoorKey& key,
                                       const catalogue::Options& options) {
  arguments.RequireAtMostOne({"--sigma", "--s"});
  const std::string word = arguments.Has("--sigma") ? arguments.Text("--sigma") : "";
  if (word == "least") return Width::Sigma(LeastSigma(key, options));
  return word == "published" ? std::nullopt : ReadWidth(arguments);
}

catalogue::Sampler BuildUnder(const Arguments& arguments, const TrapdoorKey& key,
                              const catalogue::Options& options) {
  return SamplerUnder(key, ReadTrapdoorWidth(arguments, key, options), options);
}

const catalogue::Scheme* ReadScheme(const Arguments& arguments) {
  const std::optional<size_t> choice = arguments.Choice("--scheme", catalogue::OptionNamed("scheme").choices);
  return choice ? &catalogue::Schemes()[*choice] : nullptr;
}

catalogue::Options ReadTrapdoorOptions(const Arguments& arguments, std::string_view kind,
                                       const PreimageParameters& own) {
  const catalogue::Entry& entry = EntryNamed(kind, catalogue::Domain::kTrapdoor);
  arguments.RequireAtMostOne({"--bottom-sigma", "--bottom-s"});
  arguments.RequireAtMostOne({"--first-sigma", "--first-s"});
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    if (!entry.Takes(option.name))
      arguments.Forbid({FlagOf(option).name}, kind == "ntru"
                                                  ? "does not apply to an NTRU key"
                                                  : "does not apply to a " + std::string(kind) + " key");
  }
  const catalogue::Scheme* scheme = ReadScheme(arguments);
  catalogue::Options options;
  if (scheme != nullptr) options.SetText("scheme", scheme->name);
  if (!entry.Takes("sampler")) return options.SetAll(ReadOptions(arguments, "--key", entry));
  const catalogue::Entry& method =
      *ReadEntry(arguments, "--sampler", EntriesOver(catalogue::Domain::kLattice),
                 NameOf(scheme != nullptr ? scheme->parameters().algorithm : own.algorithm));
  return options.SetAll(ReadOptions(arguments, "--sampler", method)).SetText("sampler", method.name);
}

RowKind TargetKind(const Arguments& arguments, const TrapdoorKey& key) {
  return {arguments.Has("--messages") ? "message" : "target",
          {key.target_size() / key.degree(), key.degree(), arguments.Has("--n")}};
}

FlagGroup GadgetFlags() {
  const catalogue::Option& bottom = catalogue::OptionNamed("bottom_sigma");
  return {std::string(bottom.group),
          {{"--tag", "FILE", "A polynomial h that is invertible mod q, for the tag H = h I; 1 by default"},
           {"--tag-matrix", "FILE", "Any d by d tag H that is invertible mod q"},
           {"--extension", "FILE", "A matrix B of d rows, for preimages under [A | B]"},
           FlagOf(bottom),
           FlagOf(catalogue::OptionNamed("bottom_s")),
           FlagOf(catalogue::OptionNamed("first_sigma")),
           FlagOf(catalogue::OptionNamed("first_s"))}};
}

void ForbidGadgetFlags(const Arguments& arguments) {
  for (const Flag& flag : GadgetFlags().flags) arguments.Forbid({flag.name}, "needs a gadget key as --key");
}

GadgetVariant ReadVariant(const Arguments& arguments, const TrapdoorKey& key,
                          std::vector<std::string>& notes) {
  arguments.RequireAtMostOne({"--tag", "--tag-matrix"});
  return {ReadPart(arguments, arguments.Has("--tag") ? "--tag" : "--tag-matrix", key, notes).tag,
          ReadExtension(arguments, key, notes)};
}

std::optional<GadgetExtension> ReadExtension(const Arguments& arguments, const TrapdoorKey& key,
                                             std::vector<std::string>& notes) {
  return ReadPart(arguments, "--extension", key, notes).extension;
}

void ReduceTarget(const IntegerVector& row, const Moduli& moduli, std::span<int64_t> target) {
  const size_t size = row.size() / moduli.size();
  IntegerVector piece;
  for (size_t i = 0; i < moduli.size(); ++i) {
    std::ranges::copy(row.data().subspan(i * size * row.words(), size * row.words()),
                      piece.Reset(size, row.words()).begin());
    piece.Residues(moduli[i], target.subspan(i * size, size));
  }
}

}  // namespace offcenter::cli
