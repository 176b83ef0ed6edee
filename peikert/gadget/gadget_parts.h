// What a gadget key holds. Internal.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/peikert/gadget/trapdoor_gram.h"
#include "offcenter/ring/modular_product.h"
#include "offcenter/sampler/core/pool.h"

namespace offcenter::internal {

// The matrices, which keys with other terms share. A secret key has R, and a public one the pieces.
struct GadgetParts {
  // A mod one modulus, from Ā and R.
  PolyMatrix Completed(size_t modulus) const;
  // Those of the public key: these themselves, or new ones without R.
  const GadgetParts& Open() const { return r ? *SharedOpen() : *this; }
  const std::shared_ptr<const GadgetParts>& SharedOpen() const;
  // A·x.
  void Apply(Words x, std::span<int64_t> out, ModularProduct::Workspace& workspace) const;

  Gadget gadget;
  ModularRing ring;
  PolyMatrix a_bar;
  std::optional<PolyMatrix> r;
  std::vector<PolyMatrix> pieces = {};

  Lazy<std::shared_ptr<const GadgetParts>> open = {};
  Lazy<PolyMatrix> stacked = {};
  // By each piece, or by Ā.
  Lazy<std::vector<ModularProduct>> products = {};
  Lazy<Product> by_r = {};
  Lazy<TrapdoorGram> gram = {};
  mutable Pool<ModularProduct::Workspace> workspaces = {};
};

struct GadgetRecord {
  GadgetTerms terms;
  Lazy<Digest> digest = {};
  Lazy<GadgetPublicKey> public_key = {};
};

// Adds what sets this gadget apart from one that keeps all its digits, in the usual order.
void HashForm(const Gadget& gadget, Hasher& hasher);

// The columns of `left`, and then those of `right`.
PolyMatrix Beside(const PolyMatrix& left, const PolyMatrix& right);

}  // namespace offcenter::internal
