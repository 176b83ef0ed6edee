// Whether a uniform real u lies below a response's chance of acceptance. Internal.
#pragma once

#include <cstdint>
#include <optional>

#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/core/wipe.h"

namespace offcenter::internal {

// ⟨z,v⟩ and ‖v‖², on which alone that chance depends.
struct InnerProducts {
  InnerProducts() = default;
  InnerProducts(const InnerProducts&) = delete;
  InnerProducts& operator=(const InnerProducts&) = delete;
  ~InnerProducts() {
    Wipe(zv);
    Wipe(vv);
  }

  Integer zv;
  Integer vv;
};

class Acceptance {
 public:
  // For σ ≥ 0.1 and 1 < M ≤ 2^20.
  Acceptance(const Width& width, const Rational& repetitions, bool is_bimodal);

  const Width& width() const { return width_; }
  const Rational& repetitions() const { return repetitions_; }
  bool is_bimodal() const { return is_bimodal_; }

  bool Decide(const InnerProducts& sums, Rng& rng) const;

 private:
  // `leading` is the first 64 digits of u.
  std::optional<bool> InDoubles(const InnerProducts& sums, uint64_t leading) const;
  bool InArb(const InnerProducts& sums, uint64_t leading, SideStream& further) const;

  Width width_;
  Rational repetitions_;
  bool is_bimodal_;
  double scale_ = 0;  // 1/2σ², or 0 where doubles do not serve
  double near_repetitions_;
};

}  // namespace offcenter::internal
