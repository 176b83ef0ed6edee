// Sets of parameters by name. The option "scheme" of trapdoors.h stands for one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::catalogue {

struct Scheme {
  // With the default security, and not in constant time, since a name leaves those open.
  PreimageParameters parameters() const;
  // Throws InvalidArgument unless the key has this kind and shape.
  void RequireFit(const TrapdoorKey& key) const;

  std::string_view name;
  std::string_view kind;  // as TrapdoorKey's
  size_t degree;
  int64_t q;
  std::string_view sampler;  // of an NTRU key
  // As Rational::Parse reads them. r is empty where there is none.
  std::string_view sigma;
  std::string_view smoothing;
  std::string_view r = {};
  // Of a gadget key.
  size_t rank = 1;
  int64_t base = 2;
};

// docs/guide/prototypes.md has them as a table.
std::span<const Scheme> Schemes();
// Throws InvalidArgument, with the names that would do, if there is none.
const Scheme& SchemeNamed(std::string_view name);

// A secret key that the scheme's width suffices for, and that records its parameters. It takes one vector
// index from `rng`, and one seed gives one key on every machine.
TrapdoorKey GenerateKey(const Scheme& scheme, Rng& rng);

}  // namespace offcenter::catalogue
