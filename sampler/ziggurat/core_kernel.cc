#include "offcenter/sampler/ziggurat/core_kernel.h"

#include <algorithm>
#include <bit>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/ziggurat/core_kernel.cc"
#include <hwy/foreach_target.h>
// foreach_target.h goes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::ziggurat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint64_t>;
using Vector = hn::Vec<Tag>;
static_assert(kKernelStep % hn::MaxLanes(Tag()) == 0);

// Lane k gets word(first + k). Plain loads, as a gather instruction is slower than they are on many
// processors.
template <typename D, typename Word>
HWY_INLINE hn::Vec<D> Assemble(D d, size_t first, const Word& word) {
  constexpr size_t kLanes = hn::MaxLanes(D());
  if constexpr (kLanes == 1) {
    return hn::Set(d, word(first));
  } else {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (kLanes == 2) {
      return hn::InterleaveLower(d, hn::Set(d, word(first)), hn::Set(d, word(first + 1)));
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, Assemble(half, first + kLanes / 2, word), Assemble(half, first, word));
    }
#endif
  }
}

// The columns of a trial's row, and in the upper half those of the row above.
template <bool kWide, bool kAnyRows>
HWY_INLINE uint64_t ColumnsOf(const Layout& layout, const uint32_t* columns, const uint8_t* trial) {
  const uint64_t row_mask = LowBits(UINT64_MAX, layout.row_bits);
  uint64_t row = (kWide ? LoadWord(trial + 4) : LoadWord(trial) >> layout.position_bits) & row_mask;
  if constexpr (!kAnyRows) return LoadWord(columns + row);
  row *= layout.rows;
  // A row that may be void counts as an empty one.
  return (row & row_mask) < layout.rows ? 0 : LoadWord(columns + (row >> layout.row_bits));
}

// Of factors below 2^32.
HWY_INLINE Vector Product(Vector a, Vector b) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(Tag(), hn::GetLane(a) * hn::GetLane(b));
#else
  const hn::Repartition<uint32_t, Tag> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

// Where a trial's offset is: nowhere, in its first eight bytes, in its last eight, or left to the caller.
enum class Offset { kNone, kShort, kLong, kLeftOut };

// Partition::Locate, Partition::InCore and Layout::Value, modulo 2^64.
template <Offset kOffset, bool kAnyRows>
HWY_NOINLINE size_t Settle(const Partition& partition, const uint8_t* trials, size_t count, uint64_t* out,
                           uint16_t* unsettled) {
  constexpr bool kWide = kOffset != Offset::kNone;
  constexpr bool kLong = kOffset == Offset::kLong;
  const Tag d;
  const hn::RebindToSigned<Tag> signed_d;
  const Layout layout = partition.layout();
  const int position_bits = kWide ? Layout::kMaxPositionBits : layout.position_bits;
  const Vector position_mask = hn::Set(d, LowBits(UINT64_MAX, position_bits));
  const int offset_bits = kOffset == Offset::kLeftOut ? 0 : layout.offset_bits;
  const Vector offset_mask = hn::Set(d, LowBits(UINT64_MAX, offset_bits));
  const Vector half_column = hn::Set(d, (uint64_t{1} << offset_bits) / 2);
  const int offset_start = kLong ? 64 - offset_bits : layout.row_bits + position_bits;
  const uint32_t* table = partition.columns().data();
  const size_t lanes = hn::Lanes(d);
  const auto words = [&](const uint8_t* first) HWY_ATTR {
    return Assemble(d, 0, [&](size_t lane) HWY_ATTR { return LoadWord(first + lane * layout.bytes); });
  };
  const auto rows = [&](const uint8_t* first) HWY_ATTR {
    return Assemble(d, 0, [&](size_t lane) HWY_ATTR {
      return ColumnsOf<kWide, kAnyRows>(layout, table, first + lane * layout.bytes);
    });
  };
  size_t listed = 0;
  // The table is read a round ahead, so that the arithmetic does not wait for two loads in a row.
  Vector next = rows(trials);
  for (size_t i = 0; i < count; i += lanes, trials += lanes * layout.bytes) {
    const Vector both = next;
    if (HWY_LIKELY(i + lanes < count)) next = rows(trials + lanes * layout.bytes);
    const Vector head = words(trials);
    const Vector columns = both & hn::Set(d, UINT32_MAX);
    const Vector product = Product(head & position_mask, columns);
    Vector x = hn::ShiftRightSame(product, position_bits) - hn::ShiftRight<1>(columns);
    // The trial is settled if none of these differences is negative.
    const Vector room = hn::ShiftRight<32>(both) - hn::Set(d, kWide ? 3 : 1);
    const Vector signs = (room - (x + x)) | (room + (x + x)) | ((product & position_mask) - columns);
    if constexpr (kLong || kOffset == Offset::kShort) {
      const Vector offset = hn::ShiftRightSame(kLong ? words(trials + layout.bytes - 8) : head, offset_start);
      x = hn::ShiftLeftSame(x, offset_bits) + (offset & offset_mask) - half_column;
    }
    hn::StoreU(x, d, out + i);
    const auto open = hn::BitCast(signed_d, signs) < hn::Zero(signed_d);
    if (HWY_LIKELY(hn::AllFalse(signed_d, open))) continue;
    uint8_t bits[8];
    hn::StoreMaskBits(signed_d, open, bits);
    for (unsigned left = bits[0]; left != 0; left &= left - 1) {
      unsettled[listed++] = static_cast<uint16_t>(i + std::countr_zero(left));
    }
  }
  return listed;
}

// Draws of several words. Their columns wait at the end of `out`, where no draw reaches them before its turn.
// kLowWords is that of Layout::Value where it is small enough to unroll, and otherwise negative.
template <int kLowWords, bool kAnyRows>
size_t SettleWords(const Partition& partition, const uint8_t* trials, size_t count, uint64_t* out,
                   uint16_t* unsettled) {
  const size_t words = partition.words();
  uint64_t* columns = out + count * (words - 1);
  const size_t listed = Settle<Offset::kLeftOut, kAnyRows>(partition, trials, count, columns, unsettled);
  Layout layout = partition.layout();
  if constexpr (kLowWords >= 0) layout.offset_bits = 64 * kLowWords + ((layout.offset_bits - 1) & 63) + 1;
  for (size_t i = 0; i < count; ++i, trials += layout.bytes, out += words) {
    layout.Value(trials, static_cast<int64_t>(columns[i]), std::span(out, words));
  }
  return listed;
}

template <bool kAnyRows>
CoreKernel ForLayout(const Partition& partition) {
  const Layout& layout = partition.layout();
  if (partition.words() > 1) {
    constexpr CoreKernel kKernels[] = {SettleWords<0, kAnyRows>, SettleWords<1, kAnyRows>,
                                       SettleWords<2, kAnyRows>, SettleWords<3, kAnyRows>,
                                       SettleWords<4, kAnyRows>, SettleWords<-1, kAnyRows>};
    return kKernels[std::min((layout.offset_bits - 1) / 64, 5)];
  }
  if (layout.offset_bits == 0) return Settle<Offset::kNone, kAnyRows>;
  return layout.bytes > 8 ? Settle<Offset::kLong, kAnyRows> : Settle<Offset::kShort, kAnyRows>;
}

CoreKernel KernelFor(const Partition& partition) {
  return std::has_single_bit(partition.layout().rows) ? ForLayout<false>(partition)
                                                      : ForLayout<true>(partition);
}

}  // namespace
}  // namespace offcenter::internal::ziggurat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::ziggurat {

CoreKernel ChooseCoreKernel(const Partition& partition) {
  return OFFCENTER_CHOOSE_KERNEL(KernelFor)(partition);
}

}  // namespace offcenter::internal::ziggurat
#endif
