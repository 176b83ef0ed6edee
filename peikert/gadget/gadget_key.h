// Gadget trapdoors over Z_q[x]/(x^N+1), after Micciancio and Peikert, "Trapdoors for Lattices: Simpler,
// Tighter, Faster, Smaller". With the module rank d, the base b, k = ⌈log_b q⌉ and G = I_d ⊗ (1, b, …,
// b^(k-1)),
//
//   A = [Ā | G - Ā·R],  so that  A·[R; I] = G mod q.
//
// Ā has t columns, usually [I | Â] with t = 2d, and R is t×dk and small. Vectors are columns of m = t + dk
// polynomials. Both classes are immutable and cheap to copy. Nothing here runs in constant time.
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
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter {

namespace internal {
class TrapdoorGram;
}

inline constexpr size_t kMaxGadgetDegree = 65536;
inline constexpr size_t kMaxGadgetRank = 2048;
inline constexpr int kMaxTrapdoorBits = 40;  // in the size of a coefficient of R

// k. Throws OutOfRange unless 2 ≤ base < q ≤ 2^62.
size_t GadgetDigits(int64_t q, int64_t base);

class GadgetPublicKey {
 public:
  // `singular_bound` is a published bound on the greatest singular value of R, from which a width follows.
  GadgetPublicKey(int64_t q, int64_t base, PolyMatrix a, std::optional<int64_t> singular_bound = std::nullopt,
                  const PreimageParameters& parameters = {});
  // A move is a copy, so that none is ever empty.
  GadgetPublicKey(const GadgetPublicKey&) = default;
  GadgetPublicKey& operator=(const GadgetPublicKey&) = default;

  const ModularRing& ring() const;
  int64_t q() const { return ring().q(); }
  size_t degree() const { return ring().degree(); }
  int64_t base() const;
  size_t digits() const;
  size_t rank() const { return a().rows(); }
  size_t columns() const { return a().columns(); }
  size_t top_columns() const { return columns() - rank() * digits(); }
  // For the tag 1, with coefficients in [0, q).
  const PolyMatrix& a() const;
  std::optional<int64_t> singular_bound() const;
  const PreimageParameters& parameters() const;

  // dN, and mN plus the extension's share. The second throws InvalidArgument if the variant does not fit.
  size_t target_size() const { return rank() * degree(); }
  size_t preimage_size(const GadgetVariant& variant = {}) const;

  // The hash of this key, its parameters, the variant and the message, which Extract answers.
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

  friend bool operator==(const GadgetPublicKey& a, const GadgetPublicKey& b);

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

class GadgetKey {
 public:
  // Throws InvalidArgument unless A·[R; I] = G mod q.
  GadgetKey(const GadgetPublicKey& public_key, PolyMatrix r);
  // With Ā = [I | Â]. R has a row for each column of Ā.
  GadgetKey(int64_t q, int64_t base, const PolyMatrix& a_hat, PolyMatrix r,
            std::optional<int64_t> singular_bound = std::nullopt);
  // A move is a copy, so that none is ever empty.
  GadgetKey(const GadgetKey&) = default;
  GadgetKey& operator=(const GadgetKey&) = default;

  const GadgetPublicKey& public_key() const;
  const PolyMatrix& r() const;
  // Those under which it answers messages. With others it is another key, whose targets are unrelated.
  const PreimageParameters& parameters() const { return public_key().parameters(); }
  GadgetKey WithParameters(const PreimageParameters& parameters) const;

  friend bool operator==(const GadgetKey& a, const GadgetKey& b) {
    return a.public_key() == b.public_key() && a.r() == b.r();
  }

  // For samplers.
  std::shared_ptr<const PolyMatrix> shared_r() const;
  const internal::TrapdoorGram& gram() const;
  Digest ComputeDigest() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

namespace internal {

// Throws OutOfRange if a key of this shape would be too large to sample with.
void RequireGadgetShape(size_t degree, size_t rank, size_t top_columns, size_t digits);
// Throws InvalidArgument for those that only an NTRU key has.
void RequireGadgetParameters(const PreimageParameters& parameters);

}  // namespace internal
}  // namespace offcenter
