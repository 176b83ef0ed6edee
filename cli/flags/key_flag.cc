#include "offcenter/cli/flags/key_flag.h"

#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/input/whole.h"

namespace offcenter::cli {
namespace {

PolyMatrix Residues(const PolynomialMatrix& rows, int64_t q) {
  PolyMatrix matrix(rows.size(), rows[0].size(), rows[0][0].size());
  int64_t* next = matrix.coefficients().data();
  for (const auto& row : rows) {
    for (const std::vector<Integer>& entry : row) {
      for (const Integer& c : entry) *next++ = static_cast<int64_t>(mpz_fdiv_ui(c.get_mpz_t(), q));
    }
  }
  return matrix;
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
           FlagOf(catalogue::OptionNamed("bottom_s"))}};
}

void ForbidGadgetFlags(const Arguments& arguments) {
  for (const Flag& flag : GadgetFlags().flags) arguments.Forbid({flag.name}, "needs a gadget key as --key");
}

GadgetVariant ReadVariant(const Arguments& arguments, const TrapdoorKey& key,
                          std::vector<std::string>& notes) {
  arguments.RequireAtMostOne({"--tag", "--tag-matrix"});
  GadgetVariant variant;
  for (const std::string flag : {"--tag", "--tag-matrix", "--extension"}) {
    if (!arguments.Has(flag)) continue;
    InputFile file(arguments.Text(flag));
    const PolynomialMatrix rows =
        flag == "--tag"
            ? PolynomialMatrix{{ReadVector<Integer>(file, {1, key.degree(), arguments.Has("--n")})}}
            : ReadMatrix(file, ReadDegree(arguments));
    file.AppendNotes(notes);
    About(file.name(), [&] {
      const PolyMatrix matrix = Residues(rows, key.q());
      if (flag == "--tag") variant.tag.emplace(key.ring(), matrix.coefficients());
      if (flag == "--tag-matrix") variant.tag.emplace(key.ring(), matrix);
      if (flag == "--extension") variant.extension.emplace(key.ring(), matrix);
      key.preimage_size(variant);
    });
  }
  return variant;
}

}  // namespace offcenter::cli
