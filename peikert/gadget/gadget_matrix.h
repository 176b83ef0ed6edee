// What a gadget key offers with or without its trapdoor. After Micciancio and Peikert, "Trapdoors for
// Lattices: Simpler, Tighter, Faster, Smaller". With the module rank d and the G of ring/gadget.h,
//
//   A = [Ā | G - Ā·R],  so that  A·[R; I] = G mod q.
//
// Ā has t columns, usually [I | Â] with t = 2d, and R is small. Vectors are columns of m polynomials. With
// several moduli, A and the targets are in residue form, and R and the preimages are plain integers. Nothing
// here runs in constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/peikert/trapdoor/parameters.h"
#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/ring/gadget.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter {

namespace internal {
struct GadgetParts;
struct GadgetRecord;
}  // namespace internal

inline constexpr int kDefaultTagBound = 8;

// What both keys say beside their matrices. It all enters the hash of a message.
struct GadgetTerms {
  friend bool operator==(const GadgetTerms&, const GadgetTerms&) = default;

  // A published bound on the greatest singular value of R, from which a width follows.
  std::optional<int64_t> singular_bound = std::nullopt;
  // With dropped digits, the same for a tag. It is from 1 to 2^32.
  Rational tag_bound = kDefaultTagBound;
  // Those under which messages are answered.
  PreimageParameters parameters = {};
};

// Immutable and cheap to copy.
class GadgetMatrix {
 public:
  // A move is a copy, so that none is ever empty.
  GadgetMatrix(const GadgetMatrix&) = default;
  GadgetMatrix& operator=(const GadgetMatrix&) = default;

  const ModularRing& ring() const;
  const Gadget& gadget() const;
  const Moduli& moduli() const { return ring().moduli(); }
  // Throws InvalidArgument if there are several.
  int64_t q() const { return ring().q(); }
  size_t degree() const { return ring().degree(); }
  int64_t base() const { return gadget().base(); }
  // k, with the dropped ones.
  size_t digits() const { return gadget().digits(); }
  size_t rank() const { return a_bar().rows() / moduli().size(); }
  size_t top_columns() const { return a_bar().columns(); }
  size_t columns() const { return top_columns() + rank() * gadget().kept(); }
  const GadgetTerms& terms() const;
  std::optional<int64_t> singular_bound() const { return terms().singular_bound; }
  const PreimageParameters& parameters() const { return terms().parameters; }

  // These three have coefficients in [0, q), and the tag 1. A may be too large for one matrix, and a() then
  // throws OutOfRange. Its residues mod one modulus never are.
  const PolyMatrix& a_bar() const;
  const PolyMatrix& a() const;
  std::shared_ptr<const PolyMatrix> Piece(size_t modulus) const;

  // l·d·N, and mN plus the extension's share. The second throws InvalidArgument if the variant does not fit.
  size_t target_size() const { return a_bar().rows() * degree(); }
  size_t preimage_size(const GadgetVariant& variant = {}) const;

  // The hash of this key, its terms, the variant and the message, which Extract answers.
  std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant = {}) const;

  // [Ā | H·G - Ā·R | B].
  PolyMatrix Matrix(const GadgetVariant& variant = {}) const;
  // That matrix times x, with coefficients in [0, q).
  std::vector<int64_t> Image(std::span<const int64_t> x, const GadgetVariant& variant = {}) const;
  std::vector<int64_t> Image(const IntegerVector& x, const GadgetVariant& variant = {}) const;

  // Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, both decided exactly.
  // Without the bound, (target, 0) would pass. A preimage of the wrong length fails; a target of the wrong
  // length, or a negative bound, throws InvalidArgument.
  [[nodiscard]] bool Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                            const Rational& max_norm, const GadgetVariant& variant = {}) const;
  // Under dropped digits, an approximate preimage is one without its first d polynomials. This puts them
  // back, as the least error that it leaves mod q.
  IntegerVector Restore(std::span<const int64_t> target, const IntegerVector& approximate,
                        const GadgetVariant& variant = {}) const;

  // For the library: of the public key with its terms.
  const Digest& public_digest() const;

 protected:
  GadgetMatrix(std::shared_ptr<const internal::GadgetParts> parts, const GadgetTerms& terms);

  std::shared_ptr<const internal::GadgetParts> parts_;
  std::shared_ptr<const internal::GadgetRecord> record_;
};

}  // namespace offcenter
