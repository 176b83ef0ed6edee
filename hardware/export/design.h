// A core's parameters and tables, before they become text. Internal.
//
// Every entry is the floor of a real number that a ball has settled, or follows from such floors in integers.
// So the tables are the same on every machine.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/hardware/export/hardware.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal::hardware {

// The core reads it through the ports NAME_read, NAME_address and NAME_entry. It has at least two entries.
struct Rom {
  std::string name;
  int entry_bits;
  std::vector<Integer> entries = {};
};

struct Design {
  std::string core;
  std::vector<std::pair<std::string, int>> parameters;
  std::vector<uint32_t> plane_sizes = {};  // the two-path CDT's one parameter that is a list
  std::vector<Rom> roms = {};
  // If not empty, the core has three ports by this name for all tables together, the first one rightmost.
  std::string bus = {};
  int random_bits = 0;
  int center_bits = 0;  // 0 if there is no such port
  int sample_bits = 0;
  int samples = 1;  // in one transfer
  double distance_log2 = 0;
};

inline int BitsOf(uint64_t value) { return static_cast<int>(std::bit_width(value)); }

// The least e ≥ 0 with σ ≤ 2^e.
inline int SigmaBits(const Width& width) {
  int bits = 0;
  while (width.CompareSigma(1 << bits) > 0) ++bits;
  return bits;
}

Design ZigguratDesign(const Width& width, const HardwareOptions& options);
Design RejectionDesign(const Width& width, const HardwareOptions& options);
Design StrictCdtDesign(const Width& width, const HardwareOptions& options);
Design TwoPathCdtDesign(const Width& width, const HardwareOptions& options);
Design BoxMullerDesign(const Width& width);

// Throws InvalidArgument unless `name` is an identifier that neither the language nor a core has taken.
void RequireModuleName(const std::string& name);

std::string ModuleText(const Design& design, const std::string& name);

}  // namespace offcenter::internal::hardware
