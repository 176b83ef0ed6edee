// Turns random bytes and centers into the isochronous sampler's draws: the constant-time kernel, and Arb for
// the share of at most 2^-λ that the kernel leaves undecided. Internal.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/hardened/isochronous_table.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal {

class IsochronousInverter {
 public:
  // For σ from 1.2 to 64.
  IsochronousInverter(const Width& width, int security, const Tables* saved = nullptr);

  // Throws unless every center is finite and below 2^62 in magnitude. It reveals only whether they all are.
  void RequireCenters(std::span<const double> centers) const;
  void RequireCenter(double center) const {
    // Safe: it is 0 for all centers that are not refused.
    if (secret_word::Reveal(RoomOf(center) >> 63)) [[unlikely]]
      RefuseCenters({&center, 1});
  }
  // Throws unless the center is below 2^62 in magnitude. Not constant time.
  FixedCenter Fix(const Rational& center) const;

  // `bytes` holds table().draw_bytes for each draw.
  int64_t Invert(const uint8_t* bytes, double center) const {
    return Settle(lone_kernel_(table_, bytes, std::bit_cast<uint64_t>(center)), bytes, center);
  }
  void Invert(const uint8_t* bytes, std::span<const double> centers, std::span<int64_t> out) const;
  void Invert(const uint8_t* bytes, const Rational& center, const FixedCenter& fixed,
              std::span<int64_t> out) const;

  // For the one draw that `rng` has just given, of `stride` bytes. In a long run of such calls most of the
  // work is done ahead, and kept with the source. Which calls do it depends on their order alone.
  int64_t InvertTaken(const Rng::Leading& taken, size_t stride, double center, Rng& rng) const {
    if (!ahead_kernels_.pay) return Invert(taken.bytes, center);
    Rng::Ahead& ahead = rng.ahead();
    if (ahead.owner != identity_ || ahead.position != taken.position) {
      ahead.owner = identity_;
      ahead.run = ahead.next = ahead.end = 0;
    }
    ahead.position = taken.position + stride;
    if (ahead.next == ahead.end && (++ahead.run <= kLeastRun || !WorkAhead(taken.bytes, stride, rng)))
      return Invert(taken.bytes, center);
    return Settle(ahead_kernels_.finish(table_, taken.bytes, &ahead.words[ahead.next++],
                                        std::bit_cast<uint64_t>(center)),
                  taken.bytes, center);
  }

  const Width& width() const { return width_; }
  const IsochronousTable& table() const { return table_; }

 private:
  // A run that ends loses what was done ahead. After so many draws, that is a small part of its time.
  static constexpr size_t kLeastRun = 2 * AheadKernels::kMostDraws;

  [[noreturn]] static void RefuseCenters(std::span<const double> centers);
  // Safe: whatever the center, it is 0 except with probability 2^-λ a draw.
  static bool AnyUndecided(uint64_t flag) { return secret_word::Reveal(flag); }

  // Returns false if that would not pay.
  bool WorkAhead(const uint8_t* bytes, size_t stride, Rng& rng) const;
  int64_t Settle(int64_t draw, const uint8_t* bytes, double center) const {
    if (AnyUndecided(secret_word::IsZero(draw ^ kUndecided))) [[unlikely]]
      return InvertExactly(bytes, center);
    return draw;
  }
  int64_t InvertExactly(const uint8_t* bytes, double center) const;
  int64_t InvertExactly(const uint8_t* bytes, const Rational& center) const;

  Width width_;
  IsochronousTable table_;
  RangeKernel range_kernel_;
  IsochronousKernel kernel_;
  LoneKernel lone_kernel_;
  AheadKernels ahead_kernels_;
  uint64_t identity_;  // unlike an address, it is never used again
};

}  // namespace offcenter::internal
