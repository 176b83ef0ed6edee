#include "offcenter/cli/flags/lattice_flags.h"

#include <algorithm>

#include "offcenter/cli/flags/option_flags.h"

namespace offcenter::cli {

std::vector<FlagGroup> WithLatticeSamplerFlags(std::vector<FlagGroup> groups,
                                               const std::string& default_sampler) {
  const EntryList entries = EntriesOver(catalogue::Domain::kLattice);
  groups.push_back(
      {std::string(catalogue::OptionNamed("smoothing").group),
       {{"--sampler", "A",
         NamesOf(entries) + "; " + default_sampler + " by default. A later one allows a smaller width"}}});
  return WithOptionFlags(std::move(groups), entries);
}

FlagGroup ReportFlags(catalogue::Domain domain) {
  FlagGroup group = {"Reports, which draw nothing",
                     {{"--describe", "", "Print the parameters and the bounds"},
                      {"--queries", "Q", "With --describe: also what Q draws cost together, such as 2^64"}}};
  if (domain != catalogue::Domain::kIntegers)
    group.flags.push_back({"--least-sigma", "", "Print the least safe sigma"});
  return group;
}

std::optional<double> ReadQueries(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--least-sigma", "--describe"});
  if (!arguments.Has("--describe")) arguments.Forbid({"--queries"}, "needs --describe");
  if (!arguments.Has("--queries")) return std::nullopt;
  const double queries = arguments.Number("--queries").ToDouble();
  About("--queries", [&] { return Guarantee().Over(queries, kDefaultSecurity); });
  return queries;
}

LatticeMethod ReadLatticeMethod(const Arguments& arguments, const std::string& default_sampler) {
  const catalogue::Entry& entry =
      *ReadEntry(arguments, "--sampler", EntriesOver(catalogue::Domain::kLattice), default_sampler);
  if (!entry.takes_covariance) {
    arguments.Forbid(
        {"--covariance"},
        "needs --sampler " + NamesOf(EntriesOver(entry.domain, &catalogue::Entry::takes_covariance)));
  }
  return {LatticeAlgorithmOf(entry), LatticeOptionsOf(entry, ReadOptions(arguments, "--sampler", entry))};
}

void WarnAboutSmoothing(const std::optional<Rational>& smoothing, std::vector<std::string>& notes) {
  if (!smoothing || smoothing->mpq() <= 0x1p-30) return;
  notes.push_back("warning: at --smoothing " + smoothing->ToDecimal(3) +
                  ", above 2^-30, a vector's law is only about that close to the Gaussian, and many vectors "
                  "may reveal the basis");
}

Center ReadCenter(const Arguments& arguments, const VectorShape& shape, std::vector<std::string>& notes) {
  arguments.RequireAtMostOne({"--center", "--coset"});
  const bool coset = arguments.Has("--coset");
  if (!coset && !arguments.Has("--center")) return {};
  InputFile file(arguments.Text(coset ? "--coset" : "--center"));
  const std::vector<Integer> integers = coset ? ReadVector<Integer>(file, shape) : std::vector<Integer>();
  const std::vector<Rational> numbers = coset ? std::vector<Rational>() : ReadVector<Rational>(file, shape);
  file.AppendNotes(notes);
  return About(file.name(), [&] { return coset ? Center::Coset(integers) : Center::Around(numbers); });
}

size_t VectorsInPiece(size_t dimension, const Width& width) {
  const size_t words = 1 + std::max<long>(width.CeilLog2Sigma(), 0) / 64;
  // A vector has a cost of its own, about that of a few dozen coefficients.
  const size_t count = std::max<size_t>(1, (size_t{1} << 15) / ((dimension + 32) * words));
  // A batch gives each vector a lane, so it takes whole registers of them.
  return count < 4 ? count : (count + 7) / 8 * 8;
}

}  // namespace offcenter::cli
