// The tables of the FPGA cores in hardware/, as SystemVerilog. docs/reference/hardware.md describes the
// cores.
#pragma once

#include <string>

#include "offcenter/catalogue/entry.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

enum class HardwareAlgorithm {
  kZiggurat,
  kRejection,
  kCdt,
  kBaselineBoxMuller,  // a rounded normal, which is not the discrete Gaussian
};

struct HardwareOptions {
  static constexpr int kMaxFractionBits = 14;
  static constexpr int kMaxIntegerBits = 64;

  // The module's name.
  std::string name = "offcenter_gaussian";
  // λ. Box-Muller has none.
  int security = kDefaultSecurity;
  // Cycles are independent of the samples and centers. Without it the words are narrower and the core is
  // smaller, but time shows both. Box-Muller has only this form.
  bool strict = true;
  // The CDT: a center's bits after the point, and before it with the sign.
  int fraction_bits = 8;
  int integer_bits = 16;
};

struct HardwareModule {
  // One module that holds the tables and instantiates the core.
  std::string source;
  // log₂ of one sample's statistical distance from the discrete Gaussian: the bound -λ, or for Box-Muller
  // the true value.
  double distance_log2 = 0;
};

// From an entry of catalogue::Domain::kHardware. The second throws as catalogue::RequireUsed does.
HardwareAlgorithm HardwareAlgorithmOf(const catalogue::Entry& entry);
HardwareOptions HardwareOptionsOf(const catalogue::Entry& entry, const catalogue::Options& options);

// Throws InvalidArgument unless a module can have this name.
void RequireHardwareName(const std::string& name);

// Throws OutOfRange unless 0.1 ≤ σ ≤ 1024, and for the CDT σ·2^fraction_bits ≤ 2^14. Throws InvalidArgument
// for a name that no module can have.
HardwareModule ExportHardware(HardwareAlgorithm algorithm, const Width& width,
                              const HardwareOptions& options = {});

}  // namespace offcenter
