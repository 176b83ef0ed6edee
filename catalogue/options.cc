#include "offcenter/catalogue/options.h"

#include <algorithm>

#include "offcenter/catalogue/schemes.h"
#include "offcenter/peikert/lattice/algorithm.h"
#include "offcenter/sampler/cdt/options.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::catalogue {
namespace {

using enum Option::Type;
using enum Option::Saved;

constexpr std::string_view kLattices = "Lattice samplers";
constexpr std::string_view kTables =
    "Tables of twin, lazy and taylor (they change the speed, never the output)";
constexpr std::string_view kZiggurats = "Ziggurats";
constexpr std::string_view kCores = "Core";
constexpr std::string_view kGadgets = "With a gadget key, where a target is d polynomials and A x = u mod q";

std::vector<std::string_view> AlgorithmNames() {
  std::vector<std::string_view> names;
  for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) names.push_back(NameOf(algorithm));
  return names;
}

std::vector<std::string_view> SchemeNames() {
  std::vector<std::string_view> names;
  for (const Scheme& scheme : Schemes()) names.push_back(scheme.name);
  return names;
}

}  // namespace

std::span<const Option> AllOptions() {
  // clang-format off
  static const Option options[] = {
      {.name = "security", .type = kWhole, .group = "", .symbol = "BITS",
       .help = "Each draw is within 2^-BITS of its law; 40 to 256, 128 by default",
       .least = kMinSecurity, .greatest = kMaxSecurity},
      {.name = "scheme", .type = kChoice, .group = kLattices, .symbol = "NAME",
       .help = "A named N, q, sampler, width, smoothing and r: falcon-512, falcon-1024, antrag-512,\n"
               "antrag-1024, mitaka-512, mitaka-1024, lattice-ibe, dlp-2048 or gadget-1024",
       .choices = SchemeNames(), .saved = kNever},
      {.name = "sampler", .type = kChoice, .group = kLattices, .symbol = "A",
       .help = "Under an NTRU key: peikert, hybrid (the default) or klein. A later one allows a smaller width",
       .choices = AlgorithmNames()},
      {.name = "smoothing", .type = kNumber, .group = kLattices, .symbol = "EPS",
       .help = "The smoothing parameter, such as 2^-35.5; 2^-(BITS+4) by default.\n"
               "A larger one allows a smaller width, and the distance is then near EPS",
       .saved = kIfSet},
      {.name = "constant_time", .type = kSwitch, .group = kLattices, .symbol = "",
       .help = "The sampler's constant-time form, which has a stream of its own", .saved = kIfSet},
      {.name = "center_bits", .type = kWhole, .group = kLattices, .symbol = "B",
       .help = "In constant time, no coordinate of a center is above 2^B; 32 by default, and q for preimages",
       .greatest = 62, .changes_output = false, .needs = "constant_time", .saved = kIfSet},
      {.name = "r", .type = kWidth, .group = kLattices, .symbol = "X",
       .help = "The rounding width, as a sigma; by default the least safe one", .saved_as = "rounding_"},
      {.name = "rounding", .type = kChoice, .group = kLattices, .symbol = "twin|lazy|taylor",
       .help = "The CDT that rounds; the output is the same; lazy by default",
       .choices = {"twin", "lazy", "taylor"}, .changes_output = false, .unless = "constant_time"},
      {.name = "tables", .type = kWhole, .group = kTables, .symbol = "N",
       .help = "Keep tables for the centers 0, 1/N, ..., 1",
       .least = 1, .greatest = CdtOptions::kMaxCenters, .changes_output = false, .unless = "constant_time",
       .saved_as = "centers"},
      {.name = "lookup_bytes", .type = kWhole, .group = kTables, .symbol = "B",
       .help = "Index the lookup table by 0, 1 or 2 bytes; 2 by default",
       .greatest = 2, .changes_output = false, .unless = "constant_time"},
      {.name = "taylor_degree", .type = kWhole, .group = kTables, .symbol = "D",
       .help = "The degree of taylor's polynomials; 4 by default",
       .least = 1, .greatest = CdtOptions::kMaxDegree, .changes_output = false, .needs = "taylor",
       .unless = "constant_time"},
      {.name = "bottom_sigma", .type = kNumber, .group = kGadgets, .symbol = "X",
       .help = "A second width, for all but the top 2d polynomials", .saved = kIfSet},
      {.name = "bottom_s", .type = kNumber, .group = kGadgets, .symbol = "X", .help = "The same as s",
       .saved = kIfSet},
      {.name = "first_sigma", .type = kNumber, .group = kGadgets, .symbol = "X",
       .help = "Under dropped digits, the width of the first d polynomials", .saved = kIfSet},
      {.name = "first_s", .type = kNumber, .group = kGadgets, .symbol = "X", .help = "The same as s",
       .saved = kIfSet},
      {.name = "rectangles", .type = kWhole, .group = kZiggurats, .symbol = "M",
       .help = "Trade memory for time; seeded output depends on it",
       .least = Ziggurat::kMinRectangles, .greatest = Ziggurat::kMaxRectangles},
      {.name = "memory", .type = kWhole, .group = kZiggurats, .symbol = "BYTES",
       .help = "ziggurat: halve the rectangles until the tables fit",
       .least = 1, .greatest = INT64_MAX, .saved = kNever},
      {.name = "straight_line", .type = kSwitch, .group = kZiggurats, .symbol = "",
       .help = "ziggurat: try a chord of the curve first", .changes_output = false},
      {.name = "precompute_rho", .type = kSwitch, .group = kZiggurats, .symbol = "",
       .help = "ziggurat: tabulate the curve", .changes_output = false},
      {.name = "strict", .type = kSwitch, .group = kZiggurats, .symbol = "",
       .help = "ziggurat-hardened: the default form, whose time is independent of its output"},
      {.name = "two_path", .type = kSwitch, .group = kZiggurats, .symbol = "",
       .help = "ziggurat-hardened: the paper's faster form, whose time shows its output",
       .unless = "strict", .saved = kNever},
      {.name = "fraction_bits", .type = kWhole, .group = kCores, .symbol = "B",
       .help = "cdt: a center's bits after the point; 8 by default", .least = 1, .greatest = 14},
      {.name = "integer_bits", .type = kWhole, .group = kCores, .symbol = "B",
       .help = "cdt: its bits before the point, with the sign; 16 by default", .least = 1, .greatest = 64},
  };
  // clang-format on
  return options;
}

const Option& OptionNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Option& option : AllOptions()) {
    if (option.name == name) return option;
    names.push_back(option.name);
  }
  throw InvalidArgument("an option is " + Alternatives(names) + ", got '" + std::string(name) + "'");
}

Options& Options::Set(std::string_view name, const Rational& value) {
  const Option& option = OptionNamed(name);
  if (option.type == kChoice) return SetText(name, value.ToDecimal());
  const bool whole = option.type == kSwitch || option.type == kWhole;
  if (!whole && value.mpq() <= 0)
    throw InvalidArgument(std::string(name) + " must be positive, got " + value.ToDecimal());
  if (option.type == kWidth) return Set(name, Width::Sigma(value));
  if (whole && (!value.IsInteger() || value.mpq() < option.least || value.mpq() > option.greatest)) {
    throw OutOfRange(std::string(name) + " must be an integer from " + std::to_string(option.least) + " to " +
                     std::to_string(option.greatest) + ", got " + value.ToDecimal(20));
  }
  values_.insert_or_assign(std::string(name), value);
  return *this;
}

Options& Options::Set(std::string_view name, const Width& value) {
  if (OptionNamed(name).type != kWidth) throw InvalidArgument(std::string(name) + " is not a width");
  values_.insert_or_assign(std::string(name), value);
  return *this;
}

Options& Options::SetText(std::string_view name, std::string_view text) {
  const Option& option = OptionNamed(name);
  if (option.type != kChoice) return Set(name, Rational::Parse(text));
  if (std::find(option.choices.begin(), option.choices.end(), text) == option.choices.end()) {
    throw InvalidArgument(std::string(name) + " must be " + Alternatives(option.choices) + ", got '" +
                          std::string(text) + "'");
  }
  values_.insert_or_assign(std::string(name), std::string(text));
  return *this;
}

Options& Options::SetAll(const Options& others) {
  for (const auto& [name, value] : others.values_) values_.insert_or_assign(name, value);
  return *this;
}

Options& Options::Unset(std::string_view name) {
  values_.erase(std::string(name));
  return *this;
}

const Options::Value* Options::Find(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : &found->second;
}

std::optional<int64_t> Options::Whole(std::string_view name) const {
  const auto* value = std::get_if<Rational>(Find(name));
  return value == nullptr ? std::nullopt : std::optional<int64_t>(value->numerator().get_si());
}

std::string Alternatives(std::span<const std::string_view> names) {
  std::string list;
  for (size_t i = 0; i < names.size(); ++i)
    list.append(i == 0 ? "" : i + 1 == names.size() ? " or " : ", ").append(names[i]);
  return list;
}

}  // namespace offcenter::catalogue
