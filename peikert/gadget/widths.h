// The widths within a gadget preimage, and the least ones that a trapdoor takes. Internal.
#pragma once

#include <optional>
#include <string>

#include "offcenter/peikert/gadget/coset/gadget.h"
#include "offcenter/peikert/gadget/gadget_key.h"

namespace offcenter::internal {

// All are exact, and docs/stream/gadget.md defines them.
struct PreimageWidths {
  mpq_class r;
  mpq_class top_variance;     // σ₁²
  mpq_class bottom_variance;  // σ₂²
  mpq_class w;                // the width of p₂
  mpq_class gadget_variance;  // σ_g² = σ₂² - w²
  mpq_class room;             // σ₁²·(1/τ - 1/σ₂²), which must exceed s₁² and 1
};

class WidthRules {
 public:
  WidthRules(const GadgetPublicKey& key, const GadgetOptions& options);

  // Throws OutOfRange, and names the least width, unless the trapdoor takes these.
  PreimageWidths Check(const GadgetKey& key, const Width& top, const Width& bottom) const;

  // The least σ of six significant digits: for both blocks, or for the top one beside a given `bottom`.
  Rational Least(const GadgetKey& key, const std::optional<Width>& bottom) const;
  // The same for every trapdoor with s₁ ≤ bound.
  Rational Least(const Integer& bound, const std::optional<Width>& bottom) const;

 private:
  std::optional<PreimageWidths> Derive(const mpq_class& top_variance, const mpq_class& bottom_variance) const;
  std::string NarrowBottom(const Width& bottom) const;
  // `fits(room)` says whether s₁² < room, and `estimate` is near s₁².
  template <typename Fits>
  Rational Search(const mpq_class& estimate, const std::optional<Width>& bottom, const Fits& fits) const;

  GadgetPublicKey key_;
  GadgetOptions options_;
  mpq_class r_;
  mpq_class least_gadget_variance_;
};

}  // namespace offcenter::internal
