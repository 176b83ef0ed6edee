#include "offcenter/peikert/methods/klein/pair_matrix.h"

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/klein/pair_matrix.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/peikert/methods/klein/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::klein::HWY_NAMESPACE {
namespace {

// kRows rows of kVectors vectors of the sum stay in registers.
template <class D, bool kPaired, size_t kRows, size_t kVectors>
HWY_INLINE void Tile(PairBlock<double> sum, PairBlock<const double> a, PairBlock<const double> b,
                     size_t depth) {
  using R = Real<D, kPaired>;
  constexpr size_t kWidth = hn::MaxLanes(D());
  const auto place = [&](size_t i) { return sum.From(i / kVectors, i % kVectors * kWidth).high; };
  R tile[kRows * kVectors] = {};
#pragma GCC unroll 8
  for (size_t i = 0; i < kRows * kVectors; ++i) tile[i] = R::Load(place(i), sum.gap);
  for (size_t t = 0; t < depth; ++t) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      tile[i] = tile[i].Plus(R::Broadcast(a.From(i / kVectors, t).high, a.gap),
                             R::Load(b.high + t * b.row_step + i % kVectors * kWidth, b.gap));
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < kRows * kVectors; ++i) tile[i].Store(place(i), sum.gap);
}

// Does as many strips of kVectors vectors as fit, from `column` on, and returns where they end.
template <class D, bool kPaired, size_t kVectors>
HWY_INLINE size_t Strips(PairBlock<double> sum, PairBlock<const double> a, PairBlock<const double> b,
                         ProductShape shape, size_t column) {
  constexpr size_t kRows = kPaired && kLanes < 8 ? 2 : 4;
  constexpr size_t kWidth = kVectors * hn::MaxLanes(D());
  for (; column + kWidth <= shape.columns; column += kWidth) {
    size_t row = 0;
    for (; row + kRows <= shape.rows; row += kRows) {
      Tile<D, kPaired, kRows, kVectors>(sum.From(row, column), a.From(row, 0), b.From(0, column),
                                        shape.depth);
    }
    for (; row < shape.rows; ++row) {
      Tile<D, kPaired, 1, kVectors>(sum.From(row, column), a.From(row, 0), b.From(0, column), shape.depth);
    }
  }
  return column;
}

// A block of `a` stays in the first cache, and the processor follows that many rows of `b` ahead.
template <bool kPaired>
void Blocks(PairBlock<double> sum, PairBlock<const double> a, PairBlock<const double> b, ProductShape shape) {
  constexpr size_t kBlockRows = 32;
  constexpr size_t kBlockDepth = kPaired ? 16 : 32;
  sum.column_step = b.column_step = 1;
  for (size_t row = 0; row < shape.rows; row += kBlockRows) {
    for (size_t t = 0; t < shape.depth; t += kBlockDepth) {
      const ProductShape block{HWY_MIN(kBlockRows, shape.rows - row), HWY_MIN(kBlockDepth, shape.depth - t),
                               shape.columns};
      size_t done = Strips<AllLanes, kPaired, 2>(sum.From(row, 0), a.From(row, t), b.From(t, 0), block, 0);
      done = Strips<AllLanes, kPaired, 1>(sum.From(row, 0), a.From(row, t), b.From(t, 0), block, done);
      Strips<OneLane, kPaired, 1>(sum.From(row, 0), a.From(row, t), b.From(t, 0), block, done);
    }
  }
}

HWY_INLINE void Interleave(const uint32_t* HWY_RESTRICT rows, size_t stride, size_t lanes, size_t count,
                           uint32_t* HWY_RESTRICT out) {
  for (size_t i = 0; i < count; ++i) {
    for (size_t lane = 0; lane < lanes; ++lane) out[i * lanes + lane] = rows[lane * stride + i];
  }
}

// The compiler turns the loop into shuffles where it knows the number of lanes.
void TransposeWords(const uint32_t* rows, size_t stride, size_t lanes, size_t count, uint32_t* out) {
  if (lanes == 1) return Interleave(rows, stride, 1, count, out);
  if (lanes == kLanes) return Interleave(rows, stride, kLanes, count, out);
  Interleave(rows, stride, lanes, count, out);
}

}  // namespace

MultiplyAdd GetMultiplyAdd(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::kPaired ? Blocks<true> : Blocks<false>;
}

}  // namespace offcenter::internal::klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::klein {

MultiplyAdd ChooseMultiplyAdd(Arithmetic arithmetic) {
  return OFFCENTER_CHOOSE_KERNEL(GetMultiplyAdd)(arithmetic);
}

Transpose ChooseTranspose() { return OFFCENTER_CHOOSE_KERNEL(TransposeWords); }

}  // namespace offcenter::internal::klein
#endif
