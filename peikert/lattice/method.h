// What a way of drawing from a lattice must offer. LatticeSampler checks the arguments, derives the keys and
// runs the threads. Internal.
#pragma once

#include <atomic>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/lattice/center.h"
#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/peikert/lattice/options.h"
#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/tables.h"

#include "offcenter/peikert/lattice/smoothing.h"

namespace offcenter::internal {

class FastMatrix;

// Checked, but for whether the width suits the basis. `options.r` is set exactly if the method has a
// rounding.
struct LatticeParameters {
  Basis basis;
  Width width;
  LatticeOptions options;
};

// One draw. Its result depends on the center and the two keys alone, which are one key unless the draw is
// made in two halves.
struct DrawRequest {
  const Center* center;
  const Key* perturbation_key;  // may be derived without the center
  const Key* rounding_key;      // never is
  // Null, or what DrawAhead made of perturbation_key, perhaps under another instruction set.
  const DrawnAhead* ahead;
  // One of these may be null. The vector is z·B, less the center if that is a coset's.
  IntegerVector* vector;
  IntegerVector* coordinates;
};

// Immutable but for its counts, and shared by threads. Each call comes with the rounding mode "to nearest".
class LatticeMethod {
 public:
  static constexpr size_t kMaxBatch = 32;

  virtual ~LatticeMethod() = default;

  // Throws unless it takes this center, whose dimension is right.
  virtual void RequireCenter(const Center& center) const {
    if (center.is_secret()) throw InvalidArgument("a secret center needs a constant-time sampler");
  }
  // What stands for the center in the keys of its vectors.
  virtual Digest DigestOf(const Center& center) const { return center.digest(); }
  // The same for up to batch_size() centers, which a method may hash in lanes.
  virtual void DigestEach(std::span<const Center> centers, Digest* out) const {
    for (const Center& center : centers) *out++ = DigestOf(center);
  }

  // From one to batch_size() draws.
  virtual void Draw(std::span<const DrawRequest> requests) const = 0;
  // How many draws it likes to make at once; at most kMaxBatch.
  virtual size_t batch_size() const = 0;
  // For a method that perturbs: one draw with `corner` in place of the last rows and columns of its square
  // root, if plain doubles decide it.
  virtual bool TryWithCorner(const DrawRequest& /*request*/, const FastMatrix& /*corner*/) const {
    return false;
  }
  // May be null.
  virtual std::unique_ptr<DrawnAhead> DrawAhead(const Key& perturbation_key) const = 0;

  virtual Guarantee guarantee() const = 0;
  virtual double fallback_log2() const { return 0; }
  virtual size_t table_bytes() const = 0;
  virtual void SaveTables(Tables& tables) const = 0;

  // For a method that has a rounding: its CDT if it has one, and log₂ of its perturbation's width.
  virtual const Cdt* rounding() const { return nullptr; }
  virtual int perturbation_log2() const { return 0; }

  mutable std::atomic<uint64_t> ball_roundings = 0;  // draws that Arb had to settle
  mutable std::atomic<uint64_t> flint_products = 0;  // vectors that FLINT had to multiply out
};

// A batch size for a method that draws one vector at a time. Short ones have their keys hashed together, and
// long ones are better shared among threads.
inline size_t HashedTogether(const Basis& basis) {
  return basis.dimension() <= 4096 ? BatchHasher::kMaxCount : 1;
}

// A set of the requests in a batch.
using Requests = std::bitset<LatticeMethod::kMaxBatch>;

// Keeps those that are not done, in `room`.
inline std::span<const DrawRequest> StillOpen(std::span<const DrawRequest> requests, Requests done,
                                              DrawRequest* room) {
  size_t count = 0;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (!done[i]) room[count++] = requests[i];
  }
  return {room, count};
}

// A method before it is built. None of these has a default.
class MethodKind {
 public:
  // The tag in the keys of its vectors, and its name to users.
  virtual std::string_view name() const = 0;
  virtual bool has_rounding() const = 0;
  // Of six significant digits. The options are as in LatticeParameters.
  virtual Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const = 0;
  // Takes the tables that `saved` has, and computes the rest. Throws OutOfRange, naming the least σ, if the
  // width is too small.
  virtual std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters,
                                               const Tables& saved) const = 0;

 protected:
  ~MethodKind() = default;  // each is a constant
};

}  // namespace offcenter::internal
