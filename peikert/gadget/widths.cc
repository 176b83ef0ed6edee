#include "offcenter/peikert/gadget/widths.h"

#include <algorithm>
#include <bit>

#include "offcenter/peikert/lattice/smoothing.h"

namespace offcenter::internal {
namespace {

mpq_class Tau(const mpq_class& gadget_variance, const mpq_class& r) {
  return gadget_variance * gadget_variance / (gadget_variance - r * r);
}

mpq_class LeastOf(const TwoBlocks& room) {
  return room.count > 0 ? std::min(room.rest, room.last) : room.rest;
}

// ⌈√square⌉.
Integer RootAbove(size_t square) { return square == 0 ? Integer(0) : Integer(sqrt(Integer(square - 1)) + 1); }

// The least σ of six digits that is taken, if all above it are, and one below 2^512 is. It is quick near
// √guess.
template <typename Takes>
std::optional<Rational> LeastTaken(const mpq_class& guess, const Takes& takes) {
  const auto passes = [&](long index) { return takes(Width::Sigma(SixDigitNumber(index))); };
  const long greatest = SixDigitIndexOfRoot(mpq_class(Integer(1) << 1024));
  long high = SixDigitIndexOfRoot(guess);
  long low = high;
  if (passes(high)) {
    for (long step = 1; passes(low = high - step); step *= 4) high = low;
  } else {
    for (long step = 1; !passes(high = low + step); step *= 4) {
      if (high > greatest) return std::nullopt;
      low = high;
    }
  }
  while (high - low > 1) {
    const long middle = low + (high - low) / 2;
    (passes(middle) ? high : low) = middle;
  }
  return SixDigitNumber(high);
}

void RequireWidths(const GadgetMatrix& key, const GadgetWidths& widths) {
  RequireGadgetWidth(widths.top);
  RequireGadgetWidth(widths.bottom);
  RequireGadgetTerms(key.gadget(), {.parameters = {.first_width = widths.first}});
  if (widths.first) RequireGadgetWidth(*widths.first);
}

}  // namespace

mpq_class TagSquare(const GadgetMatrix& key) {
  const mpq_class& bound = key.terms().tag_bound.mpq();
  return (Rational(bound * bound * 65536).Floor() + mpq_class(3, 2)) / 65536;
}

GadgetWidths WidthsOf(const PreimageParameters& parameters, const Width& top) {
  return {top, parameters.bottom_width.value_or(top), parameters.first_width};
}

GadgetOptions OptionsOf(const PreimageParameters& parameters) {
  return {parameters.security, parameters.smoothing};
}

Integer SingularBoundOf(const mpq_class& variance, size_t rows, size_t columns, size_t degree) {
  const size_t log = std::countr_zero(degree);
  const Integer spread =
      RootAbove(columns * degree) + RootAbove(rows * degree) + RootAbove((log * log * degree + 99) / 100);
  return Integer(sqrt(Rational(variance * spread * spread).Floor())) + 1;
}

bool IsWithin(const SingularValues& values, const Integer& bound) {
  return values.AreBelow(mpq_class(bound * bound - mpq_class(1, 2)));
}

WidthRules::WidthRules(const GadgetMatrix& key, const GadgetOptions& options)
    : key_(key),
      options_(options),
      r_(SmoothWidth((key.top_columns() + key.rank() * key.digits()) * key.degree(), options)),
      least_gadget_variance_(LeastGadgetVariance(key.base(), r_)) {
  for (size_t i = 0; i < key.gadget().drop(); ++i) low_square_ = low_square_ * key.base() * key.base() + 1;
}

// Empty if the bottom width leaves no room, whatever the others.
std::optional<PreimageWidths> WidthRules::Derive(const GadgetWidths& widths) const {
  const mpq_class top = RationalVariance(widths.top);
  const mpq_class bottom = RationalVariance(widths.bottom);
  if (bottom <= least_gadget_variance_) return std::nullopt;
  const mpq_class w = RootBelow(bottom - least_gadget_variance_);
  const mpq_class gadget = bottom - w * w;
  const mpq_class tau = Tau(gadget, r_);
  const mpq_class share = 1 / tau - 1 / bottom;
  if (share <= 0) return std::nullopt;
  PreimageWidths all = {r_,  top,           bottom, w,           gadget,         gadget / (w * w),
                        tau, {top * share}, top,    low_square_, TagSquare(key_)};
  const mpq_class taken = tau * low_square_ * all.tag_square;
  if (widths.first) {
    all.first_variance = RationalVariance(*widths.first);
    all.room.last = (all.first_variance - taken) * share;
    all.room.count = key_.rank();
  } else if (taken > 0) {
    all.first_variance = RationalVariance(Width::Sigma(SixDigitNumber(SixDigitIndexOfRoot(top + taken))));
  }
  return all;
}

Rational WidthRules::FirstSigma(const GadgetWidths& widths) const {
  return SixDigitNumber(SixDigitIndexOfRoot(Derive(widths).value().first_variance));
}

std::string WidthRules::NarrowBottom(const Width& bottom) const {
  return bottom.Describe() + " is too small for the bottom block at this base: it needs sigma above " +
         SixDigitNumber(SixDigitIndexOfRoot(Tau(least_gadget_variance_, r_))).ToDecimal() +
         ", whatever the top's";
}

template <typename Fits>
Rational WidthRules::Search(const mpq_class& estimate, const OtherWidths& others, const Fits& fits) const {
  const Width one = Width::Sigma(1);
  RequireWidths(key_, {one, others.bottom.value_or(one), others.first});
  const mpq_class square = std::max(estimate, mpq_class(1));
  mpq_class guess = Tau(least_gadget_variance_, r_) * (square + 1);
  if (others.bottom) {
    const std::optional<PreimageWidths> unit = Derive({one, *others.bottom});
    if (!unit) throw OutOfRange(NarrowBottom(*others.bottom));
    guess = square / unit->room.rest;
  }
  const std::optional<Rational> least = LeastTaken(guess, [&](const Width& top) {
    const std::optional<PreimageWidths> widths = Derive({top, others.bottom.value_or(top), others.first});
    return widths && LeastOf(widths->room) > 1 && fits(widths->room);
  });
  if (least) return *least;
  throw OutOfRange(others.first.value_or(one).Describe() +
                   " is too small for the first block, whatever the top's width");
}

Rational WidthRules::Least(const GadgetKey& key, const OtherWidths& others) const {
  const SingularValues values(key.gram());
  return Search(values.EstimateLargest(), others,
                [&](const TwoBlocks& room) { return values.AreBelow(room); });
}

Rational WidthRules::Least(const Integer& bound, const OtherWidths& others) const {
  const mpq_class square(bound * bound);
  return Search(square, others, [&](const TwoBlocks& room) { return square < LeastOf(room); });
}

bool WidthRules::Accepts(const GadgetKey& key, const GadgetWidths& widths) const {
  RequireWidths(key, widths);
  const std::optional<PreimageWidths> all = Derive(widths);
  return all && LeastOf(all->room) > 1 && SingularValues(key.gram()).AreBelow(all->room);
}

PreimageWidths WidthRules::Check(const GadgetKey& key, const GadgetWidths& widths) const {
  if (Accepts(key, widths)) return Derive(widths).value();
  const auto& [top, bottom, first] = widths;
  const mpq_class square = std::max(1.0, SingularValues(key.gram()).EstimateLargest() * 1.00001);
  const std::string remedy = SmoothingRemedy(GadgetSmoothing(options_), [&](const Rational& epsilon) {
    const std::optional<PreimageWidths> other = WidthRules(key_, {options_.security, epsilon}).Derive(widths);
    return other && LeastOf(other->room) > square;
  });
  if (first && Accepts(key, {top, bottom})) {
    const auto takes = [&](const Width& other) {
      const TwoBlocks room = Derive({widths.top, widths.bottom, other}).value().room;
      return room.last > 1 && SingularValues(key.gram()).AreBelow(room);
    };
    throw OutOfRange(
        first->Describe() + " is too small for this key's first block: the least first sigma is " +
        LeastTaken(Derive({top, bottom}).value().first_variance, takes).value().ToDecimal() + remedy);
  }
  const std::string beside_first = first ? ", with the first width left at its default" : "";
  if (top == bottom) {
    throw OutOfRange(top.Describe() + " is too small for this key: the least sigma is " +
                     Least(key, {}).ToDecimal() + beside_first + remedy);
  }
  if (!Derive(widths)) throw OutOfRange(NarrowBottom(bottom) + remedy);
  throw OutOfRange(top.Describe() + " is too small for this key's top block, beside " + bottom.Describe() +
                   " for the bottom one: the least sigma is " + Least(key, {bottom, {}}).ToDecimal() +
                   beside_first + remedy);
}

}  // namespace offcenter::internal
