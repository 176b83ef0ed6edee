#include "offcenter/cli/flags/option_flags.h"

#include <algorithm>
#include <bit>

#include "offcenter/cli/input/limits.h"

namespace offcenter::cli {
namespace {

using catalogue::Entry;
using catalogue::Option;

std::vector<std::string_view> Names(const EntryList& entries) {
  std::vector<std::string_view> names;
  for (const Entry* entry : entries) names.push_back(entry->name);
  return names;
}

// A switch as its flag, and an algorithm as it is.
std::string Spelled(std::string_view name) {
  const auto option = std::ranges::find(catalogue::AllOptions(), name, &Option::name);
  return option == catalogue::AllOptions().end() ? std::string(name) : FlagOf(*option).name;
}

}  // namespace

EntryList EntriesOver(catalogue::Domain domain, bool Entry::*property) {
  EntryList entries = catalogue::Entries();
  std::erase_if(entries, [&](const Entry* entry) {
    return entry->domain != domain || (property != nullptr && !(entry->*property));
  });
  return entries;
}

std::string NamesOf(const EntryList& entries) { return catalogue::Alternatives(Names(entries)); }

const Entry* ReadEntry(const Arguments& arguments, const std::string& flag, const EntryList& entries,
                       std::string_view by_default) {
  const std::optional<size_t> choice = arguments.Choice(flag, Names(entries));
  return choice ? entries[*choice] : &EntryNamed(by_default, entries.front()->domain);
}

Flag FlagOf(const Option& option) {
  std::string name = "--" + std::string(option.name);
  std::replace(name.begin(), name.end(), '_', '-');
  return {name, std::string(option.symbol), std::string(option.help)};
}

std::vector<FlagGroup> WithOptionFlags(std::vector<FlagGroup> groups, const EntryList& entries) {
  for (const Option& option : catalogue::AllOptions()) {
    const auto takes = [&](const Entry* entry) { return entry->Takes(option.name); };
    if (option.name == "security" || std::ranges::none_of(entries, takes)) continue;
    auto group = std::ranges::find(groups, option.group, &FlagGroup::title);
    if (group == groups.end()) group = groups.insert(group, {std::string(option.group), {}});
    if (std::ranges::count(group->flags, FlagOf(option).name, &Flag::name) == 0)
      group->flags.push_back(FlagOf(option));
  }
  return groups;
}

catalogue::Options ReadOptions(const Arguments& arguments, const std::string& flag, const Entry& entry) {
  catalogue::Options options;
  for (const Option& option : catalogue::AllOptions()) {
    const std::string name = FlagOf(option).name;
    // ReadTrapdoorOptions reads a scheme, which picks the entry.
    if (!arguments.Has(name) || name == flag || option.name == "scheme") continue;
    if (!entry.Takes(option.name)) {
      EntryList others = EntriesOver(entry.domain);
      std::erase_if(others, [&](const Entry* other) { return !other->Takes(option.name); });
      arguments.Forbid({name}, "does not apply to " + std::string(entry.name) + "; it needs " + flag + " " +
                                   NamesOf(others));
    }
    if (options.IsOn(option.unless)) arguments.Forbid({name}, "does not go with " + Spelled(option.unless));
    if (!entry.Uses(option, options)) arguments.Forbid({name}, "applies only to " + Spelled(option.needs));
    if (option.type == Option::Type::kSwitch) {
      options.Set(option.name, 1);
    } else if (option.type == Option::Type::kWhole) {
      options.Set(option.name, *arguments.Whole(name, option.least, option.greatest));
    } else if (option.type == Option::Type::kChoice) {
      options.SetText(option.name, option.choices[*arguments.Choice(name, option.choices)]);
    } else {
      const Rational value = arguments.Number(name);
      About(name, [&] { options.Set(option.name, value); });
    }
  }
  return options;
}

FlagGroup WidthFlags() {
  return {"Width (a number is written like 3.19, 1e-3, 1/3, 0x1.8p+1 or 2^38.2)",
          {{"--sigma", "X", "The weight of x is exp(-(x-c)^2 / 2 sigma^2)"},
           {"--s", "X", "The same width as s = sigma sqrt(2 pi)"},
           FlagOf(catalogue::OptionNamed("security"))}};
}

std::optional<Width> ReadWidth(const Arguments& arguments, const std::string& prefix) {
  arguments.RequireAtMostOne({prefix + "sigma", prefix + "s"});
  const bool is_s = arguments.Has(prefix + "s");
  const std::string flag = prefix + (is_s ? "s" : "sigma");
  if (!arguments.Has(flag)) return std::nullopt;
  const Rational value = arguments.Number(flag);
  return About(flag, [&] { return is_s ? Width::S(value) : Width::Sigma(value); });
}

Width RequireWidth(const Arguments& arguments) {
  std::optional<Width> width = ReadWidth(arguments);
  if (!width) throw InvalidArgument("a width is required: --sigma X, or --s X for s = sigma sqrt(2 pi)");
  return *std::move(width);
}

std::optional<size_t> ReadDegree(const Arguments& arguments, const std::string& flag) {
  const std::optional<size_t> degree = arguments.Whole(flag, 1, kMaxInputDegree);
  if (degree && !std::has_single_bit(*degree)) {
    throw InvalidArgument(flag + " must be a power of two, such as " +
                          std::to_string(std::bit_ceil(*degree)) + ", got " + std::to_string(*degree));
  }
  return degree;
}

}  // namespace offcenter::cli
