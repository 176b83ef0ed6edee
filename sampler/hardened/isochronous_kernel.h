// The constant-time part of the isochronous sampler. Internal.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/hardened/isochronous_table.h"

namespace offcenter::internal {

// A center rounded down to the table's number of limbs.
struct FixedCenter {
  int64_t whole = 0;
  std::array<uint64_t, kMaxLimbs> fraction{};  // most significant first
};

inline constexpr double kCenterLimit = 0x1p62;

// Its top bit is set unless the center is below the limit in magnitude. Without their signs, doubles are
// ordered as their bits are, with the infinities and NaNs last.
[[gnu::always_inline]] inline uint64_t RoomOf(double center) {
  return std::bit_cast<uint64_t>(kCenterLimit) - 1 - (std::bit_cast<uint64_t>(center) & INT64_MAX);
}

// That bit, for any of `count` centers.
using RangeKernel = uint64_t (*)(const double* centers, size_t count);

RangeKernel ChooseRangeKernel();

// What a kernel writes for a draw whose p is too close to a value of the cdf.
inline constexpr int64_t kUndecided = INT64_MIN;

// Inverts the cdf for `count` draws of table.draw_bytes each, around `centers`, or around `shared` if that is
// null. Centers are below 2^62 in magnitude. Returns nonzero if some draw is kUndecided. No branch or address
// depends on the bytes or the centers.
using IsochronousKernel = uint64_t (*)(const IsochronousTable& table, const uint8_t* bytes,
                                       const double* centers, const FixedCenter& shared, size_t count,
                                       int64_t* out);

IsochronousKernel ChooseIsochronousKernel();

// The same around the centers fractions[i]/2^64.
using IsochronousFractionKernel = uint64_t (*)(const IsochronousTable& table, const uint8_t* bytes,
                                               const uint64_t* fractions, size_t count, int64_t* out);

IsochronousFractionKernel ChooseIsochronousFractionKernel();

// One draw, or kUndecided, around the double with these bits.
using LoneKernel = int64_t (*)(const IsochronousTable& table, const uint8_t* bytes, uint64_t center_bits);

LoneKernel ChooseLoneKernel(const IsochronousTable& table);

// One draw in two parts, of which the first needs no center and serves many draws at once.
struct AheadKernels {
  static constexpr size_t kMostDraws = 32;
  static constexpr size_t kMostWords = size_t{2} * (AheadTable::kMostLimbs + 1) * kMostDraws;

  // For draws that lie `stride` bytes apart. Draw i gets every kMostDraws-th word from words[i] on. Those
  // are two numbers, each with the table's limbs in as many words and then a whole: a bound below -s, and
  // its distance from one above.
  void (*prepare)(const IsochronousTable& table, const uint8_t* bytes, size_t stride, size_t count,
                  uint64_t* words) = nullptr;
  // As a LoneKernel, for the draw whose words start there.
  int64_t (*finish)(const IsochronousTable& table, const uint8_t* bytes, const uint64_t* words,
                    uint64_t center_bits) = nullptr;
  // Whether they beat a LoneKernel. Those for a single lane do not, but valgrind can follow them.
  bool pay = false;
};

// They are null where there is no multiplier of 52 bits, or the table has no AheadTable.
AheadKernels ChooseAheadKernels(const IsochronousTable& table);

}  // namespace offcenter::internal
