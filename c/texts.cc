// The C interface to the descriptions and exports of samplers.
#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/hardware/export/hardware.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/export.h"

using namespace offcenter;
using namespace offcenter::internal::c;

offcenter_status offcenter_sampler_describe(char** text, const offcenter_sampler* sampler) {
  return NewString(text, [&] { return Need(sampler, "sampler").value.Describe(); });
}

offcenter_status offcenter_lattice_describe(char** text, const offcenter_lattice* sampler) {
  return NewString(text, [&] { return catalogue::Sampler(Need(sampler, "sampler").value).Describe(); });
}

offcenter_status offcenter_sampler_describe_queries(char** text, const offcenter_sampler* sampler,
                                                    double queries) {
  return NewString(text, [&] { return Need(sampler, "sampler").value.Describe(queries); });
}

offcenter_status offcenter_lattice_describe_queries(char** text, const offcenter_lattice* sampler,
                                                    double queries) {
  return NewString(text,
                   [&] { return catalogue::Sampler(Need(sampler, "sampler").value).Describe(queries); });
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
    const catalogue::Entry& core = ReadAlgorithm(algorithm, catalogue::Domain::kHardware);
    HardwareOptions options = HardwareOptionsOf(core, ReadSettings(settings, setting_count));
    if (name != nullptr) options.name = name;
    return ExportHardware(HardwareAlgorithmOf(core), ReadWidth(width), options).source;
  });
}
