// What the lattice commands share: their files, and the sampler's options.
#pragma once

#include <string>
#include <vector>

#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/peikert/lattice_sampler.h"

namespace offcenter::cli {

// `groups`, and after them --sampler and the options of the lattice samplers.
std::vector<FlagGroup> WithLatticeSamplerFlags(std::vector<FlagGroup> groups,
                                               const std::string& default_sampler);
// --least-sigma, --describe and --queries.
FlagGroup ReportFlags(catalogue::Domain domain);
std::optional<double> ReadQueries(const Arguments& arguments);

struct LatticeMethod {
  LatticeAlgorithm algorithm;
  LatticeOptions options;
};
LatticeMethod ReadLatticeMethod(const Arguments& arguments, const std::string& default_sampler);
// Adds a warning to `notes` if ε is large.
void WarnAboutSmoothing(const std::optional<Rational>& smoothing, std::vector<std::string>& notes);

// From --center or --coset. It adds what the reader noted to `notes`.
Center ReadCenter(const Arguments& arguments, const VectorShape& shape, std::vector<std::string>& notes);

// How many vectors make one piece of a run.
size_t VectorsInPiece(size_t dimension, const Width& width);

}  // namespace offcenter::cli
