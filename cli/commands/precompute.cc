#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/lattice_flags.h"
#include "offcenter/cli/flags/lattice_source.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/cli/output/destination.h"
#include "offcenter/hardware/export/hardware.h"
#include "offcenter/store/export.h"

namespace offcenter::cli {
namespace {

// In the order of --format's choices.
enum class Form { kSampler, kText, kCHeader };

Form ReadForm(const Arguments& arguments, const std::vector<std::string_view>& choices) {
  const auto form = static_cast<Form>(arguments.Choice("--format", choices).value_or(0));
  if (form == Form::kSampler && !arguments.Has("--output"))
    throw InvalidArgument("-o FILE is required, as a saved sampler is binary; -o - is standard output");
  if (form != Form::kCHeader) arguments.Forbid({"--name"}, "needs --format c");
  return form;
}

void WriteSampler(const Arguments& arguments, const catalogue::Sampler& sampler, Form form,
                  const std::vector<SideOutput>& sides = {}) {
  const std::string path = OutputPath(arguments);
  const OutputOptions options = {.secret = sampler.entry().domain != catalogue::Domain::kIntegers};
  if (form == Form::kSampler) {
    const SavedFile file(sampler);
    return WriteWhole(path, {reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()},
                      options, sides);
  }
  if (form == Form::kText) return WriteWhole(path, ExportText(sampler), options, sides);
  const auto* hardened = sampler.As<HardenedZiggurat>();
  if (hardened == nullptr) throw InvalidArgument("--format c needs --algorithm ziggurat-hardened");
  if (!arguments.Has("--name")) return WriteWhole(path, ExportCHeader(*hardened));
  const std::string& name = arguments.Text("--name");
  WriteWhole(path, About("--name", [&] { return ExportCHeader(*hardened, name); }));
}

void SaveSample(const Arguments& arguments) {
  const Form form = ReadForm(arguments, {"sampler", "text", "c"});
  const catalogue::IntegerSampler sampler = ReadIntegerSampler(arguments, Rational());
  if (!sampler.entry().savable) {
    throw InvalidArgument("--algorithm " + std::string(sampler.entry().name) +
                          " has no tables to save; use it with sample directly");
  }
  WriteSampler(arguments, sampler, form);
}

void SavePeikert(const Arguments& arguments) {
  const Form form = ReadForm(arguments, {"sampler", "text"});
  const LatticeMethod method = ReadLatticeMethod(arguments, "peikert");
  const Seed seed = ReadSeed(arguments);
  Lattice lattice = ReadLattice(arguments, method, seed.key);
  const Basis basis = lattice.basis.build();
  WriteSampler(arguments, catalogue::Sampler(BuildSampler(lattice, basis, method)), form,
               LatticeOutputs(arguments, basis));
  WarnAboutSmoothing(method.options.smoothing, lattice.notes);
  SayAll(lattice.notes);
  if (seed.given && !arguments.Has("--table1"))
    Say("note: a saved sampler holds no seed; give it to peikert --from");
}

void SavePreimage(const Arguments& arguments) {
  const Form form = ReadForm(arguments, {"sampler", "text"});
  const TrapdoorKey key = ReadSecretKeyFlag(arguments);
  const catalogue::Options options = ReadTrapdoorOptions(arguments, key.kind(), key.parameters());
  WriteSampler(arguments, BuildUnder(arguments, key, options), form);
  std::vector<std::string> notes;
  WarnAboutSmoothing(options.Get<Rational>("smoothing"), notes);
  SayAll(notes);
}

FlagGroup SecretOutputFlags() {
  return {"Output",
          {{"--output", "FILE", "Write here, whole or not at all, and for its owner alone"},
           {"--format", "sampler|text", "A saved sampler (the default), or all that it holds in decimal"}}};
}

Command PreimageKind() {
  return {"preimage", "A trapdoor sampler, for preimage --from. The file holds the secret key",
          "offcenter precompute preimage --key key.json -o key.sampler",
          WithOptionFlags(
              {{"Key", {{"--key", "FILE", "JSON as keygen writes it, or Falcon's encoded secret key"}}},
               TrapdoorWidthFlags(),
               SecretOutputFlags()},
              EntriesOver(catalogue::Domain::kTrapdoor)),
          SavePreimage};
}

Command SampleKind() {
  const EntryList entries = EntriesOver(catalogue::Domain::kIntegers, &catalogue::Entry::savable);
  return {
      "sample", "A sampler over the integers, for sample --from, which takes the center",
      "offcenter precompute sample --sigma 3.19 --algorithm taylor -o taylor.sampler",
      WithOptionFlags(
          {WidthFlags(),
           {"Sampler",
            {{"--algorithm", "A",
              NamesOf(entries) +
                  ".\n"
                  "By default lazy up to sigma = 32, else ziggurat, which takes only integer centers"}}},
           {"Output",
            {{"--output", "FILE", "Write here, whole or not at all"},
             {"--format", "sampler|text|c",
              "A saved sampler (the default), its tables in decimal, or a C header for ziggurat-hardened"},
             {"--name", "ID", "The table's name in the C header; offcenter_gaussian by default"}}}},
          entries),
      SaveSample};
}

Command PeikertKind() {
  FlagGroup seed = SeedFlags();
  seed.title = "Seed for the g of --table1 (from the operating system by default)";
  return {"peikert", "A lattice sampler, for peikert --from. The file holds the basis, so keep it secret",
          "offcenter precompute peikert --table1 1024 -o ideal.sampler",
          WithLatticeSamplerFlags({LatticeSourceFlags(), WidthFlags(), seed, SecretOutputFlags()}, "peikert"),
          SavePeikert};
}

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

}  // namespace

Command PrecomputeCommand() {
  const Command peikert = PeikertKind();
  return {"precompute", "Save a sampler with its tables, or export them",       peikert.example, {},
          nullptr,      {peikert, SampleKind(), PreimageKind(), HardwareKind()}};
}

}  // namespace offcenter::cli
