#include "offcenter/cli/bench/kinds/lists.h"

#include <algorithm>
#include <set>

#include "offcenter/cli/flags/option_flags.h"

namespace offcenter::cli {

Arguments With(const Arguments& arguments, const std::string& flag, const std::string& value) {
  Arguments::Values values = arguments.values();
  values[flag] = value;
  return Arguments(std::move(values));
}

Arguments Without(const Arguments& arguments, Arguments::Names flags) {
  Arguments::Values values = arguments.values();
  for (const std::string_view flag : flags) values.erase(std::string(flag));
  return Arguments(std::move(values));
}

std::vector<Arguments> ForEachItem(const Arguments& arguments, const std::string& flag) {
  std::vector<Arguments> items;
  if (!arguments.Has(flag)) return items;
  const std::string& text = arguments.Text(flag);
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    if (end == start)
      throw InvalidArgument(flag + " must be a list A,B,... with no empty item, got " + Quoted(text));
    items.push_back(With(arguments, flag, text.substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

std::vector<std::string> ReadNames(const Arguments& arguments, const std::string& flag,
                                   const std::vector<std::string>& choices) {
  std::vector<std::string> names;
  for (const Arguments& item : ForEachItem(arguments, flag)) {
    const std::string& name = choices[item.Choice(flag, {choices.begin(), choices.end()}).value_or(0)];
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<size_t> ReadDegrees(const Arguments& arguments) {
  std::set<size_t> degrees;
  for (const Arguments& item : ForEachItem(arguments, "--n")) degrees.insert(ReadDegree(item).value_or(1));
  return {degrees.begin(), degrees.end()};
}

}  // namespace offcenter::cli
