#include "offcenter/cli/flags/sampler_source.h"

#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {

SavedFile ReadSavedFile(InputFile& file) {
  try {
    return SavedFile::Read([&](std::span<char> out) { return file.Read(out); });
  } catch (const ParseError& error) {
    file.Refuse(0, error.what());
  }
}

Flag FromFlag() {
  return {"--from", "FILE", "Use the sampler that precompute saved, in place of its parameters"};
}

catalogue::Sampler ReadSavedSampler(const Arguments& arguments, std::optional<catalogue::Domain> domain) {
  const std::string reason =
      "does not go with --from, whose file holds the parameters; give it to precompute";
  arguments.Forbid({"--key", "--g", "--basis", "--gram", "--table1", "--q-ary", "--q-ary-kernel", "--q",
                    "--reduce", "--save-g", "--covariance", "--sigma", "--s", "--algorithm", "--sampler"},
                   reason);
  for (const catalogue::Option& option : catalogue::AllOptions())
    arguments.Forbid({FlagOf(option).name}, reason);
  InputFile file(arguments.Text("--from"));
  const SavedFile saved = ReadSavedFile(file);
  catalogue::Sampler sampler = About(file.name(), [&] { return WithProgress([&] { return saved.Load(); }); });
  if (domain && sampler.entry().domain != *domain) {
    // In the order of Domain.
    constexpr const char* kKinds[] = {"a sampler over the integers; use sample",
                                      "a lattice sampler; use peikert", "a trapdoor sampler; use preimage"};
    file.Refuse(
        0, std::string("the file holds ") + kKinds[static_cast<size_t>(sampler.entry().domain)] + " --from");
  }
  return sampler;
}

namespace {

// Seeded output depends on this rule, so it is part of the stream and never changes.
std::string_view DefaultAlgorithm(const Width& width, const std::optional<Rational>& center) {
  if (center && width.CompareSigma(32) > 0) return center->IsInteger() ? "ziggurat" : "dynamic";
  // Lazy stays ahead for longer on a file of centers, as it takes decimal ones in batches.
  return width.CompareSigma(256) <= 0 ? "lazy" : "dynamic";
}

}  // namespace

catalogue::IntegerSampler ReadIntegerSampler(const Arguments& arguments,
                                             const std::optional<Rational>& center) {
  constexpr auto kDomain = catalogue::Domain::kIntegers;
  if (arguments.Has("--from")) return catalogue::IntegerSampler(ReadSavedSampler(arguments, kDomain));
  const Width width = RequireWidth(arguments);
  const catalogue::Entry& entry =
      *ReadEntry(arguments, "--algorithm", EntriesOver(kDomain), DefaultAlgorithm(width, center));
  return {entry, width, ReadOptions(arguments, "--algorithm", entry)};
}

}  // namespace offcenter::cli
