#include "offcenter/catalogue/fixed_dynamic.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {

FixedDynamic::FixedDynamic(const Width& width, const DynamicOptions& options)
    : dynamic_(options), width_(width), as_double_(width.value().ToDouble()) {
  Dynamic::RequireWidth(width);
  if (!std::isfinite(as_double_) || width.value() != Rational(as_double_)) as_double_ = 0;
}

void FixedDynamic::Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const {
  if (as_double_ == 0) {
    for (size_t i = 0; i < out.size(); ++i) Sample(Rational(centers[i]), rng, out.subspan(i, 1));
    return;
  }
  std::array<double, 1024> buffer;
  std::fill_n(buffer.begin(), std::min(buffer.size(), out.size()), as_double_);
  for (size_t done = 0; done < out.size(); done += buffer.size()) {
    const size_t count = std::min(buffer.size(), out.size() - done);
    const std::span<const double> widths(buffer.data(), count);
    try {
      if (width_.is_s()) {
        dynamic_.SampleS(widths, centers.subspan(done, count), rng, out.subspan(done, count));
      } else {
        dynamic_.SampleSigma(widths, centers.subspan(done, count), rng, out.subspan(done, count));
      }
    } catch (const InvalidArgument&) {
      // That message counts elements within this piece. A single draw names the center instead.
      Rng unused = Rng::FromSeed(0);
      for (const double center : centers.subspan(done, count)) Sample(Rational(center), unused, out.first(1));
      throw;
    }
  }
}

}  // namespace offcenter::internal
