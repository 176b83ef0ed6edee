// The widths σ/‖b*‖ of Klein's integer draws, in their order, and whether they are all above η. Internal.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/narrow_offset.h"
#include "offcenter/sampler/quantile/wide_step.h"

namespace offcenter::internal::klein {

// η times the greatest Gram-Schmidt norm, which σ must exceed.
Ball WidthLimit(const Basis& basis, const std::vector<Ball>& squared_norms, const LatticeOptions& options,
                long precision);

std::vector<Ball> BallWidths(const Width& width, const std::vector<Ball>& squared_norms, long precision);

// The widths in the forms that the steps of the ladder take.
struct Leaves {
  // From here on the series in doubles would leave too many draws open.
  static constexpr double kLeastWide = 0x1p25;

  struct InWords {
    size_t step;
    Ball sigma;
    quantile::WideStep wide;
    double radius;  // what the width's own adds to that of an offset
  };

  explicit Leaves(SecretArray<quantile::PairWidth> given);
  // By how many bits the balls are too wide, if that is positive.
  static long Deficit(const std::vector<Ball>& widths);
  // For balls with no deficit. Nothing if one is too great for every step but Arb's.
  static std::optional<Leaves> Of(const std::vector<Ball>& widths);

  bool has_wide() const { return !in_pairs.empty() || !in_words.empty(); }
  size_t bytes() const {
    return pairs.size() * sizeof(quantile::PairWidth) + in_words.size() * sizeof(InWords);
  }

  SecretArray<quantile::PairWidth> pairs;      // infinite for those in words
  SecretArray<quantile::NarrowOffset> narrow;  // for all steps, if some width is below 1
  // The wide steps.
  std::vector<size_t> in_pairs;
  SecretArray<InWords> in_words;
  size_t words = 1;  // that hold every offset
};

}  // namespace offcenter::internal::klein
