#include "offcenter/hardware/export/hardware.h"

#include "offcenter/catalogue/recipe.h"
#include "offcenter/hardware/export/design.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

using internal::hardware::Design;
using std::to_string;

void RequireBits(const std::string& part, int bits, int greatest) {
  if (bits < 1 || bits > greatest) {
    throw OutOfRange("a center's " + part + " bits must be from 1 to " + to_string(greatest) + ", got " +
                     to_string(bits));
  }
}

// At the limit the tables take some 25 Mbit for λ = 128, which is more than most FPGAs have.
void RequireCenterFormat(const Width& width, const HardwareOptions& options) {
  RequireBits("integer", options.integer_bits, HardwareOptions::kMaxIntegerBits);
  RequireBits("fraction", options.fraction_bits, HardwareOptions::kMaxFractionBits);
  const int most = HardwareOptions::kMaxFractionBits - internal::hardware::SigmaBits(width);
  if (options.fraction_bits > most) {
    throw OutOfRange("the cdt core's tables double with each fraction bit: at " + width.Describe() +
                     " it takes at most " + to_string(most) + ", got " + to_string(options.fraction_bits));
  }
}

Design DesignOf(HardwareAlgorithm algorithm, const Width& width, const HardwareOptions& options) {
  if (algorithm == HardwareAlgorithm::kZiggurat) return internal::hardware::ZigguratDesign(width, options);
  if (algorithm == HardwareAlgorithm::kRejection) return internal::hardware::RejectionDesign(width, options);
  if (algorithm == HardwareAlgorithm::kBaselineBoxMuller) return internal::hardware::BoxMullerDesign(width);
  RequireCenterFormat(width, options);
  if (options.strict) return internal::hardware::StrictCdtDesign(width, options);
  return internal::hardware::TwoPathCdtDesign(width, options);
}

std::string Heading(HardwareAlgorithm algorithm, const Width& width, const HardwareOptions& options,
                    const Design& design) {
  const std::string text =
      "// Tables for " + design.core + ".sv, exported by offcenter for " + width.Describe() + ".\n";
  if (algorithm == HardwareAlgorithm::kBaselineBoxMuller) {
    return text + "// The samples are rounded normals, at a statistical distance of 2^" +
           Rational(design.distance_log2).ToDecimal(4) +
           " from the discrete Gaussian.\n// Each half of `sample` is one, in two's complement.\n";
  }
  const std::string law = text + "// Each sample is within 2^-" + to_string(options.security) +
                          " of the discrete Gaussian around ";
  const std::string cycles = std::string(".\n// A draw's cycles ") +
                             (options.strict ? "are independent of" : "depend on") + " its sample";
  if (algorithm == HardwareAlgorithm::kCdt)
    return law + "center / 2^" + to_string(options.fraction_bits) + cycles + " and its center.\n";
  return law + "0" + cycles + ".\n";
}

}  // namespace

HardwareAlgorithm HardwareAlgorithmOf(const catalogue::Entry& entry) {
  const std::vector<std::string_view> names = Names(catalogue::Domain::kHardware);
  const std::string_view name = EntryNamed(entry.name, catalogue::Domain::kHardware).name;
  return static_cast<HardwareAlgorithm>(std::ranges::find(names, name) - names.begin());
}

HardwareOptions HardwareOptionsOf(const catalogue::Entry& entry, const catalogue::Options& options) {
  RequireUsed(entry, options);
  if (HardwareAlgorithmOf(entry) == HardwareAlgorithm::kBaselineBoxMuller &&
      options.Find("security") != nullptr)
    throw InvalidArgument("security does not apply to baseline-box-muller, which meets no such bound");
  HardwareOptions read = {.security = internal::SecurityOf(options), .strict = internal::IsStrict(options)};
  read.fraction_bits = static_cast<int>(options.Whole("fraction_bits").value_or(read.fraction_bits));
  read.integer_bits = static_cast<int>(options.Whole("integer_bits").value_or(read.integer_bits));
  return read;
}

void RequireHardwareName(const std::string& name) { internal::hardware::RequireModuleName(name); }

HardwareModule ExportHardware(HardwareAlgorithm algorithm, const Width& width,
                              const HardwareOptions& options) {
  RequireSigmaIn(width, "an FPGA core", "0.1", "1024");
  internal::RequireSecurity(options.security);
  RequireHardwareName(options.name);
  const Design design = DesignOf(algorithm, width, options);
  return {Heading(algorithm, width, options, design) + internal::hardware::ModuleText(design, options.name),
          design.distance_log2};
}

}  // namespace offcenter
