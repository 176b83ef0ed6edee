// Which samplers `bench` compares, and which of the options each of them gets.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/bench/report.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

// The catalogue's names, and those of a sampler's second form, such as "klein-constant-time".
std::vector<std::string> FormNames(catalogue::Domain domain);

struct Form {
  const catalogue::Entry* entry;
  Arguments arguments;  // with the plain name as the flag's value, and the form's switch
};
Form FormNamed(std::string_view name, catalogue::Domain domain, const Arguments& arguments,
               const std::string& flag);

// A form for each pair of --sampler and --rounding. A sampler that takes none of the roundings comes once.
// `peikert_only` are further choices for --rounding.
std::vector<Form> ReadLatticeForms(const Arguments& arguments, std::string_view default_sampler,
                                   const std::vector<std::string>& peikert_only = {});
FlagGroup LatticeFormFlags(const std::string& default_sampler, const std::string& further_roundings);

// Sets the row's sampler, rounding, width and bytes.
void Describe(const catalogue::Sampler& sampler, BenchRow& row);

// An option goes to each series on which it has an effect, and is refused if there is none.
class SharedOptions {
 public:
  explicit SharedOptions(const Arguments& arguments) : arguments_(arguments) {}

  // A series' arguments, less the options that its entry has no use for.
  Arguments For(const catalogue::Entry& entry, const Arguments& series);
  // `read` reads one series with all the options, and so may give the cause in its own words.
  void RequireAllUsed(const std::function<void()>& read) const;

 private:
  const Arguments& arguments_;
  std::set<std::string> used_;
};

}  // namespace offcenter::cli
