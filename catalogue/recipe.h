// How the catalogue builds each of its samplers. Internal.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "offcenter/catalogue/adapter.h"

namespace offcenter {

class TrapdoorKey;

namespace internal {

using Made = std::shared_ptr<Adapter>;

struct Request {
  const catalogue::Entry& entry;
  std::optional<Width> width;  // only a trapdoor has a default
  const catalogue::Options& options;
  const Tables& saved = {};          // what it does not find there, it computes
  const Basis* basis = nullptr;      // for a lattice
  const TrapdoorKey* key = nullptr;  // for a trapdoor
};

struct Recipe {
  catalogue::Entry entry;
  Made (*build)(const Request&) = nullptr;  // null if a width does not describe it
};

// It passes over options that have no effect.
catalogue::Sampler Build(const Request& request);

std::vector<Recipe> TrapdoorRecipes();
int SecurityOf(const catalogue::Options& options);
Made Adapt(const LatticeSampler& sampler);
Made Adapt(const PreimageSampler& sampler);
Made Adapt(const GadgetPreimageSampler& sampler);
Made Adapt(const GadgetCosetSampler& sampler);
// Without a check.
LatticeOptions ToLatticeOptions(const catalogue::Options& options);
// Whether the hardened Ziggurat or a core is strict. Each of the two switches is the other's opposite.
bool IsStrict(const catalogue::Options& options);

}  // namespace internal
}  // namespace offcenter
