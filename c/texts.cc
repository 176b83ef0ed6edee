// The C interface to the descriptions and exports of samplers.
#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/hardware/export/hardware.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/export.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

HardwareAlgorithm ReadCore(const std::string& name) {
  // In the order of HardwareAlgorithm.
  constexpr std::array<std::string_view, 4> kCores = {"ziggurat", "rejection", "cdt", "baseline-box-muller"};
  const size_t index = std::ranges::find(kCores, name) - kCores.begin();
  if (index == kCores.size()) throw InvalidArgument("the core must be " + catalogue::Alternatives(kCores));
  return static_cast<HardwareAlgorithm>(index);
}

HardwareOptions ReadCoreOptions(HardwareAlgorithm core, std::span<const offcenter_setting> settings) {
  HardwareOptions options;
  std::set<std::string> seen;
  for (const offcenter_setting& setting : settings) {
    const std::string name = &Need(setting.name, "a setting's name");
    if (!seen.insert(name).second) throw InvalidArgument(name + " is set more than once");
    const auto whole = [&](int least, int greatest) {
      const Integer value = ReadInteger(setting.value);
      if (value < least || value > greatest)
        throw OutOfRange(name + " must be from " + std::to_string(least) + " to " + std::to_string(greatest));
      return static_cast<int>(value.get_si());
    };
    if (name == "security" && core != HardwareAlgorithm::kBaselineBoxMuller) {
      options.security = static_cast<int>(ReadSettings(&setting, 1).Whole(name).value_or(kDefaultSecurity));
    } else if (name == "strict" || name == "two_path") {
      const bool strict = (whole(0, 1) != 0) == (name == "strict");
      if (seen.contains("strict") && seen.contains("two_path") && strict != options.strict)
        throw InvalidArgument("strict and two_path contradict each other");
      options.strict = strict;
    } else if (name == "fraction_bits" && core == HardwareAlgorithm::kCdt) {
      options.fraction_bits = whole(1, HardwareOptions::kMaxFractionBits);
    } else if (name == "integer_bits" && core == HardwareAlgorithm::kCdt) {
      options.integer_bits = whole(1, HardwareOptions::kMaxIntegerBits);
    } else {
      throw InvalidArgument("this core does not take " + name);
    }
  }
  return options;
}

}  // namespace

offcenter_status offcenter_sampler_describe(char** text, const offcenter_sampler* sampler) {
  return NewString(text, [&] { return Need(sampler, "sampler").value.Describe(); });
}

offcenter_status offcenter_lattice_describe(char** text, const offcenter_lattice* sampler) {
  return NewString(text, [&] { return catalogue::Sampler(Need(sampler, "sampler").value).Describe(); });
}

offcenter_status offcenter_sampler_export_text(char** text, const offcenter_sampler* sampler) {
  return NewString(text, [&] { return ExportText(Need(sampler, "sampler").value); });
}

offcenter_status offcenter_lattice_export_text(char** text, const offcenter_lattice* sampler) {
  return NewString(text, [&] { return ExportText(catalogue::Sampler(Need(sampler, "sampler").value)); });
}

offcenter_status offcenter_sampler_export_c(char** text, const offcenter_sampler* sampler, const char* name) {
  return NewString(text, [&] {
    const auto* hardened = Need(sampler, "sampler").value.As<HardenedZiggurat>();
    if (hardened == nullptr) throw InvalidArgument("only ziggurat-hardened can be exported as C");
    return name == nullptr ? ExportCHeader(*hardened) : ExportCHeader(*hardened, name);
  });
}

offcenter_status offcenter_hardware_export(char** text, const char* algorithm, offcenter_width width,
                                           const char* name, const offcenter_setting* settings,
                                           size_t setting_count) {
  return NewString(text, [&] {
    const HardwareAlgorithm core = ReadCore(&Need(algorithm, "algorithm"));
    HardwareOptions options = ReadCoreOptions(core, Need(settings, setting_count, "settings"));
    if (name != nullptr) options.name = name;
    return ExportHardware(core, ReadWidth(width), options).source;
  });
}
