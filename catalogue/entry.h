// The samplers by name: what each takes and what it can do.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "offcenter/catalogue/options.h"
#include "offcenter/peikert/gadget/coset/gadget_options.h"
#include "offcenter/peikert/lattice/options.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::catalogue {

enum class Domain { kIntegers, kLattice, kTrapdoor, kDigits, kHardware };

// Such as "over a lattice", for messages.
std::string_view PhraseOf(Domain domain);

struct Entry {
  std::string_view name;
  Domain domain = Domain::kIntegers;
  // As Rational::Parse reads them. Where the least σ depends on a basis or a key, it is "0" here.
  std::string_view least_sigma;
  std::string_view greatest_sigma;
  // Besides security, in the order of a saved file's lines.
  std::vector<std::string_view> options = {};
  bool integer_centers_only = false;
  // Each draw takes the same bytes from the main stream, so a run can start at any draw.
  bool seekable = true;
  bool savable = true;
  bool has_quantile = false;
  bool takes_covariance = false;  // in place of a width

  bool Takes(const Width& width) const;
  bool Takes(std::string_view option) const {
    return option == "security" || std::find(options.begin(), options.end(), option) != options.end();
  }
  // Whether the option is taken, and has an effect beside the `others`.
  bool Uses(const Option& option, const Options& others) const;
};

// In the order of Domain: those over Z, one for each of LatticeAlgorithms(), one for each kind of key, the
// gadget's coset sampler, and the FPGA cores.
std::vector<const Entry*> Entries();
std::vector<std::string_view> Names(Domain domain);
// Throws InvalidArgument, with the names that would do, if the domain has none.
const Entry& EntryNamed(std::string_view name, Domain domain);
// Throws InvalidArgument for an option that the entry does not take, or that has no effect beside the others
// or beside those that it is laid `over`. Every front holds a caller's options to this.
void RequireUsed(const Entry& entry, const Options& options, const Options& over = {});

// For the calls that take the samplers' own types. They throw InvalidArgument for an entry of another domain,
// and as RequireUsed does.
LatticeAlgorithm LatticeAlgorithmOf(const Entry& entry);
LatticeOptions LatticeOptionsOf(const Entry& entry, const Options& options);
GadgetOptions CosetOptionsOf(const Options& options);

}  // namespace offcenter::catalogue
