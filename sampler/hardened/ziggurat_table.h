// Builds and owns the table that ziggurat_core.h samples from. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/hardened/ziggurat_core.h"

namespace offcenter::internal {

// The fields are those of offcenter_hz_table.
struct HardenedTable {
  uint32_t limbs = 0;
  uint64_t peak = 0;
  std::vector<uint32_t> widths;
  std::vector<uint64_t> floors;
  std::vector<uint64_t> rate;
  std::vector<uint64_t> factorials;
  std::vector<uint64_t> rhos;      // empty if the support is wide
  double gaussian_error_log2 = 0;  // bounds the absolute error of offcenter_hz_gaussian
  double distance_log2 = 0;

  // The arguments must be within HardenedZiggurat's limits.
  static HardenedTable Build(const Width& width, int security, int rectangles, const Tables* saved = nullptr);
  void Save(Tables& tables) const;

  // Points into this object.
  offcenter_hz_table View() const;
  size_t bytes() const;
};

}  // namespace offcenter::internal
