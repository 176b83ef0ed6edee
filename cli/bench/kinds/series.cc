#include "offcenter/cli/bench/kinds/series.h"

#include <algorithm>

#include "offcenter/cli/bench/kinds/lists.h"
#include "offcenter/cli/flags/option_flags.h"

namespace offcenter::cli {
namespace {

// The switch that gives the entry's second form, or nothing.
std::string FormSwitch(const catalogue::Entry& entry) {
  for (const char* option : {"constant_time", "two_path"}) {
    if (entry.Takes(option)) return FlagOf(catalogue::OptionNamed(option)).name;
  }
  return "";
}

std::string SecondName(const catalogue::Entry& entry) {
  return std::string(entry.name) + FormSwitch(entry).substr(1);
}

}  // namespace

std::vector<std::string> FormNames(catalogue::Domain domain) {
  std::vector<std::string> names;
  for (const catalogue::Entry* entry : EntriesOver(domain)) {
    names.emplace_back(entry->name);
    if (!FormSwitch(*entry).empty()) names.push_back(SecondName(*entry));
  }
  return names;
}

Form FormNamed(std::string_view name, catalogue::Domain domain, const Arguments& arguments,
               const std::string& flag) {
  for (const catalogue::Entry* entry : EntriesOver(domain)) {
    if (FormSwitch(*entry).empty() || SecondName(*entry) != name) continue;
    return {entry, With(With(arguments, FormSwitch(*entry), ""), flag, std::string(entry->name))};
  }
  return {&EntryNamed(name, domain), With(arguments, flag, std::string(name))};
}

std::vector<Form> ReadLatticeForms(const Arguments& arguments, std::string_view default_sampler,
                                   const std::vector<std::string>& peikert_only) {
  constexpr auto kDomain = catalogue::Domain::kLattice;
  std::vector<std::string> samplers = ReadNames(arguments, "--sampler", FormNames(kDomain));
  if (samplers.empty()) samplers.emplace_back(default_sampler);
  const std::vector<std::string_view>& cdts = catalogue::OptionNamed("rounding").choices;
  std::vector<std::string> choices(cdts.begin(), cdts.end());
  choices.insert(choices.end(), peikert_only.begin(), peikert_only.end());
  const std::vector<std::string> roundings = ReadNames(arguments, "--rounding", choices);

  std::vector<Form> forms;
  std::set<std::string> paired;
  for (const std::string& sampler : samplers) {
    const Form form = FormNamed(sampler, kDomain, Without(arguments, {"--rounding"}), "--sampler");
    const bool rounds = form.entry->Takes("rounding") && !form.arguments.Has("--constant-time");
    if (arguments.Has("--constant-time") && sampler != form.entry->name &&
        std::ranges::count(samplers, form.entry->name) > 0)
      throw InvalidArgument("--constant-time makes " + std::string(form.entry->name) + " the same as " +
                            sampler);
    const size_t before = forms.size();
    for (const std::string& rounding : roundings) {
      if (!rounds || (sampler != "peikert" && std::ranges::count(peikert_only, rounding) > 0)) continue;
      forms.push_back({form.entry, With(form.arguments, "--rounding", rounding)});
      paired.insert(rounding);
    }
    if (forms.size() == before) forms.push_back(form);
  }
  for (const std::string& rounding : roundings) {
    if (paired.contains(rounding)) continue;
    arguments.Forbid({"--constant-time"},
                     "does not go with --rounding; to compare, give --sampler A,A-constant-time");
    throw InvalidArgument(
        "--rounding " + rounding + " does not apply to " +
        catalogue::Alternatives(std::vector<std::string_view>(samplers.begin(), samplers.end())) +
        "; it needs --sampler peikert" +
        (std::ranges::count(peikert_only, rounding) > 0 ? "" : " or hybrid"));
  }
  return forms;
}

FlagGroup LatticeFormFlags(const std::string& default_sampler, const std::string& further_roundings) {
  return {
      std::string(catalogue::OptionNamed("rounding").group),
      {{"--sampler", "A,B,...",
        "A series for each of " + NamesOf(EntriesOver(catalogue::Domain::kLattice)) + "; " + default_sampler +
            " by default.\nA name such as klein-constant-time is that sampler's constant-time form"},
       {"--rounding", "A,B,...",
        "A series for each, with each sampler that takes it: twin, lazy (the default) or taylor" +
            further_roundings}}};
}

void Describe(const catalogue::Sampler& sampler, BenchRow& row) {
  row.security = std::to_string(sampler.security());
  const catalogue::Options options = sampler.options();
  const bool is_trapdoor = sampler.entry().domain == catalogue::Domain::kTrapdoor;
  row.sampler =
      is_trapdoor ? options.Get<std::string>("sampler").value_or("") : std::string(sampler.entry().name);
  if (options.IsOn("constant_time")) row.sampler += "-constant-time";
  if (options.Whole("strict") == 0) row.sampler += "-two-path";
  row.rounding = options.Get<std::string>("rounding").value_or("");
  row.width = sampler.width();
  row.bytes = sampler.table_bytes();
}

Arguments SharedOptions::For(const catalogue::Entry& entry, const Arguments& series) {
  Arguments kept = series;
  catalogue::Options deciding;  // those that others depend on, which come before them
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    const std::string flag = FlagOf(option).name;
    if (!series.Has(flag) || flag == "--sampler" || flag == "--scheme") continue;
    if (!entry.Uses(option, deciding)) {
      kept = Without(kept, {flag});
      continue;
    }
    used_.insert(flag);
    if (option.type == catalogue::Option::Type::kSwitch) deciding.Set(option.name, 1);
    if (option.type == catalogue::Option::Type::kChoice) deciding.SetText(option.name, series.Text(flag));
  }
  return kept;
}

void SharedOptions::RequireAllUsed(const std::function<void()>& read) const {
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    const std::string flag = FlagOf(option).name;
    // The readers of the lists see to those.
    if (option.type == catalogue::Option::Type::kChoice || !arguments_.Has(flag) || used_.contains(flag))
      continue;
    read();
    throw InvalidArgument(flag + " has an effect on none of these series");
  }
}

}  // namespace offcenter::cli
