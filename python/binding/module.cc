// offcenter._core. The package checks shapes, documents, and holds a source's lock during each call.
#include <nanobind/stl/string.h>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/quantile/law.h"

namespace offcenter::python {
namespace {

void Raise(const char* name, const Error& error, const char* advice = "") {
  PyErr_Format(nb::module_::import_("offcenter._errors").attr(name).ptr(), "%s%s", error.what(), advice);
}

void Translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const OutOfRange& error) {
    Raise("OutOfRange", error);
  } catch (const ParseError& error) {
    Raise("ParseError", error);
  } catch (const DependentRows& error) {
    Raise("InvalidArgument", error, "; Basis.from_generators takes rows of integers that are dependent");
  } catch (const InvalidArgument& error) {
    Raise("InvalidArgument", error);
  } catch (const PrecisionExhausted& error) {
    Raise("PrecisionExhausted", error);
  } catch (const SystemError& error) {
    Raise("SystemFailure", error);
  }
}

void BindSource(nb::module_& module) {
  nb::class_<Rng>(module, "Rng")
      .def_static("from_system", &Rng::FromSystem)
      .def_static("from_key", [](const nb::bytes& key) { return Rng(ReadSeed(key)); })
      .def("position", &Rng::position)
      .def("vector_index", &Rng::vector_index)
      .def("seek", &Rng::Seek)
      .def("seek_vector", &Rng::SeekVector)
      .def("fill", [](Rng& rng, nb::handle array) {
        const View out(array, true);
        InPieces(out.size(), 1 << 16, 1 << 16,
                 [&](size_t first, size_t count) { rng.Fill(out.As<uint8_t>().subspan(first, count)); });
      });
}

void BindLaw(nb::module_& module) {
  nb::class_<GaussianLaw>(module, "Law")
      .def_static("build",
                  [](nb::handle width, nb::handle center) {
                    return GaussianLaw(ReadWidth(width), ReadRational(center));
                  })
      .def("rounded",
           [](const GaussianLaw& law, const std::string& name, nb::handle value) {
             const Integer v = ReadInteger(value);
             return name == "pmf" ? law.Pmf(v) : name == "cdf" ? law.Cdf(v) : law.Tail(v);
           })
      .def("precise",
           [](const GaussianLaw& law, const std::string& name, nb::handle value, nb::handle precision) {
             return Write(Await([law, name, v = ReadInteger(value), bits = ReadInt(precision, "bits")] {
               return name == "pmf" ? law.Pmf(v, bits) : name == "cdf" ? law.Cdf(v, bits) : law.Tail(v, bits);
             }));
           });
}

}  // namespace
}  // namespace offcenter::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace offcenter::python;
  // What a daemon thread holds at exit is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(Translate);
  module.attr("STREAM_VERSION") = offcenter::kStreamVersion;
  module.attr("__version__") = OFFCENTER_VERSION;
  nb::class_<Output>(module, "Output")
      .def(nb::init<nb::object, bool, nb::handle, size_t, bool>(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg(), nb::arg())
      .def("finish", &Output::Finish);
  BindSource(module);
  BindSamplers(module);
  BindIntegers(module);
  BindBases(module);
  BindCovariances(module);
  BindLattices(module);
  BindRing(module);
  BindKeys(module);
  BindTrapdoors(module);
  BindLaw(module);
  BindResponses(module);
  BindChecks(module);
}
