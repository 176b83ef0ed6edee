// What a gadget trapdoor's matrix may vary by from one call to the next: a tag H and an extension B, in
// [Ā | H·G - Ā·R | B]. Both classes are immutable, cheap to copy, and safe to share between threads.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter {

namespace internal {
class ModularProduct;
class ResidueProduct;
}  // namespace internal

// It holds the inverse, which costs about as much as a preimage, so keep one for as long as it serves.
class GadgetTag {
 public:
  // H = h·I. Both throw InvalidArgument if H has no inverse mod q. With several moduli, both take plain
  // integers or the residue form.
  GadgetTag(const ModularRing& ring, std::span<const int64_t> h);
  // Any d×d matrix.
  GadgetTag(const ModularRing& ring, const PolyMatrix& matrix);
  // A move is a copy, so that none is ever empty.
  GadgetTag(const GadgetTag&) = default;
  GadgetTag& operator=(const GadgetTag&) = default;

  const ModularRing& ring() const;
  // With coefficients in [0, q). For H = h·I, in whichever form it was given, these are h and 1/h alone.
  const PolyMatrix& matrix() const;
  const PolyMatrix& inverse() const;

  // For samplers.
  size_t given_rank() const;  // 0 for a polynomial, which fits any
  bool is_one() const;
  const Digest& digest() const;
  const internal::ResidueProduct& inverse_product() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

// Further columns B, as in SampleLeft of Agrawal, Boneh and Boyen. With several moduli they are in residue
// form.
class GadgetExtension {
 public:
  GadgetExtension(const ModularRing& ring, const PolyMatrix& matrix);
  // A move is a copy, so that none is ever empty.
  GadgetExtension(const GadgetExtension&) = default;
  GadgetExtension& operator=(const GadgetExtension&) = default;

  const ModularRing& ring() const;
  // With coefficients in [0, q).
  const PolyMatrix& matrix() const;

  // For samplers.
  const Digest& digest() const;
  const internal::ModularProduct& product() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

struct GadgetVariant {
  std::optional<GadgetTag> tag = std::nullopt;  // 1 if there is none
  std::optional<GadgetExtension> extension = std::nullopt;
};

namespace internal {

// H(word(rows) ‖ word(columns) ‖ the residues).
Digest DigestOfResidues(const PolyMatrix& matrix, const Moduli& q);

}  // namespace internal
}  // namespace offcenter
