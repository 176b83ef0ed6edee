// The samplers over Z.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <cmath>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"
#include "offcenter/python/binding/split_centers.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/dynamic/dynamic.h"

namespace offcenter::python {
namespace {

using catalogue::IntegerSampler;

const catalogue::Entry& EntryOverZ(std::string_view name) {
  return catalogue::EntryNamed(name, catalogue::Domain::kIntegers);
}

// Draws each piece with narrow(first, span<int64_t>). Once that finds that a draw might not fit, it goes on
// with wide(first, count, IntegerVector&).
template <typename Narrow, typename Wide>
void DrawPieces(Rng& rng, Output& output, Narrow narrow, Wide wide) {
  bool fits = true;
  IntegerVector draws;
  InPieces(output.size(), 1 << 10, 1 << 16, [&](size_t first, size_t count) {
    const uint64_t position = rng.position();
    try {
      if (fits) return output.AppendInt64(count, [&](std::span<int64_t> out) { narrow(first, out); });
    } catch (const OutOfRange&) {
      // The same bytes again: new ones would favour the draws that fit.
      rng.Seek(position);
      output.Widen();
      fits = false;
    }
    wide(first, count, draws);
    output.Append(draws);
  });
}

// For arrays of objects, which take longer to read than to draw at.
template <typename Wide>
void DrawWidePieces(Output& output, Wide wide) {
  IntegerVector draws;
  InPieces(output.size(), 1 << 6, 1 << 16, [&](size_t first, size_t count) {
    // Taking the GIL is worth a long piece, and the cache wants short ones.
    constexpr size_t kInCache = 1024;
    WithGil([&] {
      for (size_t done = 0; done < count; done += kInCache) {
        wide(first + done, std::min(kInCache, count - done), draws);
        output.Append(draws);
      }
    });
  });
}

// A Ziggurat's draws past 2^49 are Python integers even where they fit, so that a product of two does not
// wrap.
void ChooseType(const IntegerSampler& sampler, Output& output) {
  const auto* ziggurat = sampler.As<Ziggurat>();
  if (ziggurat != nullptr && !ziggurat->fits_int64()) output.Widen();
}

nb::object DrawOne(const IntegerSampler& sampler, Rng& rng, nb::handle center) {
  // The short way, which never touches GMP.
  if (const Cdt* cdt = sampler.As<Cdt>(); cdt != nullptr && PyFloat_Check(center.ptr())) {
    const double value = PyFloat_AsDouble(center.ptr());
    if (std::abs(value) < 0x1p53) return nb::int_(cdt->Sample(value, rng));
  }
  return Write(sampler.Draw(ReadRational(center), rng));
}

void DrawAround(const IntegerSampler& sampler, Rng& rng, nb::handle given, Output& output) {
  const Rational center = ReadRational(given);
  ChooseType(sampler, output);
  DrawPieces(
      rng, output, [&](size_t, std::span<int64_t> out) { sampler.DrawAround(center, rng, out); },
      [&](size_t, size_t count, IntegerVector& out) { sampler.DrawAround(center, rng, count, out); });
}

void DrawEach(const IntegerSampler& sampler, Rng& rng, nb::handle given, Output& output) {
  const View centers(given);
  RequireLength(centers.size(), output.size());
  SplitCenters split(centers);
  const auto wide = [&](size_t first, size_t count, IntegerVector& out) {
    split.Read(first, count);
    if (split.are_integers()) {
      sampler.DrawAround(0, rng, count, out);
    } else {
      // So that the refusal names the center, and not its fraction.
      for (size_t i = 0; sampler.entry().integer_centers_only && i < count; ++i)
        sampler.Draw(centers.At(first + i), rng);
      const auto exact = [&](size_t i) { return split.Fraction(i); };
      sampler.DrawNear(split.fractions(), SplitCenters::kRadius, exact, rng, out);
    }
    split.AddIntegers(out);
  };
  if (centers.holds_objects()) return DrawWidePieces(output, wide);
  ChooseType(sampler, output);
  const auto narrow = [&](size_t first, std::span<int64_t> out) {
    if (centers.holds_doubles())
      return sampler.DrawEach(centers.As<const double>().subspan(first, out.size()), rng, out);
    sampler.DrawEach(centers.As<const int64_t>().subspan(first, out.size()), rng, out);
  };
  DrawPieces(rng, output, narrow, wide);
}

// The library counts within the piece that starts at `first`.
template <typename Draw>
void Renumbering(size_t first, Draw draw) try {
  draw();
} catch (InvalidArgument& error) {
  if (error.element()) error.SetElement(first + *error.element());
  throw;
}

void DrawAtWidths(const Dynamic& sampler, Rng& rng, nb::handle given_widths, bool is_s,
                  nb::handle given_centers, Output& output) {
  const View widths(given_widths);
  const View centers(given_centers);
  RequireLength(widths.size(), output.size());
  RequireLength(centers.size(), output.size());
  std::vector<Width> exact;
  const auto read_widths = [&](size_t first, size_t count) {
    if (widths.holds_doubles()) {
      return (is_s ? DynamicWidths::S
                   : DynamicWidths::Sigma)(widths.As<const double>().subspan(first, count));
    }
    exact.clear();
    for (size_t i = first; i < first + count; ++i)
      exact.push_back((is_s ? Width::S : Width::Sigma)(widths.At(i)));
    return DynamicWidths(exact);
  };
  SplitCenters split(centers);
  const auto wide = [&](size_t first, size_t count, IntegerVector& out) {
    const DynamicWidths some = read_widths(first, count);
    split.Read(first, count);
    const auto near = DynamicCenters::Near(split.fractions(), SplitCenters::kRadius,
                                           [&](size_t i) { return split.Fraction(i); });
    Renumbering(first, [&] { sampler.SampleEach(some, near, rng, count, out); });
    split.AddIntegers(out);
  };
  if (!widths.holds_doubles() || !centers.holds_doubles()) return DrawWidePieces(output, wide);
  const auto narrow = [&](size_t first, std::span<int64_t> out) {
    const auto some = centers.As<const double>().subspan(first, out.size());
    Renumbering(first, [&] { sampler.SampleEach(read_widths(first, out.size()), some, rng, out); });
  };
  DrawPieces(rng, output, narrow, wide);
}

}  // namespace

void BindIntegers(nb::module_& module) {
  nb::class_<IntegerSampler, catalogue::Sampler>(module, "IntegerSampler")
      .def_static("build",
                  [](const std::string& name, nb::handle width, const nb::dict& given) {
                    return Await([name, chosen = ReadWidth(width), options = ReadOptions(given)] {
                      return IntegerSampler(EntryOverZ(name), chosen, options);
                    });
                  })
      .def("stride", &IntegerSampler::stride)
      .def("one", DrawOne)
      .def("around", DrawAround)
      .def("each", DrawEach)
      .def("quantile", [](const IntegerSampler& sampler, nb::handle center, const std::string& p) {
        return Write(
            sampler.Quantile(std::vector{ReadRational(center)}, std::vector{Probability::FromHex(p)})[0]);
      });

  nb::class_<Dynamic>(module, "Dynamic")
      .def_static("build", [](nb::handle security) { return Dynamic({ReadInt(security, "security")}); })
      .def("at",
           [](const Dynamic& sampler, nb::handle width) {
             return IntegerSampler(EntryOverZ("dynamic"), ReadWidth(width),
                                   catalogue::Options().Set("security", sampler.security()));
           })
      .def("one",
           [](const Dynamic& sampler, Rng& rng, nb::handle width, nb::handle center) {
             // The short way, as above.
             if (const nb::object given = width[0];
                 PyFloat_Check(given.ptr()) && PyFloat_Check(center.ptr())) {
               const double value = PyFloat_AS_DOUBLE(given.ptr());
               const double around = PyFloat_AS_DOUBLE(center.ptr());
               if (value >= 1 && value < 0x1p53 && std::abs(around) < 0x1p53) {
                 return nb::object(nb::int_(nb::cast<bool>(width[1])
                                                ? sampler.SampleS(value, around, rng)
                                                : sampler.SampleSigma(value, around, rng)));
               }
             }
             return Write(sampler.Sample(ReadWidth(width), ReadRational(center), rng));
           })
      .def("each", DrawAtWidths);
}

}  // namespace offcenter::python
