#include "offcenter/sampler/hardened/isochronous_inverter.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::internal {
namespace {

// So many cost less one by one than a group of vectors does.
constexpr size_t kMostLoneDraws = 3;

uint64_t NewIdentity() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

[[noreturn]] void RefuseLargeCenter() {
  throw OutOfRange(
      "isochronous takes centers below 2^62 in magnitude for 64-bit results; pass one exact center for a "
      "result of any size");
}

}  // namespace

void IsochronousInverter::RefuseCenters(std::span<const double> centers) {
  const auto bad = std::find_if(centers.begin(), centers.end(), [](double c) { return !std::isfinite(c); });
  if (bad == centers.end()) RefuseLargeCenter();
  throw InvalidArgument("a center must be finite, got " + std::to_string(*bad) + " at index " +
                        std::to_string(bad - centers.begin()));
}

IsochronousInverter::IsochronousInverter(const Width& width, int security, const Tables* saved)
    : width_(width),
      table_(IsochronousTable::Build(width, security, saved)),
      range_kernel_(ChooseRangeKernel()),
      kernel_(ChooseIsochronousKernel()),
      lone_kernel_(ChooseLoneKernel(table_)),
      ahead_kernels_(ChooseAheadKernels(table_)),
      identity_(NewIdentity()) {}

void IsochronousInverter::RequireCenters(std::span<const double> centers) const {
  // Safe: it is 0 for all centers that are not refused.
  if (secret_word::Reveal(range_kernel_(centers.data(), centers.size()))) RefuseCenters(centers);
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

bool IsochronousInverter::WorkAhead(const uint8_t* bytes, size_t stride, Rng& rng) const {
  Rng::Ahead& ahead = rng.ahead();
  static_assert(AheadKernels::kMostWords <= std::tuple_size_v<decltype(ahead.words)>);
  // This object must not divide.
  size_t count = AheadKernels::kMostDraws;
  while ((count - 1) * stride > rng.ready_bytes()) --count;
  if (count < AheadKernels::kMostDraws / 2) return false;
  ahead.is_written = true;
  ahead_kernels_.prepare(table_, bytes, stride, count, ahead.words.data());
  ahead.next = 0;
  ahead.end = count;
  return true;
}

int64_t IsochronousInverter::InvertExactly(const uint8_t* bytes, double center) const {
  return InvertExactly(bytes, Rational(center));
}

int64_t IsochronousInverter::InvertExactly(const uint8_t* bytes, const Rational& center) const {
  std::vector<uint8_t> digits(table_.draw_bytes + 1, 0x80);
  std::reverse_copy(bytes, bytes + table_.draw_bytes, digits.begin());
  return ExactQuantile(width_, center, Probability::FromBytes(digits)).get_si();
}

}  // namespace offcenter::internal
