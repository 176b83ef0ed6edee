// How the catalogue builds each of its samplers. Internal.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "offcenter/catalogue/adapter.h"

namespace offcenter {

class GadgetPreimageSampler;
class PreimageSampler;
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
  Made (*build)(const Request&);
};

// Throws InvalidArgument for an option that the entry does not take.
catalogue::Sampler Build(const Request& request);

std::vector<Recipe> TrapdoorRecipes();
int SecurityOf(const catalogue::Options& options);
Made Adapt(const LatticeSampler& sampler);
Made Adapt(const PreimageSampler& sampler);
Made Adapt(const GadgetPreimageSampler& sampler);

}  // namespace internal
}  // namespace offcenter
