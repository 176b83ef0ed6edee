#include "offcenter/sampler/ziggurat/core_kernel.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/ziggurat/core_kernel.cc"
#include <hwy/foreach_target.h>
// foreach_target.h goes first.
#include <hwy/highway.h>

#include "offcenter/sampler/core/open_lanes-inl.h"
#include "offcenter/sampler/core/plain_loads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::ziggurat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using internal::HWY_NAMESPACE::Assemble;
using internal::HWY_NAMESPACE::OpenLanes;
using Tag = hn::ScalableTag<uint64_t>;
using Vector = hn::Vec<Tag>;
static_assert(kKernelStep % HWY_LANES(int32_t) == 0);

// Reads eight bytes at each of the places `first`, `first` + stride and so on.
class AnyWords {
 public:
  explicit AnyWords(size_t stride) : stride_(stride) {}
  HWY_INLINE Vector operator()(const uint8_t* first) const {
    return Assemble(Tag(), [&](size_t lane) HWY_ATTR { return LoadWord(first + lane * stride_); });
  }

 private:
  size_t stride_;
};

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
// The same from one load, for a stride of at most 8. A lane's bytes past the stride are arbitrary.
class CloseWords {
 public:
  // One shuffle brings each two trials into their 16 bytes of the vector, and a second one parts them.
  explicit CloseWords(size_t stride) {
    HWY_ALIGN int32_t quads[HWY_LANES(int32_t)];
    HWY_ALIGN uint8_t bytes[HWY_LANES(uint8_t)];
    for (size_t i = 0; i < std::size(quads); ++i) quads[i] = static_cast<int32_t>(i / 4 * stride / 2 + i % 4);
    for (size_t lane = 0; lane < HWY_LANES(uint64_t); ++lane) {
      const size_t start = lane / 2 * 2 * stride % 4 + lane % 2 * stride;
      const uint64_t places = (0x0706050403020100 + start * 0x0101010101010101) & 0x0f0f0f0f0f0f0f0f;
      std::memcpy(bytes + 8 * lane, &places, sizeof places);
    }
    quads_ = hn::Load(Quads(), quads);
    bytes_ = hn::Load(Bytes(), bytes);
  }
  HWY_INLINE Vector operator()(const uint8_t* first) const {
    const auto pairs = hn::TableLookupLanes(hn::BitCast(Quads(), hn::LoadU(Bytes(), first)),
                                            hn::IndicesFromVec(Quads(), quads_));
    return hn::BitCast(Tag(), hn::TableLookupBytes(hn::BitCast(Bytes(), pairs), bytes_));
  }

 private:
  using Quads = hn::ScalableTag<int32_t>;
  using Bytes = hn::ScalableTag<uint8_t>;
  static_assert(HWY_LANES(uint8_t) <= kKernelReach);

  hn::Vec<Quads> quads_;
  hn::Vec<Bytes> bytes_;
};
#else
using CloseWords = AnyWords;
#endif

// Of the lower halves of the factors.
HWY_INLINE Vector Product(Vector a, Vector b) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(Tag(), (hn::GetLane(a) & UINT32_MAX) * (hn::GetLane(b) & UINT32_MAX));
#else
  const hn::Repartition<uint32_t, Tag> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

HWY_INLINE auto Signed(Vector value) { return hn::BitCast(hn::RebindToSigned<Tag>(), value); }

// With a count for each lane, which Intel's processors take in one step and a common count in two.
HWY_INLINE Vector ShiftDown(Vector value, int bits) { return value >> hn::Set(Tag(), bits); }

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
  const uint8_t* table = partition.columns().bytes;
  const size_t lanes = hn::Lanes(d);
  const std::conditional_t<kOffset <= Offset::kShort, CloseWords, AnyWords> words(layout.bytes);

  // The columns of a trial's row, with those of the row above in the upper half. The scalar units find them,
  // while the vector units work on earlier trials.
  const uint64_t row_mask = LowBits(UINT64_MAX, layout.row_bits);
  const auto columns_of = [&](const uint8_t* trial) HWY_ATTR {
    uint64_t row =
        (kWide ? LoadWord(trial + position_bits / 8) : LoadWord(trial) >> position_bits) & row_mask;
    if constexpr (kAnyRows) {
      // A row that may be void counts as the last, of which nothing is in the core.
      const uint64_t product = row * layout.rows;
      row = (product & row_mask) < layout.rows ? layout.rows - 1 : product >> layout.row_bits;
    }
    return LoadWord(table + row * sizeof(uint32_t));
  };

  // Twice a column and this margin, in the upper half of a word, must stay below `both`.
  const Vector margin = hn::Set(d, (uint64_t{kWide ? 3 : 1} << 32) - 1);
  OpenLanes<kKernelBatch, hn::MaxLanes(Tag())> open;
  for (size_t i = 0; i < count; i += lanes, trials += lanes * layout.bytes) {
    const Vector both =
        Assemble(d, [&](size_t lane) HWY_ATTR { return columns_of(trials + lane * layout.bytes); });
    const Vector head = words(trials);
    const Vector columns = both & hn::Set(d, UINT32_MAX);
    const Vector product = Product(kWide ? head : head & position_mask, both);
    Vector x = ShiftDown(product, position_bits) - hn::ShiftRight<1>(columns);
    const Vector reach = hn::ShiftLeft<33>(hn::BitCast(d, hn::Abs(Signed(x)))) + margin;
    open.Note(signed_d, i,
              hn::And(Signed(reach) < Signed(both), Signed(columns) < Signed(product & position_mask)));
    if constexpr (kLong || kOffset == Offset::kShort) {
      const Vector offset = ShiftDown(kLong ? words(trials + layout.bytes - 8) : head, offset_start);
      x = ((x << hn::Set(d, offset_bits)) | (kLong ? offset : offset & offset_mask)) - half_column;
    }
    hn::StoreU(x, d, out + i);
  }
  return open.List(count, unsettled);
}

// The same for a short partition, in twice as many lanes. A row with more columns than there are rows is left
// unsettled, since its product overflows.
HWY_NOINLINE size_t SettleShort(const Partition& partition, const uint8_t* trials, size_t count,
                                uint64_t* out, uint16_t* unsettled) {
  const hn::ScalableTag<uint32_t> d;
  const hn::RebindToSigned<decltype(d)> signed_d;
  const auto as_signed = [&](auto value) HWY_ATTR { return hn::BitCast(signed_d, value); };
  const int position_bits = partition.layout().position_bits;
  const auto position_mask = hn::Set(d, LowBits(UINT64_MAX, position_bits));
  const auto rows = hn::Set(signed_d, static_cast<int32_t>(partition.layout().rows));
  const uint8_t* table = partition.columns().bytes;
  OpenLanes<kKernelBatch, HWY_LANES(uint32_t)> open;
  for (size_t i = 0; i < count; i += hn::Lanes(d), trials += 4 * hn::Lanes(d)) {
    const auto both = Assemble(d, [&](size_t lane) HWY_ATTR {
      return LoadQuad(table + size_t{LoadQuad(trials + 4 * lane) >> position_bits} * sizeof(uint16_t));
    });
    const auto head = hn::LoadU(d, reinterpret_cast<const uint32_t*>(trials));
    const auto columns = both & hn::Set(d, UINT16_MAX);
    const auto product = (head & position_mask) * columns;
    const auto x = as_signed((product >> hn::Set(d, position_bits)) - hn::ShiftRight<1>(columns));
    const auto is_in_core = hn::ShiftLeft<1>(hn::Abs(x)) < as_signed(hn::ShiftRight<16>(both));
    const auto is_valid = as_signed(columns) < as_signed(product & position_mask);
    open.Note(signed_d, i, hn::And(hn::And(is_in_core, is_valid), as_signed(columns) < rows));
    const hn::RebindToSigned<Tag> words;
    auto* draws = reinterpret_cast<int64_t*>(out + i);
#if HWY_TARGET == HWY_SCALAR
    hn::StoreU(hn::PromoteTo(words, x), words, draws);
#else
    const hn::Half<decltype(signed_d)> half;
    hn::StoreU(hn::PromoteTo(words, hn::LowerHalf(half, x)), words, draws);
    hn::StoreU(hn::PromoteTo(words, hn::UpperHalf(half, x)), words, draws + hn::Lanes(words));
#endif
  }
  return open.List(count, unsettled);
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
  if (partition.is_short()) return SettleShort;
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
