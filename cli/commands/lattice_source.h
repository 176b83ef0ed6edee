// The lattice and the width of `peikert` and `precompute peikert`: from files, or drawn as in Table 1.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "offcenter/cli/arguments.h"
#include "offcenter/cli/command.h"
#include "offcenter/cli/commands/lattice_flags.h"

namespace offcenter::cli {

struct Lattice {
  Basis basis;
  std::optional<Width> width;
  std::vector<std::string> notes;
  std::optional<Covariance> covariance = std::nullopt;  // in place of a width
};

FlagGroup LatticeSourceFlags();
// `key` draws the g of --table1.
Lattice ReadLattice(const Arguments& arguments, const Key& key);
// Refuses a lattice that has no width and no covariance, and names the least one.
LatticeSampler BuildSampler(const Lattice& lattice, const LatticeMethod& method);
// Does what --save-g and --save-basis ask, if anything.
void SaveLattice(const Arguments& arguments, const Basis& basis);

}  // namespace offcenter::cli
