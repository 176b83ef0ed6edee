#include "offcenter/peikert/gadget/widths.h"

#include <algorithm>

#include "offcenter/peikert/gadget/trapdoor_gram.h"
#include "offcenter/peikert/lattice/smoothing.h"

namespace offcenter::internal {
namespace {

mpq_class Tau(const mpq_class& gadget_variance, const mpq_class& r) {
  return gadget_variance * gadget_variance / (gadget_variance - r * r);
}

}  // namespace

WidthRules::WidthRules(const GadgetPublicKey& key, const GadgetOptions& options)
    : key_(key),
      options_(options),
      r_(SmoothWidth(key.columns() * key.degree(), options)),
      least_gadget_variance_(LeastGadgetVariance(Gadget(key.q(), key.base()), r_)) {}

// Empty if the bottom width leaves no room, whatever the top one.
std::optional<PreimageWidths> WidthRules::Derive(const mpq_class& top_variance,
                                                 const mpq_class& bottom_variance) const {
  if (bottom_variance <= least_gadget_variance_) return std::nullopt;
  const mpq_class w = RootBelow(bottom_variance - least_gadget_variance_);
  const mpq_class gadget_variance = bottom_variance - w * w;
  const mpq_class room = top_variance * (1 / Tau(gadget_variance, r_) - 1 / bottom_variance);
  if (room <= 0) return std::nullopt;
  return PreimageWidths{r_, top_variance, bottom_variance, w, gadget_variance, room};
}

std::string WidthRules::NarrowBottom(const Width& bottom) const {
  return bottom.Describe() + " is too small for the bottom block at this base: it needs sigma above " +
         SixDigitNumber(SixDigitIndexOfRoot(Tau(least_gadget_variance_, r_))).ToDecimal() +
         ", whatever the top's";
}

template <typename Fits>
Rational WidthRules::Search(const mpq_class& estimate, const std::optional<Width>& bottom,
                            const Fits& fits) const {
  const mpq_class square = std::max(estimate, mpq_class(1));
  mpq_class guess = Tau(least_gadget_variance_, r_) * (square + 1);
  if (bottom) {
    RequireGadgetWidth(*bottom);
    const std::optional<PreimageWidths> unit = Derive(1, RationalVariance(*bottom));
    if (!unit) throw OutOfRange(NarrowBottom(*bottom));
    guess = square / unit->room;
  }
  const auto takes = [&](long index) {
    const mpq_class variance = RationalVariance(Width::Sigma(SixDigitNumber(index)));
    const std::optional<PreimageWidths> widths =
        Derive(variance, bottom ? RationalVariance(*bottom) : variance);
    return widths && widths->room > 1 && fits(widths->room);
  };
  long index = SixDigitIndexOfRoot(guess);
  const bool downward = takes(index);
  while (takes(downward ? index - 1 : index + 1) == downward) index += downward ? -1 : 1;
  return SixDigitNumber(downward ? index : index + 1);
}

Rational WidthRules::Least(const GadgetKey& key, const std::optional<Width>& bottom) const {
  const GramSlots slots(key.gram());
  return Search(slots.EstimateLargest(), bottom, [&](const mpq_class& room) { return slots.AreBelow(room); });
}

Rational WidthRules::Least(const Integer& bound, const std::optional<Width>& bottom) const {
  const mpq_class square(bound * bound);
  return Search(square, bottom, [&](const mpq_class& room) { return square < room; });
}

PreimageWidths WidthRules::Check(const GadgetKey& key, const Width& top, const Width& bottom) const {
  RequireGadgetWidth(top);
  RequireGadgetWidth(bottom);
  const std::optional<PreimageWidths> widths = Derive(RationalVariance(top), RationalVariance(bottom));
  if (widths && widths->room > 1 && GramSlots(key.gram()).AreBelow(widths->room)) return *widths;
  const mpq_class square = std::max(1.0, GramSlots(key.gram()).EstimateLargest() * 1.00001);
  const std::string remedy = SmoothingRemedy(GadgetSmoothing(options_), [&](const Rational& epsilon) {
    const WidthRules rules(key_, {options_.security, epsilon});
    const std::optional<PreimageWidths> other = rules.Derive(RationalVariance(top), RationalVariance(bottom));
    return other && other->room > square;
  });
  if (top == bottom) {
    throw OutOfRange(top.Describe() + " is too small for this key: the least sigma is " +
                     Least(key, std::nullopt).ToDecimal() + remedy);
  }
  if (!Derive(1, RationalVariance(bottom))) throw OutOfRange(NarrowBottom(bottom) + remedy);
  throw OutOfRange(top.Describe() + " is too small for this key's top block, beside " + bottom.Describe() +
                   " for the bottom one: the least sigma is " + Least(key, bottom).ToDecimal() + remedy);
}

}  // namespace offcenter::internal
