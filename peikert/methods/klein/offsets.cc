#include "offcenter/peikert/methods/klein/offsets.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "offcenter/sampler/core/salsa20.h"

namespace offcenter::internal::klein {
namespace {

using quantile::PairWidth;

constexpr size_t kLeadingBytes = quantile::Uniform::kLeadingBytes;
constexpr size_t kFloatGroup = quantile::Kernels::kFloatGroup;
// Up to this mean width, floats leave fewer than one draw in 300 open.
constexpr double kGreatestCoarseWidth = 32;

size_t RoundUp(size_t count, size_t group) { return (count + group - 1) / group * group; }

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
    if (sigma >= Leaves::kLeastWide) continue;
    std::fill_n(
        &out[step * lanes], lanes,
        static_cast<T>(sigma >= quantile::series::kLeastSigma ? sigma : quantile::NarrowOffset::kStandIn));
  }
}

}  // namespace

// The coarse kernel may read and write up to a group past what it is asked for.
Offsets::Offsets(const Leaves& leaves, const OffsetKernels& kernels, Wholes wholes)
    : leaves_(leaves),
      kernels_(kernels),
      wholes_(wholes),
      is_coarse_(MeanOf(leaves.pairs) <= kGreatestCoarseWidth),
      padded_steps_(RoundUp(leaves.pairs.size(), kSalsa20Block / kLeadingBytes)),
      leading_(kMaxWindow),
      middles_(kMaxWindow),
      radii_(kMaxWindow) {
  static_assert(kMaxWindow % kFloatGroup == 0);
}

void Offsets::SetLanes(size_t lanes) {
  lanes_ = lanes;
  wide_.resize(std::max(wide_.size(), lanes));
  stream_.resize(std::max(stream_.size(), padded_steps_ * lanes));
  const size_t size = leaves_.pairs.size() * lanes + kFloatGroup;
  if (is_coarse_) return SpreadWidths(leaves_.pairs, lanes, size, coarse_widths_);
  SpreadWidths(leaves_.pairs, lanes, size, fine_widths_);
}

void Offsets::Start(std::span<const Key* const> keys, size_t lanes) {
  keys_ = keys;
  if (lanes != lanes_) SetLanes(lanes);
  for (size_t lane = 0; lane < lanes; ++lane) {
    uint32_t* row = &stream_[lane * padded_steps_];
    if (lane < keys.size()) {
      Salsa20(*keys[lane], 0, 0, {reinterpret_cast<uint8_t*>(row), kLeadingBytes * padded_steps_});
      if (leaves_.has_wide()) wide_[lane].Find(leaves_, *kernels_.ladder, *keys[lane], row);
    } else {
      std::copy_n(stream_.data(), padded_steps_, row);
    }
  }
}

void Offsets::MoveWindow(size_t first_step, size_t steps) {
  first_step_ = first_step;
  kernels_.transpose(&stream_[first_step], padded_steps_, lanes_, steps, leading_.data());
  if (leaves_.in_pairs.size() + leaves_.in_words.size() < leaves_.pairs.size())
    EncloseBySeries(first_step * lanes_, steps * lanes_);
  if (leaves_.narrow.empty() && !leaves_.has_wide()) return;
  for (size_t step = first_step, place = 0; step < first_step + steps; ++step, place += lanes_) {
    const double sigma = leaves_.pairs[step].sigma.high;
    if (sigma < quantile::series::kLeastSigma) {
      const quantile::NarrowOffset narrow = leaves_.narrow[step];
      for (size_t lane = 0; lane < lanes_; ++lane)
        narrow.Rescale(middles_[place + lane], radii_[place + lane]);
    } else if (sigma >= Leaves::kLeastWide) {
      for (size_t lane = 0; lane < keys_.size(); ++lane) {
        middles_[place + lane] = wide_[lane].rests[step].value;
        radii_[place + lane] = wide_[lane].rests[step].radius;
      }
    }
  }
}

void Offsets::EncloseBySeries(size_t first, size_t count) {
  const quantile::Kernels& ladder = *kernels_.ladder;
  if (is_coarse_) {
    return ladder.enclose_coarsely(ladder.coarse, &coarse_widths_[first], leading_.data(),
                                   RoundUp(count, kFloatGroup), middles_.data(), radii_.data());
  }
  constexpr size_t kBatch = quantile::SeriesBatch::kMaxSize;
  for (size_t done = 0; done < count; done += kBatch) {
    const quantile::SeriesBatch batch{&fine_widths_[first + done], 1, nullptr,
                                      reinterpret_cast<uint8_t*>(&leading_[done]),
                                      std::min(kBatch, count - done)};
    ladder.enclose(*ladder.table, batch, &middles_[done], &radii_[done]);
  }
}

// Below 2^100, every low part here is an integer below 2^50, so the value is exact.
Rounded Offsets::Round(size_t step, size_t lane, DoublePair center) const {
  if (!(std::abs(center.high) < 0x1p100)) return {{0, 0}, 0};
  const auto nearest = [](double x) {
    return std::abs(x) < 0x1p51 ? (x + kUnitMagic) - kUnitMagic : std::rint(x);
  };
  const double whole = nearest(center.high);
  const double rest = (center.high - whole) + center.low;
  const double more = nearest(rest);
  const double fraction = rest - more;

  const size_t place = (step - first_step_) * lanes_ + lane;
  const bool is_wide = leaves_.pairs[step].sigma.high >= Leaves::kLeastWide;
  const bool adds_whole = is_wide && wholes_ == Wholes::kInRound;
  const double sum = fraction + middles_[place];
  const double rounded = nearest(sum);
  quantile::Settled settled = {0, 0.5 - radii_[place] - std::abs(sum - rounded)};
  if (settled.margin > kSlimMargin) {
    if (!adds_whole) return {ExactSum(whole, more + rounded), settled.margin};
    settled.value = static_cast<int64_t>(rounded);
  } else {
    const quantile::Uniform p(*keys_[lane], kLeadingBytes * step, leading_[place]);
    settled = is_wide ? wide_[lane].Settle(leaves_, *kernels_.ladder, step, fraction, p)
                      : quantile::Settle(*kernels_.ladder, leaves_.pairs[step], fraction, p);
  }
  if (adds_whole) settled.value += wide_[lane].wholes.int64s()[step];
  const int64_t small = settled.value % (1 << 16);
  const DoublePair large = ExactSum(whole, static_cast<double>(settled.value - small));
  return {ExactSum(large.high, large.low + more + static_cast<double>(small)), settled.margin};
}

}  // namespace offcenter::internal::klein
