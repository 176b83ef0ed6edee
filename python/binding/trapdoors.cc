// Preimages under either kind of key, and the gadget's coset sampler.
#include "offcenter/catalogue/trapdoors.h"

#include <nanobind/stl/vector.h>

#include <algorithm>

#include "offcenter/python/binding/lattices.h"
#include "offcenter/python/binding/long_call.h"

namespace offcenter::python {
namespace {

using Variants = std::span<const GadgetVariant>;

// draw(first, preimages, variants, threads) gives them piece by piece. There is one variant, or one each.
template <typename Draw>
void FillPreimages(const TrapdoorSampler& sampler, size_t count, Variants variants, nb::handle given_threads,
                   Output& output, const Draw& draw) {
  const int threads = ReadInt(given_threads, "threads");
  if (variants.size() != 1) RequireLength(variants.size(), count);
  if (count == 0) return;
  const size_t dimension = sampler.preimage_size(variants[0]);
  RequireLength(output.size(), count * dimension);
  if (!sampler.FitsInt64()) output.MayNotFit();
  DrawVectors(&output, dimension, threads, [&](size_t first, LatticeDraws draws) {
    draw(first, draws.vectors,
         variants.size() == 1 ? variants : variants.subspan(first, draws.vectors.size()), threads);
  });
}

void DrawPreimages(const TrapdoorSampler& sampler, nb::handle given_source, nb::handle given,
                   const std::vector<GadgetVariant>& all, nb::handle given_threads, Output& output) {
  const View targets(given);
  const size_t size = sampler.target_size();
  Source source(given_source);
  FillPreimages(sampler, targets.size() / size, all, given_threads, output,
                [&](size_t first, std::span<IntegerVector> out, Variants variants, int threads) {
                  const auto some = targets.As<const int64_t>().subspan(first * size, out.size() * size);
                  if (source.rng != nullptr)
                    return sampler.SampleEach(some, *source.rng, out, variants, threads);
                  if (source.perturbation)
                    return sampler.Complete(some, *std::move(source.perturbation), out[0], variants[0]);
                  sampler.SampleEachDerandomized(some, source.seed ? *source.seed : sampler.seed(), out,
                                                 variants, threads);
                });
}

void Extract(const TrapdoorSampler& sampler, const std::vector<nb::bytes>& given,
             const std::vector<GadgetVariant>& all, nb::handle given_threads, Output& output) {
  std::vector<std::string_view> messages;
  messages.reserve(given.size());
  for (const nb::bytes& message : given) messages.emplace_back(message.c_str(), message.size());
  WithoutGil([&] { sampler.RequireKeyParameters(); });
  FillPreimages(sampler, messages.size(), all, given_threads, output,
                [&](size_t first, std::span<IntegerVector> out, Variants variants, int threads) {
                  sampler.ExtractEach(std::span(messages).subspan(first, out.size()), out, variants, threads);
                });
}

void DrawDigits(const catalogue::Sampler& listed, Rng& rng, nb::handle given, Output& output) {
  const GadgetCosetSampler& sampler = *listed.Expect(catalogue::Domain::kDigits).As<GadgetCosetSampler>();
  const View values(given);
  const size_t moduli = sampler.moduli().size();
  const size_t size = values.size() / moduli;
  RequireLength(output.size(), size * sampler.digits());
  if (!sampler.FitsInt64()) output.MayNotFit();
  IntegerVector digits;
  std::vector<int64_t> piece;
  InPieces(size, 1, 1024, [&](size_t first, size_t count) {
    piece.resize(moduli * count);
    for (size_t i = 0; i < moduli; ++i)
      std::ranges::copy(values.As<const int64_t>().subspan(i * size + first, count), &piece[i * count]);
    sampler.Sample(piece, rng, digits);
    output.Append(digits);
  });
}

const GadgetPreimageSampler& GadgetIn(const catalogue::Sampler& sampler) {
  KeyOf(sampler).As<GadgetKey>();  // refuses another kind
  return *sampler.As<GadgetPreimageSampler>();
}

}  // namespace

void BindTrapdoors(nb::module_& module) {
  nb::class_<TrapdoorSampler>(module, "TrapdoorSampler")
      .def_static(
          "build",
          [](const TrapdoorKey& key, nb::handle given, const nb::dict& named) {
            return Await([key, width = ReadOptionalWidth(given), options = ReadOptions(named)] {
              return SamplerUnder(key, width, options);
            });
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def_static("inside",
                  [](const catalogue::Sampler& sampler) {
                    return *sampler.Expect(catalogue::Domain::kTrapdoor).As<TrapdoorSampler>();
                  })
      .def_static("key_of", catalogue::KeyOf)
      .def("bottom_width",
           [](const TrapdoorSampler& sampler) {
             return Write(sampler.parameters().bottom_width.value_or(sampler.width()));
           })
      .def("expected_norm", [](const TrapdoorSampler& sampler) { return sampler.expected_norm(); })
      .def("hardness",
           [](const TrapdoorSampler& sampler) {
             const Hardness one = Unlocked([&] { return sampler.EstimateHardness(); });
             return nb::make_tuple(one.bits(), one.key_recovery_bits, one.forgery_bits,
                                   one.forging_is_trivial);
           })
      .def("perturb", [](const TrapdoorSampler& sampler,
                         Rng& rng) { return Unlocked([&] { return sampler.Perturb(rng); }); })
      .def("draw", DrawPreimages, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def("extract", Extract);

  module.def("coset_sampler", [](nb::handle q, nb::handle base, nb::handle width, const nb::dict& options) {
    return catalogue::Sampler(GadgetCosetSampler(ReadModuli(q), ReadInt64(base, "base"), ReadWidth(width),
                                                 CosetOptionsOf(ReadOptions(options))));
  });
  module.def("coset_least_sigma", [](nb::handle q, nb::handle base, const nb::dict& options) {
    return Write(GadgetCosetSampler::LeastSigma(ReadModuli(q), ReadInt64(base, "base"),
                                                CosetOptionsOf(ReadOptions(options))));
  });
  module.def("gadget_digits", [](nb::handle q, int64_t base) { return GadgetDigits(ReadModuli(q), base); });
  module.def("first_width",
             [](const catalogue::Sampler& sampler) { return Write(GadgetIn(sampler).first_width()); });
  module.def(
      "delegate",
      [](const catalogue::Sampler& sampler, const nb::bytes& identity, const GadgetVariant& variant,
         nb::handle given_threads) -> TrapdoorKey {
        return Await([parent = GadgetIn(sampler), name = std::string(identity.c_str(), identity.size()),
                      variant, threads = ReadInt(given_threads, "threads")] {
          return parent.Delegate(name, variant.extension, threads);
        });
      });
  module.def("draw_digits", DrawDigits);
}

}  // namespace offcenter::python
