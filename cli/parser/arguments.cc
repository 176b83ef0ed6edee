#include "offcenter/cli/parser/arguments.h"

#include <algorithm>

#include "offcenter/cli/input/input_file.h"

namespace offcenter::cli {

const std::string& Arguments::Text(std::string_view flag) const {
  const auto entry = values_.find(flag);
  if (entry == values_.end()) throw InvalidArgument(std::string(flag) + " is required");
  if (entry->second.empty())
    throw InvalidArgument(std::string(flag) + " needs a value, and got an empty one");
  return entry->second;
}

Rational Arguments::Number(std::string_view flag) const {
  std::string text = Text(flag);
  constexpr std::string_view kMinus = "\u2212";
  if (text.starts_with(kMinus)) text.replace(0, kMinus.size(), "-");
  return About(flag, [&] { return Rational::Parse(text); });
}

std::optional<int64_t> Arguments::Whole(std::string_view flag, int64_t least, int64_t greatest) const {
  if (!Has(flag)) return std::nullopt;
  const std::string& text = Text(flag);
  try {
    const Rational value = Rational::Parse(text);
    if (value.IsInteger() && value.numerator() >= static_cast<long>(least) &&
        value.numerator() <= static_cast<long>(greatest)) {
      return value.numerator().get_si();
    }
  } catch (const InvalidArgument&) {  // NOLINT(bugprone-empty-catch): the range below says more
  }
  throw InvalidArgument(std::string(flag) + " must be an integer from " + std::to_string(least) + " to " +
                        std::to_string(greatest) + ", got " + Quoted(text));
}

std::optional<size_t> Arguments::Choice(std::string_view flag,
                                        const std::vector<std::string_view>& choices) const {
  if (!Has(flag)) return std::nullopt;
  const auto choice = std::find(choices.begin(), choices.end(), Text(flag));
  if (choice != choices.end()) return choice - choices.begin();
  std::string list;
  for (const std::string_view name : choices) {
    list.append(list.empty() ? "" : name == choices.back() ? " or " : ", ").append(name);
  }
  throw InvalidArgument(std::string(flag) + " must be " + list + ", got " + Quoted(Text(flag)));
}

void Arguments::RequireAtMostOne(Names flags) const {
  std::string given;
  for (const std::string_view flag : flags) {
    if (!Has(flag)) continue;
    if (!given.empty()) throw InvalidArgument("give " + given + " or " + std::string(flag) + ", not both");
    given = flag;
  }
}

void Arguments::Forbid(Names flags, const std::string& reason) const {
  for (const std::string_view flag : flags) {
    if (Has(flag)) throw InvalidArgument(std::string(flag) + " " + reason);
  }
}

}  // namespace offcenter::cli
