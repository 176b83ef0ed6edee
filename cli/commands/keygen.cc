#include "offcenter/peikert/ntru/keygen.h"

#include <functional>
#include <optional>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/peikert/ntru/key_format.h"

namespace offcenter::cli {
namespace {

struct KeyTexts {
  std::string secret;
  std::string open;  // only if it is asked for
  std::string note = {};
};

using Generate = std::function<KeyTexts(Rng&)>;

std::pair<size_t, int64_t> ReadRing(const Arguments& arguments, int64_t greatest_degree, int64_t least_q,
                                    int modulus_bits) {
  const std::optional<int64_t> degree = arguments.Whole("--n", 1, greatest_degree);
  const std::optional<int64_t> q = arguments.Whole("--q", least_q, int64_t{1} << modulus_bits);
  if (!degree || !q) throw InvalidArgument("--n and --q are required, as in --n 512 --q 12289");
  return {*ReadDegree(arguments), *q};
}

Generate ReadNtru(const Arguments& arguments) {
  arguments.Forbid({"--rank", "--base", "--trapdoor-sigma"}, "needs --gadget");
  return [&, ring = ReadRing(arguments, kMaxKeygenDegree, 2, kMaxKeygenModulusBits)](Rng& rng) {
    const NtruKey key = GenerateNtruKey(ring.first, ring.second, rng);
    return KeyTexts{ToJson(key), arguments.Has("--public-key") ? ToJson(key.PublicKey()) : ""};
  };
}

Generate ReadGadget(const Arguments& arguments) {
  const auto [degree, q] = ReadRing(arguments, kMaxGadgetDegree, 3, 62);
  GadgetParameters parameters = {degree, q};
  parameters.rank = arguments.Whole("--rank", 1, 256).value_or(parameters.rank);
  parameters.base = arguments.Whole("--base", 2, q - 1).value_or(parameters.base);
  if (arguments.Has("--trapdoor-sigma")) {
    const Rational sigma = arguments.Number("--trapdoor-sigma");
    parameters.trapdoor_width = About("--trapdoor-sigma", [&] { return Width::Sigma(sigma); });
  }
  GadgetSingularBound(parameters);  // refuses before a file is opened
  return [&, parameters](Rng& rng) {
    const GadgetKey key = GenerateGadgetKey(parameters, rng);
    const int security = ReadSecurity(arguments);
    const Rational sigma = GadgetPreimageSampler::PublishedSigma(key.public_key(), {security});
    return KeyTexts{ToJson(key), arguments.Has("--public-key") ? ToJson(key.public_key()) : "",
                    "the published width, which serves every key of these parameters at " +
                        std::to_string(security) + " bits, is sigma = " + sigma.ToDecimal()};
  };
}

void Run(const Arguments& arguments) {
  const Generate generate = arguments.Has("--gadget") ? ReadGadget(arguments) : ReadNtru(arguments);
  ReadSecurity(arguments);
  const Seed seed = ReadSeed(arguments);

  // Both files are opened and written before either replaces an old one.
  Destination secret_file(OutputPath(arguments), {.secret = true});
  std::optional<Destination> public_file;
  std::vector<Destination*> files = {&secret_file};
  if (arguments.Has("--public-key"))
    files.push_back(&public_file.emplace(arguments.Text("--public-key"), OutputOptions{}));
  Rng rng(seed.key);
  const KeyTexts texts = generate(rng);
  if (public_file) public_file->WriteIfRead(texts.open);
  secret_file.Write(texts.secret);
  Destination::Finish(files);
  if (!texts.note.empty()) Say(texts.note);
  if (seed.guessable) Say(kGuessableSeedWarning);
}

}  // namespace

Command KeygenCommand() {
  return {"keygen",
          "Make an NTRU basis (f, g, F, G) with fG - gF = q, or a gadget trapdoor, as JSON",
          "offcenter keygen --n 512 --q 12289 -o key.json",
          {{"Key",
            {{"--n", "N", "The ring's degree, a power of two up to 4096, or 65536 with --gadget"},
             {"--q", "Q", "The modulus, from 2 to 2^40, or from 3 to 2^62 with --gadget"},
             {"--security", "BITS", "Taken as by every command; the key does not depend on it"}}},
           {"Gadget trapdoor",
            {{"--gadget", "", "Make A and a small R with A [R; I] = G mod q, after Micciancio and Peikert"},
             {"--rank", "D", "The module rank, which is A's number of rows; 1 by default"},
             {"--base", "B", "The gadget's base, from 2 to q - 1; 2 by default"},
             {"--trapdoor-sigma", "X", "The standard deviation of R's coefficients; 3.2 by default"}}},
           SeedFlags(),
           {"Output",
            {{"--output", "FILE", "The secret key, readable by its owner only"},
             {"--public-key", "FILE", "Also write q and h = g/f mod q, or a gadget key without R"}}}},
          Run};
}

}  // namespace offcenter::cli
