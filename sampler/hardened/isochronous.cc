#include "offcenter/sampler/hardened/isochronous.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/hardened/convolution.h"
#include "offcenter/sampler/hardened/isochronous_inverter.h"

namespace offcenter {

using internal::Convolution;
using internal::IsochronousInverter;

struct Isochronous::Impl {
  Impl(const Width& given_width, int given_security, const internal::Tables& saved)
      : width(given_width),
        security(given_security),
        convolution(width, security),
        inverter(convolution.plan().base, security, &saved) {}

  // invert(bytes, first, out) makes the X_0 of the draws from `first` on.
  template <typename Invert>
  void Sample(Rng& rng, std::span<int64_t> out, Invert invert) const {
    const size_t bytes = inverter.table().draw_bytes;
    const size_t stride = convolution.leading_bytes();
    for (size_t done = 0; done < out.size();) {
      const size_t wanted = out.size() - done;
      const Rng::Leading leading =
          rng.Take(stride, stride == bytes ? wanted : std::min(wanted, Convolution::kMaxDraws));
      const std::span<int64_t> draws = out.subspan(done, leading.draws);
      if (stride == bytes) {
        invert(leading.bytes, done, draws);
      } else {
        std::array<uint8_t, Convolution::kMaxDraws * 4 * internal::CenteredTable::kMaxLimbs> firsts;
        for (size_t i = 0; i < draws.size(); ++i)
          std::memcpy(&firsts[i * bytes], leading.bytes + i * stride, bytes);
        invert(firsts.data(), done, draws);
        convolution.AddUpperLevels(leading.bytes, draws);
      }
      done += draws.size();
    }
  }

  Width width;
  int security;
  Convolution convolution;
  IsochronousInverter inverter;
};

Isochronous::Isochronous(const Width& width, const IsochronousOptions& options)
    : Isochronous(internal::Tables(), width, options) {}

Isochronous::Isochronous(const internal::Tables& saved, const Width& width,
                         const IsochronousOptions& options) {
  internal::RequireSecurity(options.security);
  impl_ = std::make_shared<const Impl>(width, options.security, saved);
}

void Isochronous::SaveTables(internal::Tables& tables) const {
  internal::IsochronousTable::Save(impl_->inverter.width(), security(), tables);
}

int64_t Isochronous::Sample(double center, Rng& rng) const {
  impl_->inverter.RequireCenter(center);
  const size_t stride = impl_->convolution.leading_bytes();
  const Rng::Leading taken = rng.Take(stride, 1);
  int64_t sample = impl_->inverter.InvertTaken(taken, stride, center, rng);
  if (impl_->convolution.levels() > 1) impl_->convolution.AddUpperLevels(taken.bytes, {&sample, 1});
  return sample;
}

void Isochronous::Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const {
  if (centers.size() != out.size()) {
    throw InvalidArgument("there are " + std::to_string(centers.size()) + " centers, but room for " +
                          std::to_string(out.size()) + " samples");
  }
  impl_->inverter.RequireCenters(centers);
  const StableInput stable(centers, out);
  impl_->Sample(rng, out, [&](const uint8_t* bytes, size_t first, std::span<int64_t> draws) {
    impl_->inverter.Invert(bytes, stable.values().subspan(first, draws.size()), draws);
  });
}

void Isochronous::Sample(Rng& rng, std::span<int64_t> out) const { impl_->convolution.Sample(rng, out); }

void Isochronous::Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const {
  const internal::FixedCenter fixed = impl_->inverter.Fix(center);
  if (center.IsInteger()) {
    Sample(rng, out);
    for (int64_t& value : out) value += fixed.whole;
    return;
  }
  impl_->Sample(rng, out, [&](const uint8_t* bytes, size_t /*first*/, std::span<int64_t> draws) {
    impl_->inverter.Invert(bytes, center, fixed, draws);
  });
}

Integer Isochronous::Sample(const Rational& center, Rng& rng) const {
  const Integer whole = center.Floor();
  int64_t offset = 0;
  Sample(Rational(center.mpq() - whole), rng, std::span(&offset, 1));
  return whole + static_cast<long>(offset);
}

const Width& Isochronous::width() const { return impl_->width; }
int Isochronous::security() const { return impl_->security; }
size_t Isochronous::leading_bytes() const { return impl_->convolution.leading_bytes(); }

double Isochronous::distance_log2() const {
  return impl_->convolution.levels() > 1 ? impl_->convolution.distance_log2()
                                         : impl_->inverter.table().distance_log2;
}

size_t Isochronous::table_bytes() const {
  return impl_->inverter.table().bytes() + impl_->convolution.table_bytes();
}

}  // namespace offcenter
