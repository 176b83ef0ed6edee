// centered_table.h explains the method. Each step runs over a block of draws, so that the searches overlap.
#include <algorithm>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/hardened/centered_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/centered_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/secret/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

constexpr size_t kBlockDraws = 128;

template <int n>
struct alignas(64) Block {
  uint32_t limbs[n][kBlockDraws];  // of p, and then of A as the table holds them
  uint32_t positive[kBlockDraws];  // all ones where p > 1/2
  uint32_t magnitude[kBlockDraws];
};

// Returns `count` rounded up to whole vectors.
template <int n>
HWY_INLINE size_t ReadDraws(const CenteredTable& table, const uint8_t* bytes, size_t count, Block<n>& block) {
  const Halves d;
  const size_t size = (count + kHalves - 1) / kHalves * kHalves;
  const size_t stride = table.draw_bytes;
  for (int i = 0; i < n; ++i) hn::Store(hn::Zero(d), d, &block.limbs[i][size - kHalves]);
  const uint8_t* upper = bytes + table.FirstByte(1);
#pragma GCC unroll 4
  for (size_t j = 0; j < count; ++j) {
    std::memcpy(&block.limbs[0][j], bytes + j * stride, 4);
#pragma GCC unroll 10
    for (size_t i = 1; i < n; ++i) std::memcpy(&block.limbs[i][j], upper + j * stride + 4 * (i - 1), 4);
  }
  for (size_t j = 0; j < size; j += kHalves) {
    const HalfVector positive = LessHalves(hn::Load(d, &block.limbs[n - 1][j]), hn::Zero(d));
    hn::Store(positive, d, &block.positive[j]);
    hn::Store(hn::Zero(d), d, &block.magnitude[j]);
    for (int i = 0; i < n; ++i)
      hn::Store(hn::Load(d, &block.limbs[i][j]) ^ positive ^ hn::Set(d, 0x80000000), d, &block.limbs[i][j]);
  }
  return size;
}

// Appends a bit to each magnitude. Every one of the step's entries passes through a register.
template <int n>
HWY_INLINE void Step(const CenteredTable::Row* rows, size_t entries, size_t size, Block<n>& block) {
  const Halves d;
  for (size_t j = 0; j < size; j += kHalves) {
    const HalfVector index = hn::Load(d, &block.magnitude[j]);
    const HalfVector lane = index & hn::Set(d, kHalves - 1);
    HalfVector start = index ^ lane;
    HalfVector threshold[n];
#pragma GCC unroll 10
    for (int i = 0; i < n; ++i) threshold[i] = hn::Zero(d);
    for (size_t first = 0; first < entries; first += kHalves, start = start - hn::Set(d, kHalves)) {
      const HalfVector here = EqualHalves(start, hn::Zero(d));
      const CenteredTable::Row* group = rows + first / CenteredTable::kRowSize * n;
#pragma GCC unroll 10
      for (int i = 0; i < n; ++i) {
        threshold[i] =
            threshold[i] | (here & Shuffle(&group[i].entries[first % CenteredTable::kRowSize], lane));
      }
    }
    HalfVector below = hn::Zero(d);
#pragma GCC unroll 10
    for (int i = 0; i < n; ++i) {
      const HalfVector limb = hn::Load(d, &block.limbs[i][j]);
      below = LessHalves(limb, threshold[i]) | (EqualHalves(limb, threshold[i]) & below);
    }
    hn::Store(index + index - below, d, &block.magnitude[j]);
  }
}

template <int n>
void Invert(const CenteredTable& table, const uint8_t* bytes, size_t count, int32_t* out) {
  const Halves d;
  Block<n> block;
  for (size_t done = 0; done < count; done += kBlockDraws) {
    const size_t draws = std::min(kBlockDraws, count - done);
    const size_t size = ReadDraws(table, bytes + done * table.draw_bytes, draws, block);
    const CenteredTable::Row* rows = table.rows.data();
    for (const size_t entries : table.sizes) {
      Step(rows, entries, size, block);
      rows += (entries + CenteredTable::kRowSize - 1) / CenteredTable::kRowSize * n;
    }
    for (size_t j = 0; j < size; j += kHalves) {
      const HalfVector positive = hn::Load(d, &block.positive[j]);
      hn::Store(positive - (hn::Load(d, &block.magnitude[j]) ^ positive), d, &block.magnitude[j]);
    }
    std::memcpy(out + done, block.magnitude, draws * sizeof(int32_t));
  }
}

template <int n>
CenteredKernel WithLimbs(int limbs) {
  if constexpr (n < CenteredTable::kMaxLimbs) {
    if (n < limbs) return WithLimbs<n + 1>(limbs);
  }
  return Invert<n>;
}

}  // namespace
}  // namespace offcenter::internal::HWY_NAMESPACE::secret

namespace offcenter::internal::HWY_NAMESPACE {

CenteredKernel CenteredKernelFor(int limbs) { return secret::WithLimbs<2>(limbs); }

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

CenteredKernel ChooseCenteredKernel(const CenteredTable& table) {
  return OFFCENTER_CHOOSE_KERNEL(CenteredKernelFor)(table.limbs());
}

}  // namespace offcenter::internal
#endif
