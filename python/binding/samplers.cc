// What all samplers of the catalogue share: their description and their files.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "offcenter/formats/output_file.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/values.h"
#include "offcenter/store/saved_file.h"

namespace offcenter::python {
namespace {

using catalogue::Sampler;

// `open` gives the SavedFile.
template <typename Open>
nb::object Load(Open open, bool verify) {
  const Sampler sampler = Await([open = std::move(open), verify] {
    const SavedFile file = open();
    if (verify) file.Verify();
    return file.Load();
  });
  if (sampler.entry().domain == catalogue::Domain::kIntegers)
    return nb::cast(catalogue::IntegerSampler(sampler));
  return nb::cast(Sampler(sampler));
}

}  // namespace

void BindSamplers(nb::module_& module) {
  nb::class_<Sampler>(module, "Sampler")
      .def("algorithm", [](const Sampler& sampler) { return sampler.entry().name; })
      .def("width", [](const Sampler& sampler) { return Write(sampler.width()); })
      .def("security", &Sampler::security)
      .def("distance_log2", &Sampler::distance_log2)
      .def("ratio_log2", [](const Sampler& sampler) { return sampler.guarantee().ratio_log2; })
      .def("fallback_log2", &Sampler::fallback_log2)
      .def("smoothing",
           [](const Sampler& sampler) {
             const std::optional<Rational> smoothing = sampler.options().Get<Rational>("smoothing");
             return smoothing ? Write(*smoothing) : nb::none();
           })
      .def(
          "describe",
          [](const Sampler& sampler, nb::handle given) {
            const auto queries =
                given.is_none() ? std::nullopt : std::optional(ReadRational(given).ToDouble());
            return Await([sampler, queries] { return sampler.Describe(queries); });
          },
          nb::arg().none())
      .def("table_bytes", &Sampler::table_bytes)
      .def("to_bytes",
           [](const Sampler& sampler) {
             const SavedFile file = Await([sampler] { return SavedFile(sampler); });
             return nb::bytes(file.bytes().data(), file.bytes().size());
           })
      // Never abandoned, or the file could change after the call has ended.
      .def("save", [](const Sampler& sampler, const nb::bytes& path, bool overwrite) {
        WithoutGil([&, name = std::string(path.c_str())] { SavedFile(sampler).Write(name, overwrite); });
      });
  module.def("loads", [](const nb::bytes& data, bool verify) {
    std::vector<uint8_t> bytes(data.c_str(), data.c_str() + data.size());
    return Load([all = std::move(bytes)] { return SavedFile::FromBytes(all); }, verify);
  });
  module.def("load", [](const nb::bytes& path, bool verify) {
    return Load([name = std::string(path.c_str())] { return SavedFile::Open(name); }, verify);
  });
}

}  // namespace offcenter::python
