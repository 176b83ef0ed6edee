// Evaluates the isochronous sampler's polynomials over a block of draws, with a multiplier of 32 bits.
// Internal; compiled once for each Highway target.
//
// Horner's rule takes g ≤ kMaxPower coefficients at a time: sum ← sum·x^g + c·x^(g-1) + ... + c'. So it
// carries once for all of them, and a coefficient goes from the table straight into a product.
#if defined(OFFCENTER_NARROW_HORNER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_NARROW_HORNER_INL_H_
#undef OFFCENTER_NARROW_HORNER_INL_H_
#else
#define OFFCENTER_NARROW_HORNER_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/in_order-inl.h"
#include "offcenter/sampler/hardened/tails-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret::narrow {

using Row = NarrowPolynomials::Row;
constexpr int kBits = NarrowPolynomials::kBits;
constexpr int kMostLimbs = NarrowPolynomials::kMostLimbs;
constexpr int kMaxPower = NarrowPolynomials::kMaxPower;
static_assert(kSegmentBits == kRowBits && alignof(Row) == sizeof(Row) && kBits == kScaleBits);

// One pick from the table serves two vectors of draws.
constexpr size_t kPair = 2 * kLanes;

// The arguments, and H at them.
struct alignas(64) Tails {
  Column k;
  Column f[kMaxLimbs];
  Column tail[kMaxLimbs];
  size_t size;
};

// In each long number, the high half of the top limb is junk.
struct alignas(64) Evaluation {
  Column power[kMaxPower][kMostLimbs];  // x, x², ..., most significant limb first
  Column sum[kMostLimbs];               // least significant limb first
  Column segment;
};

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
    if (i == n - 1) return Carry<kBits>(columns_[i]);
    columns_[i + 1] = columns_[i + 1] + Carry<kBits>(columns_[i]);
    return Limb<kBits>(columns_[i + 1]);
  }

 private:
  static constexpr uint64_t kBias = uint64_t{1} << 62;
  static constexpr uint64_t kLaterBias = kBias - (kBias >> kBits);

  Vector columns_[n];
};

// Fills in the higher powers, with as many limbs as x has.
template <int n>
void RaisePowers(int limbs, size_t size, Evaluation& state) {
  if constexpr (n < kMostLimbs) {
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
HWY_INLINE void HornerStep(const Row* rows, int count, size_t j, Evaluation& state) {
  const size_t next = j + kLanes;
  const Picker pick(Read(state.segment + j) | hn::ShiftLeft<32>(Read(state.segment + next)));
  Products<n> first;
  Products<n> second;
  const Row* last = rows + ptrdiff_t{count - 1} * n;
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
void Horner(const NarrowPolynomials& narrow, const Row* rows, size_t size, Evaluation& state) {
  for (int left = narrow.steps_at[n]; left > 0; left -= kMaxPower) {
    const int count = std::min(left, kMaxPower);
    for (size_t j = 0; j < size; j += kPair) HornerStep<n>(rows, count, j, state);
    rows += ptrdiff_t{count} * n;
  }
  if constexpr (n < kMostLimbs) {
    if (n == narrow.limbs) return;
    for (size_t j = 0; j < size; j += kLanes) {
      const Vector top = (Read(state.sum[n - 1] + j) + Splat(uint64_t{1} << 31)) & Splat(0xFFFFFFFF);
      Write(Limb<kBits>(top), state.sum[n - 1] + j);
      Write(Carry<kBits>(top) - Splat(1 << (31 - kBits)), state.sum[n] + j);
    }
    Horner<n + 1>(narrow, rows, size, state);
  }
}

// Cuts f into the narrow limbs, and finds the segment and x from them.
HWY_INLINE void Scale(const TailTable& table, const Tails& tails, Evaluation& state) {
  const int limbs = table.narrow.limbs;
  const size_t size = tails.size;
  Column* x = state.power[0];
  for (int i = 0; i < limbs; ++i) {
    const int from = kBits * i / kLimbBits;
    const int past = kBits * (i + 1) - kLimbBits * (from + 1);
    const bool has_next = past > 0 && from + 1 < table.limbs;
    for (size_t j = 0; j < size; j += kLanes) {
      const Vector limb = Read(tails.f[from] + j);
      Vector bits = past > 0 ? hn::ShiftLeftSame(limb, past) : hn::ShiftRightSame(limb, -past);
      if (has_next) bits = bits | hn::ShiftRightSame(Read(tails.f[from + 1] + j), kLimbBits - past);
      Write(Limb<kBits>(bits), x[i] + j);
    }
  }
  const Vector scale = Splat(table.scale);
  for (size_t j = 0; j < size; j += kLanes) {
    Vector column = Product(Read(x[limbs - 1] + j), scale);
    for (int i = limbs - 1; i > 0; --i) {
      column = Carry<kBits>(column) + Product(Read(x[i - 1] + j), scale);
      Write(Limb<kBits>(column), x[i] + j);
    }
    column = Carry<kBits>(column) + Product(Read(tails.k + j), scale);
    Write(Limb<kBits + 1>(column) - Splat(uint64_t{1} << kBits), x[0] + j);
    Write(Limb<kSegmentBits>(Carry<kBits + 1>(column)), state.segment + j);
    Write(Splat(0), state.sum[0] + j);
  }
}

// Adds the narrow limbs of the sum into the tail's. The top one gains 2^31, which makes it unsigned, and the
// tail starts from the negative of that.
HWY_INLINE void Join(const TailTable& table, const Evaluation& state, Tails& tails) {
  const int top = table.narrow.limbs - 1;
  const size_t size = tails.size;
  for (int to = 0; to < table.limbs; ++to) {
    const int gained = std::clamp(kBits * top + 31 - kLimbBits * to, 0, kLimbBits);
    for (size_t j = 0; j < size; j += kLanes) Write(Splat(kLimbMask >> gained << gained), tails.tail[to] + j);
    for (int i = 0; i <= top; ++i) {
      const int place = kBits * i - kLimbBits * to;
      if (place <= (i == top ? -32 : -kBits) || place >= kLimbBits) continue;
      const Vector gain = Splat(i == top ? uint64_t{1} << 31 : 0);
      for (size_t j = 0; j < size; j += kLanes) {
        const Vector limb = Limb<32>(Read(state.sum[i] + j) ^ gain);
        const Vector bits =
            place < 0 ? hn::ShiftRightSame(limb, -place) : Limb(hn::ShiftLeftSame(limb, place));
        Write(Read(tails.tail[to] + j) + bits, tails.tail[to] + j);
      }
    }
  }
}

inline HWY_NOINLINE void FindTails(const TailTable& table, Tails& tails) {
  Evaluation state;
  Scale(table, tails, state);
  RaisePowers<1>(table.narrow.limbs, tails.size, state);
  Horner<1>(table.narrow, table.narrow.rows.data(), tails.size, state);
  Join(table, state, tails);
}

template <int n, typename ArgumentAt, typename Take>
HWY_INLINE void Evaluate(const TailTable& table, size_t size, const ArgumentAt& argument_at,
                         const Take& take) {
  Tails tails;
  tails.size = size;
  for (size_t j = 0; j < size; j += kLanes) {
    const Argument<n> s = argument_at(j);
    Write(s.k, tails.k + j);
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) Write(s.f[i], tails.f[i] + j);
  }
  FindTails(table, tails);
  for (size_t j = 0; j < size; j += kLanes) {
    Vector limbs[n] = {};
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) limbs[i] = Read(tails.tail[i] + j);
    take(j, limbs);
  }
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret::narrow
HWY_AFTER_NAMESPACE();

#endif
