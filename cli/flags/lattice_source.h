// The lattice and the width of a command: from files, or drawn as in Table 1.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "offcenter/cli/flags/lattice_flags.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

// A basis that has been read. Its Hermite form or its reduction may take minutes, and waits for `build`.
struct PendingBasis {
  BasisShape shape;
  std::function<Basis()> build;
  bool is_slow = false;
};

PendingBasis Ready(const Basis& basis);
// Those that name a basis, and then the others.
FlagGroup BasisFlags(const std::string& title, const std::vector<Flag>& others);
// Both refuse those that do not go together.
bool HasBasis(const Arguments& arguments);
PendingBasis ReadPendingBasis(const Arguments& arguments, std::vector<std::string>& notes);
// From --covariance, for this basis or for Z^n.
Covariance ReadCovariance(const Arguments& arguments, const std::optional<PendingBasis>& basis,
                          std::vector<std::string>& notes);

struct Lattice {
  PendingBasis basis;
  std::optional<Width> width;
  std::vector<std::string> notes;
  std::optional<Covariance> covariance = std::nullopt;  // in place of a width
};

FlagGroup LatticeSourceFlags();
// `key` draws the g of --table1. It refuses all that the shape of a slow basis rules out.
Lattice ReadLattice(const Arguments& arguments, const LatticeMethod& method, const Key& key);
// Refuses a lattice that has no width and no covariance, and names the least one.
LatticeSampler BuildSampler(const Lattice& lattice, const Basis& basis, const LatticeMethod& method);
// What --save-g and --save-basis ask for, if anything.
std::vector<SideOutput> LatticeOutputs(const Arguments& arguments, const Basis& basis);

}  // namespace offcenter::cli
