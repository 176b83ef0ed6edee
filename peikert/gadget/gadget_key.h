// The two keys of a gadget trapdoor. gadget_matrix.h has the notation, and what they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "offcenter/peikert/gadget/gadget_matrix.h"

namespace offcenter {

namespace internal {
class TrapdoorGram;
}

inline constexpr size_t kMaxGadgetDegree = 65536;
inline constexpr size_t kMaxGadgetRank = 2048;
inline constexpr int kMaxTrapdoorBits = 50;  // in the size of a coefficient of R

// k. Throws as Gadget's constructor does.
size_t GadgetDigits(const Moduli& q, int64_t base);

// [I | Â] and [Â | I], in residue form if Â is.
PolyMatrix WithIdentityFirst(const Moduli& q, const PolyMatrix& a_hat);
PolyMatrix WithIdentityLast(const Moduli& q, const PolyMatrix& a_hat);

class GadgetPublicKey : public GadgetMatrix {
 public:
  GadgetPublicKey(const Gadget& gadget, PolyMatrix a, const GadgetTerms& terms = {});
  // From A mod each modulus.
  GadgetPublicKey(const Gadget& gadget, std::vector<PolyMatrix> pieces, const GadgetTerms& terms = {});
  GadgetPublicKey(int64_t q, int64_t base, PolyMatrix a, std::optional<int64_t> singular_bound = std::nullopt)
      : GadgetPublicKey(Gadget(q, base), std::move(a), {singular_bound}) {}

  // The public key of the child that GadgetPreimageSampler::Delegate gives.
  GadgetPublicKey Delegate(std::string_view identity,
                           const std::optional<GadgetExtension>& extension = std::nullopt) const;

  friend bool operator==(const GadgetPublicKey& a, const GadgetPublicKey& b);

 private:
  friend class GadgetKey;
  GadgetPublicKey(std::shared_ptr<const internal::GadgetParts> parts, const GadgetTerms& terms)
      : GadgetMatrix(std::move(parts), terms) {}
};

// It holds Ā and R. The rest of A is formed when a call needs it.
class GadgetKey : public GadgetMatrix {
 public:
  // With any Ā, but [I | Â] under dropped digits. R has a row for each of its columns.
  GadgetKey(const Gadget& gadget, PolyMatrix a_bar, PolyMatrix r, const GadgetTerms& terms = {});
  // With Ā = [I | Â].
  GadgetKey(int64_t q, int64_t base, const PolyMatrix& a_hat, PolyMatrix r,
            std::optional<int64_t> singular_bound = std::nullopt)
      : GadgetKey(Gadget(q, base), WithIdentityFirst(q, a_hat), std::move(r), {singular_bound}) {}
  // Throws InvalidArgument unless A·[R; I] = G mod q.
  GadgetKey(const GadgetPublicKey& public_key, PolyMatrix r);

  const GadgetPublicKey& public_key() const;
  const PolyMatrix& r() const;
  // With other parameters it is another key, whose targets are unrelated.
  GadgetKey WithParameters(const PreimageParameters& parameters) const;

  friend bool operator==(const GadgetKey& a, const GadgetKey& b) {
    return a.gadget() == b.gadget() && a.terms() == b.terms() && a.a_bar() == b.a_bar() && a.r() == b.r();
  }

  // For samplers. Under dropped digits, the Gram matrix has R's first d rows last.
  std::shared_ptr<const PolyMatrix> shared_r() const { return {parts_, &r()}; }
  const internal::TrapdoorGram& gram() const;
  Digest ComputeDigest() const;

 private:
  GadgetKey(std::shared_ptr<const internal::GadgetParts> parts, const GadgetTerms& terms)
      : GadgetMatrix(std::move(parts), terms) {}
};

namespace internal {

// The t³N up to which a key may need Arb's factors.
inline constexpr size_t kMaxGadgetArbWork = size_t{1} << 29;

// Throws OutOfRange if a key of this shape would be too large to sample with.
void RequireGadgetShape(size_t degree, size_t rank, size_t top_columns, const Gadget& gadget);
// Throws InvalidArgument for those that do not go with this gadget.
void RequireGadgetTerms(const Gadget& gadget, const GadgetTerms& terms);

}  // namespace internal
}  // namespace offcenter
