// Evaluates the isochronous sampler's polynomials over a block of draws. Internal; compiled once for each
// Highway target.
//
// Horner's rule takes g ≤ kMaxPower coefficients at a time: sum ← sum·x^g + c·x^(g-1) + ... + c'. So it
// carries once for all of them, and a coefficient goes from the table straight into a product.
#if defined(OFFCENTER_HORNER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_HORNER_INL_H_
#undef OFFCENTER_HORNER_INL_H_
#else
#define OFFCENTER_HORNER_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/in_order-inl.h"
#include "offcenter/sampler/hardened/isochronous_table.h"
#include "offcenter/sampler/secret/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

static_assert(kSegmentBits == kRowBits && alignof(LimbRow) == sizeof(LimbRow));

constexpr size_t kLanes = hn::MaxLanes(Tag());
// One pick from the table serves two vectors of draws.
constexpr size_t kPair = 2 * kLanes;
constexpr size_t kBlockDraws = 64;

using Column = uint64_t[kBlockDraws];

// In each long number, the high half of the top limb is junk.
struct alignas(64) Evaluation {
  Column power[kMaxPower][kMaxLimbs];  // x, x², ..., most significant limb first
  Column sum[kMaxLimbs];               // least significant limb first
  Column segment;
};

HWY_INLINE Vector Limb(Vector value) { return value & Splat(kLimbMask); }
HWY_INLINE Vector Carry(Vector value) { return hn::ShiftRight<kLimbBits>(value); }

// A sum of products of n-limb numbers with powers of x, before its carries. Column d has the weight of limb
// d - 1, and lighter products are left out.
//
// The top limbs of a step's factors add up to less than 2^31 in magnitude, and the other products are at most
// about 2^56 each, so a column is below 2^62 in magnitude. Adding 2^62 to it lets an unsigned shift take the
// carry, which AVX2 has no signed shift for; the next column takes the 2^34 back.
template <int n>
class Products {
 public:
  static_assert(8 + kMaxPower * (n - 1) < 63);

  HWY_INLINE Products() {
#pragma GCC unroll 11
    for (int d = 0; d < n; ++d) columns_[d] = Splat(d == 0 ? kBias : kLaterBias);
  }

  // Starts limb i < n - 1 at a value below 2^32. Call it before Add.
  HWY_INLINE void Start(int i, Vector limb) { columns_[i + 1] = InOrder(limb | Splat(kLaterBias)); }

  // Adds limb i of a factor, times the power of the draws from j on.
  HWY_INLINE void Add(int i, Vector limb, const Column* power, size_t j) {
#pragma GCC unroll 11
    for (int d = 0; d <= i; ++d) columns_[d] = InOrder(columns_[d] + Product(limb, Read(power[i - d] + j)));
  }

  // Limb i of the result. Call it for i = 0, 1, ... in turn.
  HWY_INLINE Vector Finish(int i) {
    if (i == n - 1) return Carry(columns_[i]);
    columns_[i + 1] = columns_[i + 1] + Carry(columns_[i]);
    return Limb(columns_[i + 1]);
  }

 private:
  static constexpr uint64_t kBias = uint64_t{1} << 62;
  static constexpr uint64_t kLaterBias = kBias - (kBias >> kLimbBits);

  Vector columns_[n];
};

// Fills in the higher powers, with as many limbs as x has.
template <int n>
void RaisePowers(int limbs, size_t size, Evaluation& state) {
  if constexpr (n < kMaxLimbs) {
    if (n < limbs) return RaisePowers<n + 1>(limbs, size, state);
  }
  for (int k = 1; k < kMaxPower; ++k) {
    for (size_t j = 0; j < size; j += kLanes) {
      Products<n> products;
#pragma GCC unroll 11
      for (int i = 0; i < n; ++i) products.Add(i, Read(state.power[k - 1][n - 1 - i] + j), state.power[0], j);
#pragma GCC unroll 11
      for (int i = 0; i < n; ++i) Write(products.Finish(i), state.power[k][n - 1 - i] + j);
    }
  }
}

// Takes `count` coefficients of n limbs, for the pair of vectors at j.
template <int n>
HWY_INLINE void HornerStep(const LimbRow* rows, int count, size_t j, Evaluation& state) {
  const size_t next = j + kLanes;
  const Picker pick(Read(state.segment + j) | hn::ShiftLeft<32>(Read(state.segment + next)));
  Products<n> first;
  Products<n> second;
  const LimbRow* last = rows + ptrdiff_t{count - 1} * n;
#pragma GCC unroll 11
  for (int i = 0; i < n - 1; ++i) {
    const Vector both = pick(last[i].segment.data());
    first.Start(i, both & Splat(0xFFFFFFFF));
    second.Start(i, hn::ShiftRight<32>(both));
  }
#pragma GCC unroll 11
  for (int i = 0; i < n; ++i) {
    first.Add(i, Read(state.sum[i] + j), state.power[count - 1], j);
    second.Add(i, Read(state.sum[i] + next), state.power[count - 1], next);
  }
#pragma GCC unroll 1
  for (int k = count - 2; k >= 0; --k, rows += n) {
#pragma GCC unroll 11
    for (int i = 0; i < n; ++i) {
      const Vector both = pick(rows[i].segment.data());
      first.Add(i, both, state.power[k], j);
      second.Add(i, hn::ShiftRight<32>(both), state.power[k], next);
    }
  }
#pragma GCC unroll 11
  for (int i = 0; i < n - 1; ++i) {
    Write(first.Finish(i), state.sum[i] + j);
    Write(second.Finish(i), state.sum[i] + next);
  }
  const Vector top = pick(last[n - 1].segment.data());
  Write(first.Finish(n - 1) + top, state.sum[n - 1] + j);
  Write(second.Finish(n - 1) + hn::ShiftRight<32>(top), state.sum[n - 1] + next);
}

// Takes the coefficients that have n limbs or more.
template <int n>
void Horner(const IsochronousTable& table, const LimbRow* rows, size_t size, Evaluation& state) {
  for (int left = table.steps_at[n]; left > 0; left -= kMaxPower) {
    const int count = std::min(left, kMaxPower);
    for (size_t j = 0; j < size; j += kPair) HornerStep<n>(rows, count, j, state);
    rows += ptrdiff_t{count} * n;
  }
  if constexpr (n < kMaxLimbs) {
    if (n == table.limbs) return;
    for (size_t j = 0; j < size; j += kLanes) {
      const Vector top = (Read(state.sum[n - 1] + j) + Splat(uint64_t{1} << 31)) & Splat(0xFFFFFFFF);
      Write(Limb(top), state.sum[n - 1] + j);
      Write(Carry(top) - Splat(1 << (31 - kLimbBits)), state.sum[n] + j);
    }
    Horner<n + 1>(table, rows, size, state);
  }
}

// From x and the segment to the sum, for `size` draws, a multiple of kPair.
HWY_INLINE void Evaluate(const IsochronousTable& table, size_t size, Evaluation& state) {
  RaisePowers<1>(table.limbs, size, state);
  for (size_t j = 0; j < size; j += kLanes) Write(Splat(0), state.sum[0] + j);
  Horner<1>(table, table.rows.data(), size, state);
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
