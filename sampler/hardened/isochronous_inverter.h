// Turns random bytes and centers into the isochronous sampler's draws: the constant-time kernel, and Arb for
// the share of at most 2^-λ that the kernel leaves undecided. Internal.
#pragma once

#include <cstdint>
#include <span>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/hardened/isochronous_table.h"

namespace offcenter::internal {

class IsochronousInverter {
 public:
  // For σ from 1.2 to 64.
  IsochronousInverter(const Width& width, int security, const Tables* saved = nullptr);

  // Throws unless every center is finite and below 2^62 in magnitude. It reveals only whether they all are.
  void RequireCenters(std::span<const double> centers) const;
  // Throws unless the center is below 2^62 in magnitude. Not constant time.
  FixedCenter Fix(const Rational& center) const;

  // `bytes` holds table().draw_bytes for each draw.
  int64_t Invert(const uint8_t* bytes, double center) const;
  void Invert(const uint8_t* bytes, std::span<const double> centers, std::span<int64_t> out) const;
  void Invert(const uint8_t* bytes, const Rational& center, const FixedCenter& fixed,
              std::span<int64_t> out) const;

  const Width& width() const { return width_; }
  const IsochronousTable& table() const { return table_; }

 private:
  int64_t InvertExactly(const uint8_t* bytes, const Rational& center) const;

  Width width_;
  IsochronousTable table_;
  RangeKernel range_kernel_;
  IsochronousKernel kernel_;
  LoneKernel lone_kernel_;
};

}  // namespace offcenter::internal
