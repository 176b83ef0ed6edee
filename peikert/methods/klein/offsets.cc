#include "offcenter/peikert/methods/klein/offsets.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/dynamic/series_bound.h"

#include "offcenter/peikert/methods/klein/leaf.h"

namespace offcenter::internal::klein {

Offsets::Offsets(std::span<const PairWidth> widths, const dynamic::SeriesKernels& series)
    : widths_(widths), series_(series), stream_((widths.size() + 15) / 16 * 16) {}

void Offsets::Fill(std::span<const Key* const> keys, size_t lanes) {
  const size_t steps = widths_.size();
  keys_ = keys;
  if (lanes != lanes_) {
    lanes_ = lanes;
    leading_.resize(std::max(leading_.size(), steps * lanes));
    for (SecretArray<double>* array : {&lane_widths_, &middles_, &radii_}) array->resize(leading_.size());
    for (size_t step = 0; step < steps; ++step) {
      const double sigma = widths_[step].sigma.high;
      std::fill_n(&lane_widths_[step * lanes], lanes,
                  sigma >= dynamic::series::kLeastSigma ? sigma : std::numeric_limits<double>::quiet_NaN());
    }
  }
  for (size_t lane = 0; lane < lanes; ++lane) {
    if (lane < keys.size()) {
      Salsa20(*keys[lane], 0, 0, {reinterpret_cast<uint8_t*>(stream_.data()), 4 * stream_.size()});
    }
    for (size_t step = 0; step < steps; ++step) leading_[step * lanes + lane] = stream_[step];
  }
  constexpr size_t kBatch = dynamic::SeriesBatch::kMaxSize;
  for (size_t done = 0; done < steps * lanes; done += kBatch) {
    const dynamic::SeriesBatch batch{&lane_widths_[done], 1, nullptr,
                                     reinterpret_cast<uint8_t*>(&leading_[done]),
                                     std::min(kBatch, steps * lanes - done)};
    series_.enclose(*series_.table, batch, &middles_[done], &radii_[done]);
  }
}

// Below 2^100, every low part here is an integer below 2^50, so the value is exact.
Rounded Offsets::Round(size_t step, size_t lane, DoublePair center) const {
  if (!(std::abs(center.high) < 0x1p100)) return {{0, 0}, 0};
  const double whole = std::rint(center.high);
  const double rest = (center.high - whole) + center.low;
  const double more = std::rint(rest);
  const double fraction = rest - more;

  const size_t place = step * lanes_ + lane;
  const double sum = fraction + middles_[place];
  const double nearest = std::rint(sum);
  const double margin = 0.5 - radii_[place] - std::abs(sum - nearest);
  if (margin > kSlimMargin) return {dynamic::ExactSum(whole, more + nearest), margin};

  const Settled settled =
      Settle(widths_[step], fraction, {keys_[std::min(lane, keys_.size() - 1)], step, leading_[place]});
  const int64_t small = settled.value % (1 << 16);
  const DoublePair large = dynamic::ExactSum(whole, static_cast<double>(settled.value - small));
  return {dynamic::ExactSum(large.high, large.low + more + static_cast<double>(small)), settled.margin};
}

}  // namespace offcenter::internal::klein
