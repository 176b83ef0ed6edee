// Moves rows of draws into the slots of a Sieve and back. Every row passes by every slot, so no branch or
// address shows which are taken. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_SLOTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_SLOTS_INL_H_
#undef OFFCENTER_SLOTS_INL_H_
#else
#define OFFCENTER_SLOTS_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/hardened/tails-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

class Slots {
 public:
  // Gives the slots to the first rows that have a kUndecided. There is at least one whole row of draws.
  HWY_INLINE Slots(size_t slots, const uint64_t* draws, size_t count)
      : slots_(slots), rows_((count + kRowDraws - 1) / kRowDraws), last_start_(count - kRowDraws) {
    // The bit of each row's slot, counted from the top.
    HWY_ALIGN uint64_t slot_bits[Sieve::kMostRows];
    Write(Splat(0), slot_bits + (rows_ - 1) / kLanes * kLanes);
    uint64_t next_bit = uint64_t{1} << 63;
    ForEachRow([&](size_t row, size_t start) HWY_ATTR {
      Vector undecided = Splat(0);
      for (size_t j = 0; j < kRowDraws; j += kLanes)
        undecided = undecided | Doubts(hn::LoadU(Tag(), draws + start + j));
      const uint64_t is_open = AnyLane(undecided);
      slot_bits[row] = next_bit & (0 - is_open);
      next_bit >>= is_open;
    });
    for (size_t slot = 0; slot < slots_; ++slot) {
      for (size_t row = 0; row < rows_; row += kLanes)
        Write(IsNegative(hn::ShiftLeftSame(Read(slot_bits + row), static_cast<int>(slot))),
              holds_[slot] + row);
    }
  }

  // Copies `size` ≥ 8 bytes for each draw. An empty slot gets zeros.
  HWY_INLINE void Fill(const void* from, size_t size, void* to) const {
    const size_t row_bytes = kRowDraws * size;
    // Each load serves two slots. An odd one out is its own partner.
    for (size_t slot = 0; slot < slots_; slot += 2) {
      const size_t partner = std::min(slot + 1, slots_ - 1);
      for (size_t done = 0; done < row_bytes; done += sizeof(Vector)) {
        const size_t offset = std::min(done, row_bytes - sizeof(Vector));
        Vector first = Splat(0);
        Vector second = Splat(0);
        ForEachRow([&](size_t row, size_t start) HWY_ATTR {
          const Vector bytes = LoadBytes(static_cast<const uint8_t*>(from) + offset + start * size);
          first = first | (Has(row, slot) & bytes);
          second = second | (Has(row, partner) & bytes);
        });
        std::memcpy(static_cast<uint8_t*>(to) + slot * row_bytes + offset, &first.raw, sizeof(Vector));
        std::memcpy(static_cast<uint8_t*>(to) + partner * row_bytes + offset, &second.raw, sizeof(Vector));
      }
    }
  }

  // Writes each slot's draws over those of its row. Returns nonzero if some draw is kUndecided even then.
  HWY_INLINE uint64_t Return(const uint64_t* slot_draws, uint64_t* draws) const {
    Vector undecided = Splat(0);
    for (size_t slot = 0; slot < slots_; slot += 2) {
      const size_t partner = std::min(slot + 1, slots_ - 1);
      // Only the last pass counts.
      undecided = Splat(0);
      ForEachRow([&](size_t row, size_t start) HWY_ATTR {
        for (size_t j = 0; j < kRowDraws; j += kLanes) {
          Vector draw = hn::LoadU(Tag(), draws + start + j);
          draw = Select(Has(row, slot), Read(slot_draws + slot * kRowDraws + j), draw);
          draw = Select(Has(row, partner), Read(slot_draws + partner * kRowDraws + j), draw);
          hn::StoreU(draw, Tag(), draws + start + j);
          undecided = undecided | Doubts(draw);
        }
      });
    }
    return AnyLane(undecided);
  }

 private:
  static constexpr size_t kRowDraws = Sieve::kRowDraws;
  static_assert(kRowDraws % kLanes == 0 && kUndecided == INT64_MIN);

  // Negative where a draw is kUndecided, as no other number is both negative and so once negated.
  static HWY_INLINE Vector Doubts(Vector draws) { return draws & Opaque(Splat(0) - draws); }

  static HWY_INLINE Vector LoadBytes(const uint8_t* bytes) {
    Vector vector = Splat(0);
    std::memcpy(&vector.raw, bytes, sizeof(Vector));
    return vector;
  }

  // Calls take(row, its first draw). The last row ends with the draws, and so may overlap the one before. A
  // draw that lies in both may take two slots, but no later row misses the second.
  template <typename Take>
  HWY_INLINE void ForEachRow(const Take& take) const {
    const size_t last = rows_ - 1;
#pragma GCC unroll 2
    for (size_t row = 0; row < last; ++row) take(row, row * kRowDraws);
    take(last, last_start_);
  }

  HWY_INLINE Vector Has(size_t row, size_t slot) const { return Splat(holds_[slot][row]); }

  HWY_ALIGN uint64_t holds_[Sieve::kMostSlots][Sieve::kMostRows];  // all ones where the slot holds the row
  size_t slots_;
  size_t rows_;
  size_t last_start_;
};

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
