#include "offcenter/peikert/methods/klein/fast_route.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace offcenter::internal::klein {
namespace {

// The sum leaves the nearest integer in the low bits, and the difference of two such words is that of the
// integers.
uint64_t Biased(double value) { return std::bit_cast<uint64_t>(value + 0x1.8p52); }

// The second part is below 2^48, so it is rounded by 1/32 at most.
__int128 Nearest(double high, double low) {
  const double whole = std::rint(high);
  const auto rest = static_cast<int64_t>(Biased((high - whole) + low) - Biased(0));
  return (std::abs(whole) < 0x1p63 ? static_cast<int64_t>(whole) : static_cast<__int128>(whole)) + rest;
}

}  // namespace

void IntegerWriter::Write(size_t first, size_t count, PairBlock<const double> row) const {
  const size_t shifted =
      coset_ == nullptr ? 0 : std::clamp(coset_->zero_from(), first, first + count) - first;
  const double* center = shifted == 0 ? nullptr : &coset_->high()[first];
  const size_t step = row.column_step;
  if (!paired_) {
    uint64_t* out = words_ + first;
    for (size_t i = 0; i < shifted; ++i) out[i] = Biased(row.high[i * step]) - Biased(center[i]);
    for (size_t i = shifted; i < count; ++i) out[i] = Biased(row.high[i * step]) - Biased(0);
    return;
  }
  const std::span<const double> low = shifted == 0 ? std::span<const double>() : coset_->low();
  for (size_t i = 0; i < count; ++i) {
    __int128 value = Nearest(row.high[i * step], row.high[i * step + row.gap]);
    if (i < shifted) value -= Nearest(center[i], low.empty() ? 0 : low[first + i]);
    std::memcpy(words_ + 2 * (first + i), &value, sizeof value);
  }
}

}  // namespace offcenter::internal::klein
