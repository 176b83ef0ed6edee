// The widths within a gadget preimage, and the least ones that a trapdoor takes. Internal.
#pragma once

#include <optional>
#include <string>

#include "offcenter/peikert/gadget/coset/gadget.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/peikert/gadget/singular_values.h"

namespace offcenter::internal {

// All are exact, and docs/internals/stream/gadget.md defines them.
struct PreimageWidths {
  mpq_class r;
  mpq_class top_variance;     // σ₁²
  mpq_class bottom_variance;  // σ₂²
  mpq_class w;                // the width of p₂
  mpq_class gadget_variance;  // σ_g² = σ₂² - w²
  mpq_class gamma;            // σ_g²/w²
  mpq_class tau;
  // R·R* must be below this, and each entry above 1. It is σ₁²·(1/τ - 1/σ₂²), but in the first block.
  TwoBlocks room;
  // Without dropped digits, these are σ₁² and 0.
  mpq_class first_variance;  // σ₀²
  mpq_class low_square;      // ‖g_L‖²
  mpq_class tag_square;      // β_H², which a tag's s₁² is below
};

// Those that stay fixed while the least top width is sought.
struct OtherWidths {
  std::optional<Width> bottom;
  std::optional<Width> first;
};

class WidthRules {
 public:
  WidthRules(const GadgetMatrix& key, const GadgetOptions& options);

  bool Accepts(const GadgetKey& key, const GadgetWidths& widths) const;
  // Throws OutOfRange, and names the least width, unless the trapdoor takes these.
  PreimageWidths Check(const GadgetKey& key, const GadgetWidths& widths) const;
  // σ₀ where none is given, for widths that are accepted.
  Rational FirstSigma(const GadgetWidths& widths) const;

  // The least σ of six significant digits: for both blocks, or for the top one beside a given bottom.
  Rational Least(const GadgetKey& key, const OtherWidths& others) const;
  // The same for every trapdoor with s₁ ≤ bound.
  Rational Least(const Integer& bound, const OtherWidths& others) const;

 private:
  std::optional<PreimageWidths> Derive(const GadgetWidths& widths) const;
  std::string NarrowBottom(const Width& bottom) const;
  // `fits(room)` says whether R·R* is below it, and `estimate` is near s₁².
  template <typename Fits>
  Rational Search(const mpq_class& estimate, const OtherWidths& others, const Fits& fits) const;

  GadgetMatrix key_;
  GadgetOptions options_;
  mpq_class r_;
  mpq_class least_gadget_variance_;
  mpq_class low_square_ = 0;
};

// β_H²: just above the square of the key's tag bound, and no integer.
mpq_class TagSquare(const GadgetMatrix& key);

// Those that the parameters stand for, beside this top width.
GadgetWidths WidthsOf(const PreimageParameters& parameters, const Width& top);
GadgetOptions OptionsOf(const PreimageParameters& parameters);

// What the greatest singular value of a Gaussian matrix is mostly below.
Integer SingularBoundOf(const mpq_class& variance, size_t rows, size_t columns, size_t degree);
// Whether s₁² < bound² - 1/2, with which it cannot tie.
bool IsWithin(const SingularValues& values, const Integer& bound);

}  // namespace offcenter::internal
