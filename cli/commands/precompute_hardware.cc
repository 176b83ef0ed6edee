#include "offcenter/cli/commands/precompute_hardware.h"

#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/cli/output/destination.h"
#include "offcenter/hardware/export/hardware.h"

namespace offcenter::cli {
namespace {

HardwareAlgorithm ReadCore(const Arguments& arguments) {
  // In the order of HardwareAlgorithm.
  const auto choice =
      arguments.Choice("--algorithm", {"ziggurat", "rejection", "cdt", "baseline-box-muller"});
  return static_cast<HardwareAlgorithm>(choice.value_or(0));
}

HardwareOptions ReadOptions(const Arguments& arguments, HardwareAlgorithm algorithm) {
  if (algorithm == HardwareAlgorithm::kBaselineBoxMuller) {
    arguments.Forbid({"--security"}, "does not apply to baseline-box-muller, which meets no such bound");
    arguments.Forbid({"--strict", "--two-path"}, "does not apply to baseline-box-muller, which has one form");
  }
  if (arguments.Has("--strict")) arguments.Forbid({"--two-path"}, "does not go with --strict");
  if (algorithm != HardwareAlgorithm::kCdt)
    arguments.Forbid({"--fraction-bits", "--integer-bits"},
                     "needs --algorithm cdt, the core that takes centers");

  HardwareOptions options = {.security = ReadSecurity(arguments), .strict = !arguments.Has("--two-path")};
  if (const auto bits = arguments.Whole("--fraction-bits", 1, HardwareOptions::kMaxFractionBits))
    options.fraction_bits = static_cast<int>(*bits);
  if (const auto bits = arguments.Whole("--integer-bits", 1, HardwareOptions::kMaxIntegerBits))
    options.integer_bits = static_cast<int>(*bits);
  if (arguments.Has("--name")) {
    options.name = arguments.Text("--name");
    About("--name", [&] { RequireHardwareName(options.name); });
  }
  return options;
}

void Run(const Arguments& arguments) {
  const HardwareAlgorithm algorithm = ReadCore(arguments);
  const HardwareOptions options = ReadOptions(arguments, algorithm);
  const HardwareModule exported = ExportHardware(algorithm, RequireWidth(arguments), options);
  WriteWhole(OutputPath(arguments), exported.source);
  if (algorithm == HardwareAlgorithm::kBaselineBoxMuller) {
    Say("warning: this core draws rounded normals, at a statistical distance of 2^" +
        Rational(exported.distance_log2).ToDecimal(4) + " from the discrete Gaussian");
  }
}

}  // namespace

Command HardwareKind() {
  return {
      "hardware",
      "The tables of an FPGA core, as a SystemVerilog module around that core",
      "offcenter precompute hardware --algorithm ziggurat --sigma 3.33 -o offcenter_gaussian.sv",
      {WidthFlags(),
       {"Core",
        {{"--algorithm", "A", "ziggurat (the default), rejection, cdt or baseline-box-muller"},
         {"--strict", "", "The default form, whose cycles are independent of the samples and centers"},
         {"--two-path", "", "A smaller core with narrow words, whose cycles show the samples and centers"},
         {"--fraction-bits", "B", "cdt: a center's bits after the point; 8 by default"},
         {"--integer-bits", "B", "cdt: its bits before the point, with the sign; 16 by default"}}},
       {"Output",
        {{"--output", "FILE", "Write here, whole or not at all"},
         {"--name", "ID", "The module's name; offcenter_gaussian by default"}}}},
      Run};
}

}  // namespace offcenter::cli
