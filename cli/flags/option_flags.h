// A sampler's parameters as flags: the width, the ring's degree, and the catalogue's samplers and options.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/catalogue/entry.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::cli {

using EntryList = std::vector<const catalogue::Entry*>;

// Those of the domain, or of them those that have a property such as &Entry::savable.
EntryList EntriesOver(catalogue::Domain domain, bool catalogue::Entry::*property = nullptr);
// "a, b or c".
std::string NamesOf(const EntryList& entries);
// The one that `flag` names.
// Never null. As a reference, GCC would take it to dangle.
const catalogue::Entry* ReadEntry(const Arguments& arguments, const std::string& flag,
                                  const EntryList& entries, std::string_view by_default);

Flag FlagOf(const catalogue::Option& option);
// `groups`, and after them a flag for each option of these entries but --security.
std::vector<FlagGroup> WithOptionFlags(std::vector<FlagGroup> groups, const EntryList& entries);
// Refuses an option that would have no effect, and says which value of `flag` it needs.
catalogue::Options ReadOptions(const Arguments& arguments, const std::string& flag,
                               const catalogue::Entry& entry);

FlagGroup WidthFlags();
// From the flag that is the prefix and then "sigma" or "s".
std::optional<Width> ReadWidth(const Arguments& arguments, const std::string& prefix = "--");
Width RequireWidth(const Arguments& arguments);

// --n, or another flag that gives N.
std::optional<size_t> ReadDegree(const Arguments& arguments, const std::string& flag = "--n");

}  // namespace offcenter::cli
