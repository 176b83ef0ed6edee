// Every option of every sampler, by name. The command's flags, the settings of C, the keywords of Python and
// the lines of a saved file all come from this list.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::catalogue {

struct Option {
  enum class Type {
    kSwitch,  // 0 or 1
    kWhole,   // from `least` to `greatest`
    kNumber,  // positive; the sampler checks the rest
    kWidth,   // a bare number means σ
    kChoice,  // one of `choices`
  };
  enum class Saved { kAlways, kIfSet, kNever };

  std::string_view name;  // "lookup_bytes", which the command spells --lookup-bytes
  Type type;
  std::string_view group;   // the heading under which the help lists it
  std::string_view symbol;  // what the help calls its value
  std::string_view help;
  int64_t least = 0;
  int64_t greatest = 1;
  std::vector<std::string_view> choices = {};
  // Whether a seed's output depends on it.
  bool changes_output = true;
  // If not empty: it has an effect only under this algorithm, rounding or switch, and none under that switch.
  std::string_view needs = {};
  std::string_view unless = {};
  // An option that came after its sampler is kIfSet, so that files without it keep opening.
  Saved saved = Saved::kAlways;
  std::string_view saved_as = {};  // if not as `name`
};

std::span<const Option> AllOptions();
// Throws InvalidArgument if there is none.
const Option& OptionNamed(std::string_view name);

// The options that were set. The others have their defaults.
class Options {
 public:
  using Value = std::variant<Rational, Width, std::string>;

  // These throw InvalidArgument for an unknown name or a value of the wrong type, and OutOfRange.
  Options& Set(std::string_view name, const Rational& value);
  Options& Set(std::string_view name, const Width& value);
  // A choice, or a number as Rational::Parse reads it.
  Options& SetText(std::string_view name, std::string_view text);
  Options& SetAll(const Options& others);
  Options& Unset(std::string_view name);

  // Null unless it is set. A width is always held as a Width.
  const Value* Find(std::string_view name) const;
  template <typename T>
  std::optional<T> Get(std::string_view name) const {
    const T* value = std::get_if<T>(Find(name));
    return value == nullptr ? std::nullopt : std::optional<T>(*value);
  }
  std::optional<int64_t> Whole(std::string_view name) const;
  bool IsOn(std::string_view name) const { return Whole(name) == 1; }

  const std::map<std::string, Value, std::less<>>& values() const { return values_; }

 private:
  std::map<std::string, Value, std::less<>> values_;
};

// "a, b or c", for messages.
std::string Alternatives(std::span<const std::string_view> names);

}  // namespace offcenter::catalogue
