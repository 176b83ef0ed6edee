// Uniform draws and the rejection step.
#include <nanobind/stl/string.h>

#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"
#include "offcenter/sampler/rejection/rejection_step.h"
#include "offcenter/sampler/uniform/uniform.h"

namespace offcenter::python {
namespace {

constexpr size_t kUniformPiece = size_t{1} << 16;

void DrawUniform(Rng& rng, nb::handle given_least, nb::handle given_greatest, Output& out) {
  const Integer least = ReadInteger(given_least);
  const Integer greatest = ReadInteger(given_greatest);
  IntegerVector draws;
  SampleUniform(least, greatest, rng, 0, draws);
  const bool fits = least.fits_slong_p() && greatest.fits_slong_p();
  if (!fits) {
    out.MayNotFit();
    out.Widen();
  }
  InPieces(out.size(), kUniformPiece / draws.words(), kUniformPiece, [&](size_t /*first*/, size_t count) {
    if (fits) {
      return out.AppendInt64(count, [&](std::span<int64_t> piece) {
        SampleUniform(least.get_si(), greatest.get_si(), rng, piece);
      });
    }
    SampleUniform(least, greatest, rng, count, draws);
    out.Append(draws);
  });
}

void DrawFixedWeight(Rng& rng, size_t length, size_t weight, bool is_signed, Output& out) {
  const size_t piece = kUniformPiece / length + 1;
  InPieces(out.size() / length, piece, piece, [&](size_t /*first*/, size_t count) {
    out.AppendInt64(count * length, [&](std::span<int64_t> all) {
      for (size_t i = 0; i < count; ++i) {
        SampleFixedWeight(weight, is_signed ? Signs::kRandom : Signs::kPositive, rng,
                          all.subspan(i * length, length));
      }
    });
  });
}

}  // namespace

void BindResponses(nb::module_& module) {
  module.def("rng_from_hash", [](const std::string& purpose, const nb::bytes& message) {
    return RngFromHash(purpose, {message.c_str(), message.size()});
  });
  module.def("uniform", DrawUniform);
  module.def("fixed_weight", DrawFixedWeight);

  nb::class_<RejectionStep>(module, "RejectionStep")
      .def_static(
          "build",
          [](nb::handle width, nb::handle max_norm, bool bimodal, nb::handle repetitions,
             nb::handle security) {
            RejectionOptions options = {bimodal};
            if (!repetitions.is_none()) options.repetitions = ReadRational(repetitions);
            if (!security.is_none()) options.security = ReadInt(security, "security");
            return RejectionStep(ReadWidth(width), ReadRational(max_norm), options);
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), Guarded())
      .def("width", [](const RejectionStep& step) { return Write(step.width()); })
      .def("max_norm", [](const RejectionStep& step) { return Write(step.max_norm()); })
      .def("is_bimodal", &RejectionStep::is_bimodal)
      .def("repetitions", [](const RejectionStep& step) { return Write(step.repetitions()); })
      .def("distance_log2", &RejectionStep::distance_log2);
  module.def(
      "accept",
      [](Rng& rng, const RejectionStep& step, nb::handle z, nb::handle v) {
        return step.Accept(ReadVector(z), ReadVector(v), rng);
      },
      Guarded());
}

}  // namespace offcenter::python
