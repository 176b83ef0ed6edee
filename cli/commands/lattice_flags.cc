#include "offcenter/cli/commands/lattice_flags.h"

#include <algorithm>

#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/input/text_stream.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/peikert/ntru/key_format.h"

namespace offcenter::cli {
namespace {

std::string Exactly(const Width& width) {
  return (width.is_s() ? "s " : "sigma ") + width.value().ToString();
}

}  // namespace

std::vector<FlagGroup> WithLatticeSamplerFlags(std::vector<FlagGroup> groups,
                                               const std::string& default_sampler) {
  const EntryList entries = EntriesOver(catalogue::Domain::kLattice);
  groups.push_back(
      {std::string(catalogue::OptionNamed("smoothing").group),
       {{"--sampler", "A",
         NamesOf(entries) + "; " + default_sampler + " by default. A later one allows a smaller width"}}});
  return WithOptionFlags(std::move(groups), entries);
}

FlagGroup ReportFlags() {
  return {"Reports, which draw nothing",
          {{"--least-sigma", "", "Print the least safe sigma"},
           {"--describe", "", "Print the parameters and the distance bound"}}};
}

LatticeMethod ReadLatticeMethod(const Arguments& arguments, const std::string& default_sampler) {
  arguments.RequireAtMostOne({"--least-sigma", "--describe"});
  const catalogue::Entry& entry =
      ReadEntry(arguments, "--sampler", EntriesOver(catalogue::Domain::kLattice), default_sampler);
  return {LatticeAlgorithmOf(entry), LatticeOptionsOf(entry, ReadOptions(arguments, "--sampler", entry))};
}

Basis ReadBasis(const Arguments& arguments, std::vector<std::string>& notes) {
  const std::optional<size_t> n = ReadDegree(arguments);
  const bool ideal = arguments.Has("--g");
  InputFile file(arguments.Text(ideal ? "--g" : "--basis"));
  PolynomialMatrix rows = ideal ? PolynomialMatrix(1, std::vector<Polynomial>(1)) : ReadMatrix(file, n);
  if (ideal) rows[0][0] = ReadPolynomial(file, n);
  notes.insert(notes.end(), file.notes().begin(), file.notes().end());
  return About(file.name(), [&] { return Basis(std::move(rows)); });
}

Center ReadCenter(const Arguments& arguments, const Basis& basis, std::vector<std::string>& notes) {
  arguments.RequireAtMostOne({"--center", "--coset"});
  const bool coset = arguments.Has("--coset");
  if (!coset && !arguments.Has("--center")) return {};
  InputFile file(arguments.Text(coset ? "--coset" : "--center"));
  const VectorShape shape{basis.columns(), basis.degree(), arguments.Has("--n")};
  const std::vector<Integer> integers = coset ? ReadVector<Integer>(file, shape) : std::vector<Integer>();
  const std::vector<Rational> numbers = coset ? std::vector<Rational>() : ReadVector<Rational>(file, shape);
  notes.insert(notes.end(), file.notes().begin(), file.notes().end());
  return About(file.name(), [&] { return coset ? Center::Coset(integers) : Center::Around(numbers); });
}

NtruKey ReadKey(const Arguments& arguments) {
  InputFile file(arguments.Text("--key"));
  std::string bytes(file.Peek(kMaxNtruKeyBytes + 1));
  // Falcon's encoding starts with 0x5n. JSON goes through the text reader only if it needs to, as that
  // also replaces quotation marks inside strings.
  const bool falcon = !bytes.empty() && (bytes[0] & 0xf0) == 0x50;
  if (!falcon && bytes.size() <= kMaxNtruKeyBytes &&
      (bytes.find('\0') != std::string::npos || bytes.find("\u2212") != std::string::npos)) {
    bytes.clear();
    TextStream text(file);
    for (std::string_view part; !(part = text.Available()).empty(); text.Skip(part.size())) bytes += part;
  }
  NtruKey key = About(file.name(), [&] { return ParseNtruKey(bytes); });
  if (ReadDegree(arguments).value_or(key.degree()) != key.degree()) {
    throw InvalidArgument("--n must be the key's N, which is " + std::to_string(key.degree()));
  }
  return key;
}

Flag ResumeFlag() { return {"--resume", "", "Go on with a seeded run to -o FILE that was killed"}; }

OutputOptions ReadResumeOptions(const Arguments& arguments, const LatticeSampler& sampler, const Seed& seed,
                                const Digest& inputs) {
  if (!seed.given) {
    arguments.Forbid({"--resume"}, "needs the --seed or --seed-file of the killed run");
    return {};
  }
  internal::Hasher hasher;
  hasher.Bytes(sampler.basis().digest()).Bytes(inputs).Word(static_cast<uint64_t>(sampler.algorithm()));
  hasher.Text(Exactly(sampler.width())).Text(Exactly(sampler.r())).Word(sampler.security());
  for (const char* flag : {"--count", "--shard", "--format", "--n"})
    hasher.Text(arguments.Has(flag) ? arguments.Text(flag) : "");
  const Key tag = seed.key.Derive("draft name", hasher.Finish(), 0);
  OutputOptions options{.resume = arguments.Has("--resume")};
  for (size_t i = 0; i < 16; ++i) options.run_tag += "0123456789abcdef"[tag.bytes()[i] % 16];
  return options;
}

size_t VectorsInPiece(size_t dimension) {
  // A vector has a cost of its own, about that of a few dozen coefficients.
  return std::max<size_t>(1, (size_t{1} << 15) / (dimension + 32));
}

}  // namespace offcenter::cli
