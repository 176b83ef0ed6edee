// Tests of anyone's samples.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/check/gadget_check.h"
#include "offcenter/check/integer_check.h"
#include "offcenter/check/lattice_check.h"
#include "offcenter/python/binding/lattices.h"
#include "offcenter/python/binding/long_call.h"

namespace offcenter::python {
namespace {

nb::dict CheckIntegers(nb::handle given, nb::handle width, nb::handle center, double alpha) {
  RequireFalseAlarmRate(alpha);
  const View samples(given);
  IntegerCheck check =
      Await([law = GaussianLaw(ReadWidth(width), ReadRational(center))] { return IntegerCheck(law); });
  InPieces(samples.size(), 1 << 8, 1 << 16, [&](size_t first, size_t count) {
    if (!samples.holds_objects()) return check.Add(samples.As<const int64_t>().subspan(first, count));
    std::vector<Integer> values;
    WithGil([&] { values = samples.Integers(first, count); });
    for (const Integer& value : values) check.Add(value);
  });
  return Write(Await([check, alpha] { return check.Report(alpha); }));
}

// `given_centers` is None for the origin, or an array of one center for all vectors or of one for each.
// `spread` is a width or a covariance.
nb::dict CheckVectors(const Basis& basis, nb::handle spread, nb::handle given, nb::handle given_centers,
                      bool coset, bool derandomized, double alpha) {
  RequireFalseAlarmRate(alpha);
  const View vectors(given);
  const size_t dimension = basis.dimension();
  const auto points = given_centers.is_none() ? std::nullopt : std::optional<View>(given_centers);
  const bool one_for_all = !points || points->size() == dimension;
  if (!one_for_all) RequireLength(points->size(), vectors.size());
  const Center common = points && one_for_all ? ReadCenter(*points, 0, dimension, coset) : Center();
  const auto start = [&](const auto& law) {
    return Await([basis, law] { return std::make_shared<LatticeCheck>(basis, law); });
  };
  const auto check = nb::isinstance<Covariance>(spread) ? start(nb::cast<const Covariance&>(spread))
                                                        : start(ReadWidth(spread));
  const bool is_rational = basis.denominator() != 1;
  InPieces(vectors.size() / dimension, 1, 1 + (1 << 16) / dimension, [&](size_t first, size_t count) {
    std::vector<Rational> fractions;
    std::vector<Integer> values;
    std::vector<Center> centers;
    WithGil([&] {
      if (!is_rational) values = vectors.Integers(first * dimension, count * dimension);
      while (is_rational && fractions.size() < count * dimension)
        fractions.push_back(vectors.At(first * dimension + fractions.size()));
      for (size_t i = first; !one_for_all && i < first + count; ++i)
        centers.push_back(ReadCenter(*points, i * dimension, dimension, coset));
    });
    for (size_t i = 0; i < count; ++i) {
      const Center& center = one_for_all ? common : centers[i];
      if (is_rational) {
        check->AddRational(std::span(fractions).subspan(i * dimension, dimension), center);
        continue;
      }
      const auto vector = std::span(values).subspan(i * dimension, dimension);
      derandomized ? check->AddDerandomized(vector, center) : check->Add(vector, center);
    }
  });
  return Write(Await([check, alpha] { return check->Report(alpha); }));
}

// There is one variant, or one for each preimage.
nb::dict CheckPreimages(const TrapdoorKey& key, nb::handle top, nb::handle bottom, nb::handle first,
                        nb::handle given_targets, nb::handle preimages,
                        const std::vector<GadgetVariant>& variants, bool are_approximate, double alpha) {
  RequireFalseAlarmRate(alpha);
  const GadgetWidths widths(ReadWidth(top), ReadWidth(bottom), ReadOptionalWidth(first));
  GadgetCheck check = Await([key, widths] { return GadgetCheck(key, widths); });
  const size_t count = nb::len(preimages);
  const View targets(given_targets);
  if (variants.size() != 1) RequireLength(variants.size(), count);
  for (size_t i = 0; i < count; ++i) {
    const IntegerVector x = ReadVector(preimages[i]);
    const size_t size = targets.size() / count;
    WithoutGil([&] {
      const std::span<const int64_t> target = targets.As<const int64_t>().subspan(i * size, size);
      const GadgetVariant& variant = variants[i % variants.size()];
      are_approximate ? check.AddApproximate(target, x, variant) : check.Add(target, x, variant);
    });
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return Write(Unlocked([&] { return check.Report(alpha); }));
}

}  // namespace

nb::dict Write(const CheckReport& report) {
  using Verdict = CheckReport::Verdict;
  nb::list findings;
  nb::list notes;
  nb::list bars;
  for (const auto& one : report.findings)
    findings.append(nb::make_tuple(one.test, one.log_p, one.detail, one.failed));
  for (const std::string& note : report.notes) notes.append(note);
  for (const auto& bar : report.bars)
    bars.append(nb::make_tuple(bar.label, bar.observed, bar.expected, bar.standard_error));
  nb::dict found;
  found["verdict"] = report.verdict == Verdict::kPass   ? "pass"
                     : report.verdict == Verdict::kFail ? "fail"
                                                        : "inconclusive";
  found["conclusion"] = report.conclusion;
  found["subject"] = report.subject;
  found["alpha"] = report.false_alarm_rate;
  found["findings"] = findings;
  found["notes"] = notes;
  found["bars"] = bars;
  found["bar_title"] = report.bar_title;
  found["bar_axis"] = report.bar_axis;
  found["text"] = report.ToText();
  found["svg"] = report.ToSvg();
  return found;
}

void BindChecks(nb::module_& module) {
  module.def("check_gadget", CheckPreimages, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("check_integers", CheckIntegers);
  module.def("check_vectors", CheckVectors, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg());
}

}  // namespace offcenter::python
