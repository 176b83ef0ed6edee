// The C interface to the checks and their reports.
#include "offcenter/c/check.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/check/gadget_check.h"
#include "offcenter/check/integer_check.h"
#include "offcenter/check/lattice_check.h"

using namespace offcenter;
using namespace offcenter::internal::c;

struct offcenter_report {
  CheckReport value;
};

struct offcenter_integer_check {
  IntegerCheck value;
};

// These two keep what tells them the length of a sample.
struct offcenter_lattice_check {
  std::pair<LatticeCheck, size_t> value;
};

struct offcenter_gadget_check {
  std::pair<GadgetCheck, GadgetMatrix> value;
};

namespace {

// Calls add(i, part) for each of the `count` parts of `length` integers.
template <typename Add>
void Split(const IntegerVector& all, size_t count, size_t length, const Add& add) {
  RequireCount(count, length);
  RequireLength(all.size(), count * length, "the number of integers");
  IntegerVector part;
  const size_t words = length * all.words();
  for (size_t i = 0; i < count; ++i) {
    std::ranges::copy(all.data().subspan(i * words, words), part.Reset(length, all.words()).begin());
    add(i, part);
  }
}

offcenter_status AddPreimages(offcenter_gadget_check* check, const offcenter_gadget_variant* variant,
                              const int64_t* targets, size_t count, const offcenter_integers* preimages,
                              bool are_approximate) {
  return Guard([&] {
    const GadgetMatrix& key = Need(check, "check").value.second;
    const GadgetVariant& read = ReadVariant(variant);
    const size_t size = key.target_size();
    const auto add = are_approximate ? &GadgetCheck::AddApproximate : &GadgetCheck::Add;
    Need(targets, count, "targets");
    if (are_approximate && key.gadget().drop() == 0)
      throw InvalidArgument("only a key with dropped digits has approximate preimages");
    Split(Need(preimages, "preimages").value, count, key.preimage_size(read) - (are_approximate ? size : 0),
          [&](size_t i, const IntegerVector& x) {
            (check->value.first.*add)({targets + i * size, size}, x, read);
          });
  });
}

}  // namespace

offcenter_status offcenter_report_verdict(const offcenter_report* report, offcenter_verdict* out) {
  return Guard([&] {
    const CheckReport::Verdict verdict = Need(report, "report").value.verdict;
    Need(out, "out") = OFFCENTER_INCONCLUSIVE;
    if (verdict == CheckReport::Verdict::kPass) *out = OFFCENTER_PASS;
    if (verdict == CheckReport::Verdict::kFail) *out = OFFCENTER_FAIL;
  });
}

offcenter_status offcenter_report_text(char** text, const offcenter_report* report) {
  return NewString(text, [&] { return Need(report, "report").value.ToText(); });
}

offcenter_status offcenter_report_svg(char** text, const offcenter_report* report) {
  return NewString(text, [&] { return Need(report, "report").value.ToSvg(); });
}

void offcenter_report_free(offcenter_report* report) { delete report; }

offcenter_status offcenter_integer_check_new(offcenter_integer_check** check, const offcenter_law* law) {
  return New(check, [&] { return IntegerCheck(Need(law, "law").value); });
}

offcenter_status offcenter_integer_check_add(offcenter_integer_check* check,
                                             const offcenter_integers* samples) {
  return Guard([&] {
    IntegerCheck& tests = Need(check, "check").value;
    const IntegerVector& all = Need(samples, "samples").value;
    if (all.words() == 1) {
      tests.Add(all.int64s());
    } else {
      for (size_t i = 0; i < all.size(); ++i) tests.Add(all[i]);
    }
  });
}

offcenter_status offcenter_integer_check_report(offcenter_report** report,
                                                const offcenter_integer_check* check,
                                                double false_alarm_rate) {
  return New(report, [&] { return Need(check, "check").value.Report(false_alarm_rate); });
}

void offcenter_integer_check_free(offcenter_integer_check* check) { delete check; }

offcenter_status offcenter_lattice_check_new(offcenter_lattice_check** check, const offcenter_basis* basis,
                                             offcenter_width width) {
  return New(check, [&] {
    const Basis& read = Need(basis, "basis").value;
    return std::pair(LatticeCheck(read, ReadWidth(width)), read.dimension());
  });
}

offcenter_status offcenter_lattice_check_new_covariance(offcenter_lattice_check** check,
                                                        const offcenter_basis* basis, size_t size,
                                                        size_t degree, const offcenter_number* covariance) {
  return New(check, [&] {
    const Covariance read = ReadCovariance(size, degree, covariance);
    const Basis rows = basis == nullptr ? read.IntegerBasis() : basis->value;
    return std::pair(LatticeCheck(rows, read), rows.dimension());
  });
}

offcenter_status offcenter_lattice_check_add_fractions(offcenter_lattice_check* check,
                                                       offcenter_center* const* centers, size_t count,
                                                       const offcenter_integers* numerators,
                                                       offcenter_number denominator) {
  return Guard([&] {
    LatticeCheck& tests = Need(check, "check").value.first;
    const Integer below = ReadInteger(denominator);
    if (below <= 0) throw InvalidArgument("the denominator must be positive");
    std::vector<Rational> fractions(check->value.second);
    Split(Need(numerators, "numerators").value, count, fractions.size(),
          [&](size_t i, const IntegerVector& vector) {
            for (size_t m = 0; m < fractions.size(); ++m) fractions[m] = {vector[m], below};
            tests.AddRational(fractions, CenterOr0(centers == nullptr ? nullptr : centers[i]));
          });
  });
}

offcenter_status offcenter_lattice_check_add(offcenter_lattice_check* check, offcenter_center* const* centers,
                                             size_t count, const offcenter_integers* vectors,
                                             int derandomized) {
  return Guard([&] {
    LatticeCheck& tests = Need(check, "check").value.first;
    Split(Need(vectors, "vectors").value, count, check->value.second,
          [&](size_t i, const IntegerVector& vector) {
            const Center& center = CenterOr0(centers == nullptr ? nullptr : centers[i]);
            if (derandomized != 0) {
              tests.AddDerandomized(vector.ToIntegers(), center);
            } else {
              tests.Add(vector.ToIntegers(), center);
            }
          });
  });
}

offcenter_status offcenter_lattice_check_report(offcenter_report** report,
                                                const offcenter_lattice_check* check,
                                                double false_alarm_rate) {
  return New(report, [&] { return Need(check, "check").value.first.Report(false_alarm_rate); });
}

void offcenter_lattice_check_free(offcenter_lattice_check* check) { delete check; }

offcenter_status offcenter_gadget_check_new(offcenter_gadget_check** check, const offcenter_gadget_key* key,
                                            offcenter_width width, const offcenter_width* bottom) {
  return offcenter_gadget_check_new_first(check, key, width, bottom, nullptr);
}

offcenter_status offcenter_gadget_check_new_first(offcenter_gadget_check** check,
                                                  const offcenter_gadget_key* key, offcenter_width width,
                                                  const offcenter_width* bottom,
                                                  const offcenter_width* first) {
  return New(check, [&] {
    const TrapdoorKey& either = Need(key, "key").value;
    GadgetWidths widths(ReadWidth(width), ReadWidth(bottom == nullptr ? width : *bottom));
    if (first != nullptr) widths.first = ReadWidth(*first);
    return std::pair(GadgetCheck(either, widths), either.As<GadgetMatrix>());
  });
}

offcenter_status offcenter_gadget_check_add(offcenter_gadget_check* check,
                                            const offcenter_gadget_variant* variant, const int64_t* targets,
                                            size_t count, const offcenter_integers* preimages) {
  return AddPreimages(check, variant, targets, count, preimages, false);
}

offcenter_status offcenter_gadget_check_add_approximate(offcenter_gadget_check* check,
                                                        const offcenter_gadget_variant* variant,
                                                        const int64_t* targets, size_t count,
                                                        const offcenter_integers* preimages) {
  return AddPreimages(check, variant, targets, count, preimages, true);
}

offcenter_status offcenter_gadget_check_report(offcenter_report** report, const offcenter_gadget_check* check,
                                               double false_alarm_rate) {
  return New(report, [&] { return Need(check, "check").value.first.Report(false_alarm_rate); });
}

void offcenter_gadget_check_free(offcenter_gadget_check* check) { delete check; }
