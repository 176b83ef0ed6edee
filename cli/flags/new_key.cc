#include "offcenter/cli/flags/new_key.h"

#include <algorithm>

#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/moduli.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"

namespace offcenter::cli {
namespace {

size_t ReadDegreeUpTo(const Arguments& arguments, int64_t greatest, size_t by_default) {
  arguments.Whole("--n", 1, greatest);
  return ReadDegree(arguments).value_or(by_default);
}

GenerateNewKey ReadNtru(const Arguments& arguments, const std::optional<Width>& width,
                        const catalogue::Options& options) {
  arguments.Forbid({"--rank", "--base", "--trapdoor-sigma", "--drop", "--tag-bound", "--order"},
                   "needs --gadget");
  const size_t degree = ReadDegreeUpTo(arguments, kMaxKeygenDegree, kDefaultNtruDegree);
  const int64_t q =
      arguments.Whole("--q", 2, int64_t{1} << kMaxKeygenModulusBits).value_or(kDefaultNtruModulus);
  return [=](Rng& rng) { return WithParameters(GenerateNtruKey(degree, q, rng), width, options); };
}

Moduli ReadGadgetModuli(const Arguments& arguments, const Moduli& by_default) {
  if (!arguments.Has("--q")) return by_default;
  if (arguments.Text("--q").find(',') == std::string::npos)
    return arguments.Whole("--q", 3, int64_t{1} << 62).value();
  std::vector<std::string> notes;
  std::vector<int64_t> words;
  for (const Integer& q : ReadModuli(arguments, "--q", notes)) {
    if (q > Integer(1) << 62) throw OutOfRange("--q: each modulus must be from 3 to 2^62");
    words.push_back(q.get_si());
  }
  SayAll(notes);
  return About("--q", [&] { return Moduli(words); });
}

GenerateNewKey ReadGadget(const Arguments& arguments, const std::optional<Width>& width,
                          const catalogue::Options& options) {
  GadgetParameters parameters;
  parameters.degree = ReadDegreeUpTo(arguments, kMaxGadgetDegree, parameters.degree);
  parameters.q = ReadGadgetModuli(arguments, parameters.q);
  parameters.rank = arguments.Whole("--rank", 1, kMaxGadgetRank).value_or(parameters.rank);
  parameters.base =
      arguments.Whole("--base", 2, std::ranges::min(parameters.q.words()) - 1).value_or(parameters.base);
  if (arguments.Has("--trapdoor-sigma")) {
    const Rational sigma = arguments.Number("--trapdoor-sigma");
    parameters.trapdoor_width = About("--trapdoor-sigma", [&] { return Width::Sigma(sigma); });
  }
  parameters.drop = arguments.Whole("--drop", 0, 61).value_or(0);
  if (parameters.drop == 0) arguments.Forbid({"--tag-bound", "--first-sigma", "--first-s"}, "needs --drop");
  if (arguments.Has("--tag-bound")) parameters.tag_bound = arguments.Number("--tag-bound");
  if (arguments.Has("--order"))
    parameters.order = About("--order", [&] { return GadgetOrderNamed(arguments.Text("--order")); });
  parameters.preimages = GadgetParametersOf(width, options);
  GadgetSingularBound(parameters);  // refuses before a file is opened
  return [=](Rng& rng) { return GenerateGadgetKey(parameters, rng); };
}

GenerateNewKey ReadNamed(const Arguments& arguments, const catalogue::Scheme& scheme,
                         const std::optional<Width>& width, const catalogue::Options& options) {
  for (const FlagGroup& group : KeyShapeFlags()) {
    for (const Flag& flag : group.flags) {
      if (flag.name != "--gadget" || scheme.kind != "gadget")
        arguments.Forbid({flag.name}, "does not go with --scheme " + std::string(scheme.name));
    }
  }
  return [=, &scheme](Rng& rng) { return WithParameters(GenerateKey(scheme, rng), width, options); };
}

}  // namespace

std::vector<FlagGroup> KeyShapeFlags() {
  return {
      {"Key (of 120 bits or more by default, by a rough estimate)",
       {{"--n", "N", "The ring's degree, a power of two up to 4096, or 65536 with --gadget; 1024 by default"},
        {"--q", "Q",
         "The modulus, from 2 to 2^40, or from 3 to 2^62 with --gadget.\n"
         "By default 12289, or 8380417 with --gadget, which also takes Q1,Q2,... in residue form"}}},
      {"Gadget trapdoor",
       {{"--gadget", "", "Make A and a small R with A [R; I] = G mod q, after Micciancio and Peikert"},
        {"--rank", "D", "The module rank, which is A's number of rows; 1 by default"},
        {"--base", "B", "The gadget's base, from 2 to q - 1; 2 by default"},
        {"--trapdoor-sigma", "X", "The standard deviation of R's coefficients; 3.2 by default"},
        {"--drop", "L", "Leave the L lowest digits out of the key, which then takes short tags alone"},
        {"--tag-bound", "X", "With --drop, the bound on a tag's greatest singular value; 8 by default"},
        {"--order", "NAME", "Of G's columns: rows for I (x) g, the default, or digits for g (x) I"}}}};
}

GenerateNewKey ReadNewKey(const Arguments& arguments, const std::optional<Width>& width,
                          const catalogue::Options& options) {
  if (const catalogue::Scheme* scheme = ReadScheme(arguments))
    return ReadNamed(arguments, *scheme, width, options);
  return (arguments.Has("--gadget") ? ReadGadget : ReadNtru)(arguments, width, options);
}

}  // namespace offcenter::cli
