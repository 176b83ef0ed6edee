#include "offcenter/peikert/methods/klein/offsets.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/dynamic/series_bound.h"

#include "offcenter/peikert/methods/klein/leaf.h"

namespace offcenter::internal::klein {

namespace {

double MeanOf(std::span<const PairWidth> widths) {
  double sum = 0;
  for (const PairWidth& width : widths) sum += width.sigma.high;
  return sum / static_cast<double>(widths.size());
}

template <typename T>
void SpreadWidths(std::span<const PairWidth> widths, size_t lanes, size_t size, SecretArray<T>& out) {
  out.assign(size, std::numeric_limits<T>::quiet_NaN());
  for (size_t step = 0; step < widths.size(); ++step) {
    const double sigma = widths[step].sigma.high;
    if (sigma >= dynamic::series::kLeastSigma) std::fill_n(&out[step * lanes], lanes, static_cast<T>(sigma));
  }
}

}  // namespace

// A group of words is a block of the stream.
Offsets::Offsets(std::span<const PairWidth> widths, const OffsetKernels& kernels)
    : widths_(widths),
      kernels_(kernels),
      is_coarse_(MeanOf(widths) <= CoarseKernels::kGreatestMeanWidth),
      padded_steps_((widths.size() + CoarseKernels::kGroup - 1) / CoarseKernels::kGroup *
                    CoarseKernels::kGroup) {
  static_assert(CoarseKernels::kGroup * Digits::kLeadingBytes == kSalsa20Block);
}

void Offsets::SetLanes(size_t lanes) {
  lanes_ = lanes;
  const size_t size = std::max(leading_.size(), padded_steps_ * lanes);
  stream_.resize(size);
  leading_.resize(size);
  middles_.resize(size);
  radii_.resize(size);
  if (is_coarse_) return SpreadWidths(widths_, lanes, padded_steps_ * lanes, coarse_widths_);
  SpreadWidths(widths_, lanes, padded_steps_ * lanes, fine_widths_);
}

void Offsets::Fill(std::span<const Key* const> keys, size_t lanes) {
  keys_ = keys;
  if (lanes != lanes_) SetLanes(lanes);
  uint32_t* rows = lanes == 1 ? leading_.data() : stream_.data();
  for (size_t lane = 0; lane < lanes; ++lane) {
    uint32_t* row = rows + lane * padded_steps_;
    if (lane < keys.size()) {
      Salsa20(*keys[lane], 0, 0, {reinterpret_cast<uint8_t*>(row), Digits::kLeadingBytes * padded_steps_});
    } else {
      std::copy_n(rows, padded_steps_, row);
    }
  }
  if (lanes > 1) kernels_.coarse.transpose(rows, lanes, padded_steps_, leading_.data());
  if (is_coarse_) {
    return kernels_.coarse.enclose(coarse_widths_.data(), leading_.data(), padded_steps_ * lanes,
                                   middles_.data(), radii_.data());
  }
  constexpr size_t kBatch = dynamic::SeriesBatch::kMaxSize;
  const size_t count = widths_.size() * lanes;
  for (size_t done = 0; done < count; done += kBatch) {
    const dynamic::SeriesBatch batch{&fine_widths_[done], 1, nullptr,
                                     reinterpret_cast<uint8_t*>(&leading_[done]),
                                     std::min(kBatch, count - done)};
    kernels_.series->enclose(*kernels_.series->table, batch, &middles_[done], &radii_[done]);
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

  const Settled settled = Settle(widths_[step], fraction, {keys_[lane], step, leading_[place]});
  const int64_t small = settled.value % (1 << 16);
  const DoublePair large = dynamic::ExactSum(whole, static_cast<double>(settled.value - small));
  return {dynamic::ExactSum(large.high, large.low + more + static_cast<double>(small)), settled.margin};
}

}  // namespace offcenter::internal::klein
