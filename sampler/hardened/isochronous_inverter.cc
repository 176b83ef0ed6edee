#include "offcenter/sampler/hardened/isochronous_inverter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/quantile/quantile.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal {
namespace {

// So many cost less one by one than a group of vectors does.
constexpr size_t kMostLoneDraws = 3;

[[noreturn]] void RefuseLargeCenter() {
  throw OutOfRange(
      "isochronous takes centers below 2^62 in magnitude for 64-bit results; pass one exact center for a "
      "result of any size");
}

[[noreturn, gnu::noinline]] void RefuseCenters(std::span<const double> centers) {
  const auto bad = std::find_if(centers.begin(), centers.end(), [](double c) { return !std::isfinite(c); });
  if (bad == centers.end()) RefuseLargeCenter();
  throw InvalidArgument("a center must be finite, got " + std::to_string(*bad) + " at index " +
                        std::to_string(bad - centers.begin()));
}

// Safe: whatever the center, it is 0 except with probability 2^-λ a draw.
bool AnyUndecided(uint64_t flag) { return secret_word::Reveal(flag); }

}  // namespace

IsochronousInverter::IsochronousInverter(const Width& width, int security, const Tables* saved)
    : width_(width),
      table_(IsochronousTable::Build(width, security, saved)),
      range_kernel_(ChooseRangeKernel()),
      kernel_(ChooseIsochronousKernel()),
      lone_kernel_(ChooseLoneKernel(table_)) {}

void IsochronousInverter::RequireCenters(std::span<const double> centers) const {
  const uint64_t is_outside =
      centers.size() == 1 ? RoomOf(centers[0]) >> 63 : range_kernel_(centers.data(), centers.size());
  // Safe: it is 0 for all centers that are not refused.
  if (secret_word::Reveal(is_outside)) RefuseCenters(centers);
}

FixedCenter IsochronousInverter::Fix(const Rational& center) const {
  if (abs(center.mpq()) >= kCenterLimit) RefuseLargeCenter();
  Integer digits = Rational(center.mpq() << (static_cast<long>(kLimbBits) * table_.limbs)).Floor();
  FixedCenter fixed;
  for (int i = table_.limbs - 1; i >= 0; --i, digits >>= kLimbBits) {
    fixed.fraction[i] = mpz_fdiv_ui(digits.get_mpz_t(), kLimbMask + 1);
  }
  fixed.whole = digits.get_si();
  return fixed;
}

int64_t IsochronousInverter::Invert(const uint8_t* bytes, double center) const {
  const int64_t draw = lone_kernel_(table_, bytes, std::bit_cast<uint64_t>(center));
  return AnyUndecided(secret_word::IsZero(draw ^ kUndecided)) ? InvertExactly(bytes, center) : draw;
}

void IsochronousInverter::Invert(const uint8_t* bytes, std::span<const double> centers,
                                 std::span<int64_t> out) const {
  if (out.size() <= kMostLoneDraws) {
    for (size_t i = 0; i < out.size(); ++i) out[i] = Invert(bytes + i * table_.draw_bytes, centers[i]);
    return;
  }
  static constexpr FixedCenter kUnused;
  if (!AnyUndecided(kernel_(table_, bytes, centers.data(), kUnused, out.size(), out.data()))) return;
  for (size_t i = 0; i < out.size(); ++i) {
    if (out[i] == kUndecided) out[i] = InvertExactly(bytes + i * table_.draw_bytes, centers[i]);
  }
}

void IsochronousInverter::Invert(const uint8_t* bytes, const Rational& center, const FixedCenter& fixed,
                                 std::span<int64_t> out) const {
  if (!AnyUndecided(kernel_(table_, bytes, nullptr, fixed, out.size(), out.data()))) return;
  for (size_t i = 0; i < out.size(); ++i) {
    if (out[i] == kUndecided) out[i] = InvertExactly(bytes + i * table_.draw_bytes, center);
  }
}

int64_t IsochronousInverter::InvertExactly(const uint8_t* bytes, const Rational& center) const {
  std::vector<uint8_t> digits(table_.draw_bytes + 1, 0x80);
  std::reverse_copy(bytes, bytes + table_.draw_bytes, digits.begin());
  return ExactQuantile(width_, center, Probability::FromBytes(digits)).get_si();
}

}  // namespace offcenter::internal
