#include "offcenter/cli/commands/integer_sampler.h"

#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/saved_sampler.h"
#include "offcenter/cli/commands/shared_flags.h"

namespace offcenter::cli {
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
