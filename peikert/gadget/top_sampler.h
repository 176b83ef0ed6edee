// Draws p₁, the top block of the perturbation. Under dropped digits its covariance depends on the tag.
// Internal.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/request.h"
#include "offcenter/peikert/gadget/top_covariance.h"
#include "offcenter/peikert/lattice/method.h"

namespace offcenter::internal {

// Needs the rounding mode "to nearest". Threads may share it.
class TopSampler {
 public:
  struct Workspace {
    std::vector<Center> centers;
    IntegerVector moved;
  };

  TopSampler(const GadgetKey& key, PreimageWidths widths, GadgetOptions options);

  // For dropped digits. Throws OutOfRange if the tag is too long.
  std::shared_ptr<const ShortTag> TagOf(const GadgetVariant& variant) const;

  // Draws each p₁ around -γ times its pull, which is R·p₂.
  void Draw(std::span<const IntegerVector> pulls, std::span<const PreimageRequest> preimages,
            std::span<IntegerVector> out, Workspace& workspace) const;

  size_t batch_size() const { return plain_->batch_size(); }
  size_t table_bytes() const { return plain_->table_bytes(); }

 private:
  // What one tag takes: a new corner for the sampler of the tag 1, or else a whole sampler.
  struct Tagged {
    Digest digest;
    ShortTag tag;
    Lazy<std::optional<FastMatrix>> corner = {};
    Lazy<std::unique_ptr<const LatticeMethod>> method = {};
  };

  std::unique_ptr<const LatticeMethod> MethodFor(const ShortTag* tag) const;
  std::shared_ptr<const Tagged> Find(const GadgetVariant& variant) const;
  void DrawUnder(const Tagged& tagged, std::span<const DrawRequest> requests) const;

  GadgetKey key_;
  PreimageWidths widths_;
  GadgetOptions options_;
  ModularRing ring_;                   // its own, for the active instruction set
  std::shared_ptr<const Tagged> one_;  // null if no digit is dropped
  std::unique_ptr<const LatticeMethod> plain_;
  Lazy<TagCorners> corners_;
  Guarded<std::deque<std::shared_ptr<const Tagged>>> recent_;
};

}  // namespace offcenter::internal
