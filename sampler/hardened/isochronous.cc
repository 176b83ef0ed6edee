#include "offcenter/sampler/hardened/isochronous.h"

#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/hardened/isochronous_inverter.h"

namespace offcenter {

struct Isochronous::Impl {
  internal::IsochronousInverter inverter;
  int security;
};

Isochronous::Isochronous(const Width& width, const IsochronousOptions& options)
    : Isochronous(internal::Tables(), width, options) {}

Isochronous::Isochronous(const internal::Tables& saved, const Width& width,
                         const IsochronousOptions& options) {
  RequireSigmaIn(
      width, "isochronous", "1.2", "64",
      "ziggurat-hardened goes down to 1 for integer centers; lazy goes down to 0.1, but is not hardened",
      "ziggurat-hardened goes up to 2^24 for integer centers; dynamic takes any center, but is not "
      "hardened");
  internal::RequireSecurity(options.security);
  impl_ = std::make_shared<const Impl>(Impl{{width, options.security, &saved}, options.security});
}

void Isochronous::SaveTables(internal::Tables& tables) const {
  internal::IsochronousTable::Save(width(), security(), tables);
}

int64_t Isochronous::Sample(double center, Rng& rng) const {
  int64_t sample = 0;
  Sample(std::span(&center, 1), rng, std::span(&sample, 1));
  return sample;
}

void Isochronous::Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const {
  if (centers.size() != out.size()) {
    throw InvalidArgument("there are " + std::to_string(centers.size()) + " centers, but room for " +
                          std::to_string(out.size()) + " samples");
  }
  const internal::IsochronousInverter& inverter = impl_->inverter;
  internal::IsochronousInverter::RequireCenters(centers);
  const StableInput stable(centers, out);
  centers = stable.values();
  for (size_t done = 0; done < out.size();) {
    const Rng::Leading leading = rng.Take(inverter.table().draw_bytes, out.size() - done);
    inverter.Invert(leading.bytes, centers.subspan(done, leading.draws), out.subspan(done, leading.draws));
    done += leading.draws;
  }
}

void Isochronous::Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const {
  const internal::IsochronousInverter& inverter = impl_->inverter;
  const internal::FixedCenter fixed = inverter.Fix(center);
  while (!out.empty()) {
    const Rng::Leading leading = rng.Take(inverter.table().draw_bytes, out.size());
    inverter.Invert(leading.bytes, center, fixed, out.first(leading.draws));
    out = out.subspan(leading.draws);
  }
}

Integer Isochronous::Sample(const Rational& center, Rng& rng) const {
  const Integer whole = center.Floor();
  int64_t offset = 0;
  Sample(Rational(center.mpq() - whole), rng, std::span(&offset, 1));
  return whole + static_cast<long>(offset);
}

const Width& Isochronous::width() const { return impl_->inverter.width(); }
int Isochronous::security() const { return impl_->security; }
double Isochronous::distance_log2() const { return impl_->inverter.table().distance_log2; }
size_t Isochronous::table_bytes() const { return impl_->inverter.table().bytes(); }

}  // namespace offcenter
