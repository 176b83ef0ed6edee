// The covariance of p₁ less r²I, which is (diag(σ₀², σ₁²) - r²I) - γσ₂²·R·R* - σ_g²‖g_L‖²·H·H*. Under dropped
// digits its first block comes last, so that a tag changes only a corner of its Cholesky factor. Internal.
#pragma once

#include <complex>
#include <memory>
#include <optional>

#include "offcenter/peikert/gadget/short_tag.h"
#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/peikert/methods/rounding/factors.h"
#include "offcenter/ring/fast_matrix.h"

namespace offcenter::internal {

// Peikert's sampler on Z^(tN), with C = -γ·I. `tag` is null if no digit is dropped.
FactorProblem TopProblem(const GadgetKey& key, const PreimageWidths& widths, const GadgetOptions& options,
                         const ShortTag* tag);

// That corner for any H = h·I, in plain doubles. Needs the rounding mode "to nearest".
class TagCorners {
 public:
  // The layout is that of the tags' squares, and must outlive this.
  TagCorners(const GadgetKey& key, const PreimageWidths& widths, const SlotLayout& layout, int log_w);

  // As the last d rows and columns of factors.h's A. Empty if doubles cannot bound it.
  std::optional<FastMatrix> For(const ShortTag::Squares& squares) const;

 private:
  bool TryComplements(const GadgetKey& key, const PreimageWidths& widths, long precision);

  const SlotLayout& layout_;
  size_t rank_;
  double variance_;  // σ₀²
  double gain_;      // σ_g²‖g_L‖²
  double tag_square_;
  double least_;  // of the eigenvalues, under any tag
  double scale_;
  // For each place, the lower triangle that the other rows leave of the first block, without the tag.
  SecretArray<std::complex<double>> complements_;
};

}  // namespace offcenter::internal
