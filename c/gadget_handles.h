// What the handles of c/gadget.h hold. Internal.
#pragma once

#include <optional>

#include "offcenter/c/boundary.h"
#include "offcenter/c/gadget.h"
#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal::c {

struct EitherKey {
  EitherKey(const GadgetPublicKey& key) : open(key) {}
  EitherKey(const GadgetKey& key) : open(key.public_key()), trapdoor(key) {}

  const GadgetKey& secret() const {
    if (!trapdoor) throw InvalidArgument("this is a public key, without its trapdoor");
    return *trapdoor;
  }

  GadgetPublicKey open;
  std::optional<GadgetKey> trapdoor;
};

}  // namespace offcenter::internal::c

struct offcenter_gadget_key {
  offcenter::internal::c::EitherKey value;
};

struct offcenter_gadget_variant {
  offcenter::GadgetVariant value;
};

namespace offcenter::internal::c {

inline GadgetVariant ReadVariant(const offcenter_gadget_variant* variant) {
  return variant == nullptr ? GadgetVariant() : variant->value;
}

}  // namespace offcenter::internal::c
