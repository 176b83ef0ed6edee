// The step for wide Gaussians: the series of series_bound.h in pairs of doubles, from 96 digits. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "offcenter/sampler/quantile/double_pair.h"
#include "offcenter/sampler/quantile/normal_table.h"

namespace offcenter::internal::dynamic {

// y lies within `radius` of whole + rest.
struct FineInterval {
  static constexpr double kSigmaLimit = 0x1p60;

  // For 1 ≤ σ < kSigmaLimit, right to one part in 2^100. There is none if p is beyond the table.
  static std::optional<FineInterval> Enclose(const NormalTable& table, DoublePair sigma, uint32_t leading,
                                             uint64_t following);

  // The draw, if the whole interval gives the same. |center| ≤ 1/2, right to 2^-53.
  std::optional<int64_t> Decide(double center) const;

  int64_t whole;
  double rest;
  double radius;
};

// The same in vector code, and on to where it stops deciding anything.
struct FineBatch {
  static constexpr size_t kMaxSize = 256;
  static constexpr double kSigmaLimit = 0x1p64;

  // Turns the arguments of the first `size` draws into their results.
  using Kernel = void (*)(const NormalTable& table, size_t size, FineBatch& batch);
  // That of ActiveSimd().
  static Kernel ActiveKernel();

  template <typename T>
  using Column = std::array<T, kMaxSize>;

  // The arguments, as above. A σ may be larger, up to 2^900.
  alignas(64) Column<double> sigma_high;
  Column<double> sigma_low;
  Column<uint64_t> leading;
  Column<uint64_t> following;
  Column<double> center;
  // The results. Where y is within `radius` of whole + rest, the draw is whole + nearest, or open if that is
  // NaN.
  Column<double> whole;
  Column<double> rest;
  Column<double> radius;
  Column<double> nearest;
  // An argument: how much further each center may be off.
  double center_radius;
};

}  // namespace offcenter::internal::dynamic
