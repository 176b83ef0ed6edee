#include "offcenter/cli/commands/precompute_hardware.h"

#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/cli/output/destination.h"
#include "offcenter/hardware/export/hardware.h"

namespace offcenter::cli {
namespace {

void RunHardware(const Arguments& arguments) {
  const catalogue::Entry& entry =
      *ReadEntry(arguments, "--algorithm", EntriesOver(catalogue::Domain::kHardware), "ziggurat");
  const HardwareAlgorithm algorithm = HardwareAlgorithmOf(entry);
  HardwareOptions options = HardwareOptionsOf(entry, ReadOptions(arguments, "--algorithm", entry));
  if (arguments.Has("--name")) {
    options.name = arguments.Text("--name");
    About("--name", [&] { RequireHardwareName(options.name); });
  }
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
         FlagOf(catalogue::OptionNamed("fraction_bits")),
         FlagOf(catalogue::OptionNamed("integer_bits"))}},
       {"Output",
        {{"--output", "FILE", "Write here, whole or not at all"},
         {"--name", "ID", "The module's name; offcenter_gaussian by default"}}}},
      RunHardware};
}

}  // namespace offcenter::cli
