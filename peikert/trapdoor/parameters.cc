#include "offcenter/peikert/trapdoor/parameters.h"

#include <algorithm>

#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

constexpr std::pair<std::string_view, std::optional<Width> PreimageParameters::*> kWidths[] = {
    {"", &PreimageParameters::width},
    {"bottom_", &PreimageParameters::bottom_width},
    {"first_", &PreimageParameters::first_width},
    {"r_", &PreimageParameters::r}};

void Set(PreimageParameters& parameters, std::string_view name, std::string_view text) {
  if (name == "algorithm") {
    for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
      if (NameOf(algorithm) == text) parameters.algorithm = algorithm;
    }
    return;
  }
  const Rational value = Rational::Parse(text);
  if (name == "security") parameters.security = static_cast<int>(value.Floor().get_si());
  if (name == "smoothing") parameters.smoothing = value;
  if (name == "constant_time") parameters.constant_time = true;
  for (const auto& [prefix, width] : kWidths) {
    if (name == std::string(prefix) + "sigma") parameters.*width = Width::Sigma(value);
    if (name == std::string(prefix) + 's') parameters.*width = Width::S(value);
  }
}

}  // namespace

std::string PreimageParameters::ToString() const {
  std::string text;
  const auto add = [&](const std::string& name, std::string_view value) {
    text.append(text.empty() ? "" : " ").append(name + '=').append(value);
  };
  if (algorithm != PreimageParameters().algorithm) add("algorithm", NameOf(algorithm));
  for (const auto& [prefix, member] : kWidths) {
    if (const std::optional<Width>& one = this->*member)
      add(std::string(prefix) + one->name(), one->value().ToString());
  }
  if (security != kDefaultSecurity) add("security", std::to_string(security));
  if (smoothing) add("smoothing", smoothing->ToString());
  if (constant_time) add("constant_time", "1");
  return text;
}

// A word that was passed over would change every answer, so the text must be just what ToString gives.
PreimageParameters PreimageParameters::Parse(std::string_view text) {
  PreimageParameters parameters;
  try {
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      Set(parameters, word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
    if (parameters.ToString() == text) return parameters;
  } catch (const InvalidArgument&) {  // NOLINT(bugprone-empty-catch): refused below
  }
  throw ParseError(
      "the key's field \"preimage_parameters\" is not as this release writes it; it may be edited, or newer");
}

}  // namespace offcenter
