#include "offcenter/ring/limbs/constants.h"

#include <bit>
#include <cmath>

namespace offcenter::internal {
namespace {

// Keeps the product of any two bounds inside the range of a long double, or makes it infinite.
constexpr long kLeastExponent = kZeroFactor + 1;
constexpr long kGreatestExponent = 16000;

// Rounds the midpoint to the nearest multiple of 2^exponent/R^K, and writes its limbs `stride` apart.
class LimbWriter {
 public:
  LimbWriter(Precision precision, long exponent)
      : precision_(precision), shift_(precision.total_bits() - exponent), words_(precision.limbs + 1) {}

  void Write(acb_srcptr value, double* parts, size_t stride) {
    Write(acb_realref(value), parts, 2 * stride);
    Write(acb_imagref(value), parts + stride, 2 * stride);
  }

 private:
  void Write(arb_srcptr value, double* limbs, size_t stride) {
    arf_mul_2exp_si(arb_midref(scaled_), arb_midref(value), shift_);
    arf_get_fmpz(integer_, arb_midref(scaled_), ARF_RND_NEAR);
    fmpz_get_signed_ui_array(words_.data(), static_cast<long>(words_.size()), integer_);
    const long bits = precision_.digit_bits();
    const int64_t half = int64_t{1} << (bits - 1);
    int64_t carry = 0;
    for (size_t i = precision_.limbs, bit = 0; i-- > 0; bit += bits) {
      const __uint128_t window = __uint128_t{words_[bit / 64 + 1]} << 64 | words_[bit / 64];
      const auto digit = static_cast<int64_t>(window >> bit % 64);
      // The first limb keeps all that is left, with its sign.
      const int64_t sum = (i == 0 ? digit : digit & (2 * half - 1)) + carry;
      carry = i == 0 ? 0 : (sum + half) >> bits;
      limbs[i * stride] = static_cast<double>(sum - carry * 2 * half);
    }
  }

  Precision precision_;
  long shift_;
  Ball scaled_;
  Fmpz integer_;
  SecretArray<mp_limb_t> words_;
};

// The least e with 2^e above the radius of `ball`.
long ExponentAbove(const Ball& ball) {
  if (mag_cmp_2exp_si(arb_radref(ball), kLeastExponent) < 0) return kLeastExponent;
  if (mag_cmp_2exp_si(arb_radref(ball), kGreatestExponent - 1) >= 0)
    throw PrecisionExhausted("a factor of the transform is too large");
  return fmpz_get_si(MAG_EXPREF(arb_radref(ball)));
}

LimbFactorBounds BoundsFromArb(const SlotLayout& layout, Precision precision, const double* blocks,
                               long exponent) {
  return MeasureLimbFactor(layout, precision, blocks, exponent,
                           std::ldexp(kFactorError, static_cast<int>(exponent - precision.total_bits())));
}

}  // namespace

std::vector<double> LimbOctant(const SlotLayout& layout, Precision precision) {
  const size_t parts = 2 * precision.limbs;
  std::vector<double> octant(parts * layout.octant_size());
  const Slots roots = UnitRoots(2 * layout.n(), layout.octant_size(), precision.total_bits() + 45);
  LimbWriter writer(precision, 0);
  for (size_t m = 0; m < roots.size(); ++m) {
    for (const arb_srcptr part : {acb_realref(roots[m]), acb_imagref(roots[m])}) {
      if (mag_cmp_2exp_si(arb_radref(part), -precision.total_bits() - kRadiusBits) > 0)
        throw PrecisionExhausted("a root of unity is not accurate to its last limb");
    }
    writer.Write(roots[m], &octant[parts * m], 1);
  }
  return octant;
}

FastFactor LimbFactor(const SlotLayout& layout, Precision precision, const Slots& slots, const Ball& scale,
                      const Ball& size) {
  const long bits = precision.total_bits();
  Ball inverse_scale = scale;
  arb_mul_2exp_si(inverse_scale, inverse_scale, -std::countr_zero(layout.n()));
  // In the radii of two balls: the exponent must cover each slot, and leave each radius as small as
  // kRadiusBits says.
  Ball reach;
  Ball one_slot;
  arb_mul(one_slot, size, inverse_scale, 64);
  arb_get_mag(arb_radref(reach), one_slot);
  Slots scaled(layout.n());
  for (size_t slot = 0; slot < layout.n(); ++slot) {
    acb_mul_arb(scaled[slot], slots[slot], inverse_scale, bits + 32);
    acb_get_mag(arb_radref(one_slot), scaled[slot]);
    mag_max(arb_radref(reach), arb_radref(reach), arb_radref(one_slot));
    mag_max(arb_radref(one_slot), arb_radref(acb_realref(scaled[slot])),
            arb_radref(acb_imagref(scaled[slot])));
    mag_mul_2exp_si(arb_radref(one_slot), arb_radref(one_slot), bits + kRadiusBits);
    mag_max(arb_radref(reach), arb_radref(reach), arb_radref(one_slot));
  }
  // A size that is a power of two gets one exponent, on whichever side of it Arb's bound falls.
  mag_set_d(arb_radref(one_slot), 1.01);
  mag_mul(arb_radref(reach), arb_radref(reach), arb_radref(one_slot));
  const long exponent = ExponentAbove(reach);

  SecretArray<double> blocks(2 * precision.limbs * layout.n());
  LimbWriter writer(precision, exponent);
  for (size_t place = 0; place < layout.n(); ++place)
    writer.Write(scaled[layout.slot_at()[place]], &blocks[layout.Offset(place, precision.limbs)],
                 layout.lanes());
  const LimbFactorBounds bounds = BoundsFromArb(layout, precision, blocks.data(), exponent);
  return {std::move(blocks), bounds};
}

// The further limbs add less than 1 to each part of the first.
LimbFactorBounds MeasureLimbFactor(const SlotLayout& layout, Precision precision, const double* blocks,
                                   long exponent, long double error) {
  double sum_of_squares = 0;
  double largest_square = 0;
  for (size_t place = 0; place < layout.n(); ++place) {
    const double* parts = blocks + layout.Offset(place, precision.limbs);
    const double re = std::abs(parts[0]) + 1;
    const double im = std::abs(parts[layout.lanes()]) + 1;
    sum_of_squares += re * re + im * im;
    largest_square = std::max(largest_square, re * re + im * im);
  }
  const long double unit = std::ldexp(1 + 0x1p-20L, static_cast<int>(exponent - precision.digit_bits()));
  return {exponent, std::sqrt(largest_square) * unit, std::sqrt(sum_of_squares) * unit, error};
}

void SaveLimbFactor(const SlotLayout& layout, Precision precision, const FastFactor& factor, Table& leading,
                    Table& last) {
  const bool is_zero = factor.blocks.empty();
  leading.AddInteger(is_zero ? kZeroFactor : std::get<LimbFactorBounds>(factor.bounds).exponent);
  for (const uint32_t place : layout.PlaceOfEachSlot()) {
    for (size_t part = 0; part < 2 * precision.limbs; ++part) {
      const double limb =
          is_zero ? 0 : factor.blocks[layout.Offset(place, precision.limbs) + part * layout.lanes()];
      (part + 2 < 2 * precision.limbs ? leading : last).AddInteger(static_cast<int64_t>(limb));
    }
  }
}

FastFactor LoadLimbFactor(const SlotLayout& layout, Precision precision, const Table& leading,
                          const Table& last, size_t index) {
  const size_t first = index * SavedLeadingLimbs(layout, precision);
  const long exponent = leading.IntegerAt(first, kZeroFactor, kGreatestExponent);
  const int64_t half = int64_t{1} << (precision.digit_bits() - 1);
  const size_t leading_parts = 2 * precision.limbs - 2;
  SecretArray<double> blocks(2 * precision.limbs * layout.n());
  for (size_t place = 0; place < layout.n(); ++place) {
    const size_t slot = layout.slot_at()[place];
    double* parts = &blocks[layout.Offset(place, precision.limbs)];
    for (size_t part = 0; part < leading_parts + 2; ++part) {
      const int64_t limit = part < 2 ? 2 * half : half;
      parts[part * layout.lanes()] = static_cast<double>(
          part < leading_parts ? leading.IntegerAt(first + 1 + slot * leading_parts + part, -limit, limit)
                               : last.IntegerAt(2 * (index * layout.n() + slot) + part % 2, -limit, limit));
    }
  }
  const LimbFactorBounds bounds = BoundsFromArb(layout, precision, blocks.data(), exponent);
  if (bounds.largest > std::ldexp(1.0L, static_cast<int>(exponent))) leading.RefuseEntry(first);
  return {std::move(blocks), bounds};
}

}  // namespace offcenter::internal
