// The flags that were given, read as typed values. Every refusal is an InvalidArgument that names the flag.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

// Puts "subject: " in front of the message of any InvalidArgument that `action` throws.
template <typename Action>
auto About(std::string_view subject, Action action) {
  try {
    return action();
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(std::string(subject) + ": " + error.what());
  }
}

class Arguments {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;
  using Names = std::initializer_list<std::string_view>;

  explicit Arguments(Values values) : values_(std::move(values)) {}

  bool Has(std::string_view flag) const { return values_.contains(flag); }
  const Values& values() const { return values_; }

  // These two refuse a flag that is missing.
  const std::string& Text(std::string_view flag) const;
  Rational Number(std::string_view flag) const;

  // An integer in any notation, such as 1e6 or 2^20.
  std::optional<int64_t> Whole(std::string_view flag, int64_t least, int64_t greatest) const;
  // The position of the flag's value among `choices`.
  std::optional<size_t> Choice(std::string_view flag, const std::vector<std::string_view>& choices) const;

  void RequireAtMostOne(Names flags) const;
  // Refuses each of `flags`, as "FLAG reason".
  void Forbid(Names flags, const std::string& reason) const;

 private:
  Values values_;
};

}  // namespace offcenter::cli
