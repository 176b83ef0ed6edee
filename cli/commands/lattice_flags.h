// What the lattice commands share: their files, the sampler's options, and resumable runs.
#pragma once

#include <string>
#include <vector>

#include "offcenter/cli/arguments.h"
#include "offcenter/cli/command.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter::cli {

// `groups`, and after them --sampler and the options of the lattice samplers.
std::vector<FlagGroup> WithLatticeSamplerFlags(std::vector<FlagGroup> groups,
                                               const std::string& default_sampler);
// --least-sigma and --describe.
FlagGroup ReportFlags();

struct LatticeMethod {
  LatticeAlgorithm algorithm;
  LatticeOptions options;
};
LatticeMethod ReadLatticeMethod(const Arguments& arguments, const std::string& default_sampler);

// From --g or --basis, and from --center or --coset. They add what the reader noted to `notes`.
Basis ReadBasis(const Arguments& arguments, std::vector<std::string>& notes);
Center ReadCenter(const Arguments& arguments, const Basis& basis, std::vector<std::string>& notes);
// From --key: JSON, or Falcon's encoded secret key.
NtruKey ReadKey(const Arguments& arguments);

Flag ResumeFlag();
// Names a seeded run after everything that its bytes depend on: the sampler, the seed, the digests of its
// other inputs, and its flags. A draft of any other run is then never resumed.
OutputOptions ReadResumeOptions(const Arguments& arguments, const LatticeSampler& sampler, const Seed& seed,
                                const Digest& inputs);

// How many vectors make one piece of a run.
size_t VectorsInPiece(size_t dimension);

}  // namespace offcenter::cli
