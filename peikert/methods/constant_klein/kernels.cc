// plan.cc bounds the sizes and the errors, operation by operation.
#include "offcenter/peikert/methods/constant_klein/kernels.h"

#include <algorithm>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/secret_array.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/constant_klein/kernels.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/peikert/methods/constant_klein/offsets-inl.h"
#include "offcenter/ring/fourier/butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::constant_klein::HWY_NAMESPACE {
namespace {

using Constants = PairBlock<const double>;

// Calls put(i, the lanes i of all get(l)), for l and i below the number of lanes.
template <typename Get, typename Put>
HWY_INLINE void Transpose(const Get& get, const Put& put) {
  Doubles rows[kLanes];
  HWY_UNROLL(8)
  for (size_t l = 0; l < kLanes; ++l) rows[l] = get(l);
  internal::HWY_NAMESPACE::TransposeRows<kLanes>(rows);
  HWY_UNROLL(8)
  for (size_t i = 0; i < kLanes; ++i) put(i, rows[i]);
}

// Slots lie in blocks of four vectors. With kEach a block is one slot of each lane's polynomial, and
// otherwise as many slots of one polynomial as there are lanes.
template <class Tag, bool kIsEach>
struct Layout {
  using D = Tag;
  static constexpr bool kEach = kIsEach;
  static constexpr size_t kWidth = hn::MaxLanes(D());
  static constexpr size_t kVectors = kEach ? kWidth : 1;
  static constexpr size_t kBlockSlots = kEach ? 1 : kWidth;

  // Of the block that starts with slot j.
  static constexpr size_t At(size_t j) { return 4 * kVectors * j; }

  static HWY_INLINE Slot<D> Get(const double* slots, size_t j) {
    const double* from = slots + At(j);
    return {{hn::Load(D(), from), hn::Load(D(), from + kWidth)},
            {hn::Load(D(), from + 2 * kWidth), hn::Load(D(), from + 3 * kWidth)}};
  }
  static HWY_INLINE void Set(double* slots, size_t j, Slot<D> value) {
    double* to = slots + At(j);
    hn::Store(value.re.high, D(), to);
    hn::Store(value.re.low, D(), to + kWidth);
    hn::Store(value.im.high, D(), to + 2 * kWidth);
    hn::Store(value.im.low, D(), to + 3 * kWidth);
  }

  template <class E = D>
  static HWY_INLINE Parts<E> Real(Constants table, size_t j) {
    if (kEach) return {hn::Set(E(), table.high[j]), hn::Set(E(), table.high[table.gap + j])};
    return {hn::LoadU(E(), table.high + j), hn::LoadU(E(), table.high + table.gap + j)};
  }
  template <class E = D>
  static HWY_INLINE Slot<E> Complex(Constants table, size_t j) {
    return {Real<E>(table, j), Real<E>(table, table.row_step + j)};
  }
};

template <class L>
class Walk {
  using D = typename L::D;
  static constexpr size_t kVectors = L::kVectors;
  static constexpr size_t kHeldBlocks = !L::kEach ? 1 : kVectors == 8 ? 4 : 2;
  static constexpr size_t kWindowSlots = Window::kSize / 2 / kVectors;

 public:
  Walk(const Tree& tree, const RowDraw& row)
      : tree_(tree), row_(row), state_{tree.roots, row.magic, row.weights, 0, hn::Zero(Single())} {}

  void Run(double* slots) {
    Visit(slots, tree_.slots);
    double margins[kVectors];
    hn::StoreU(state_.undecided, Single(), margins);
    for (size_t lane = 0; lane < kVectors; ++lane)
      row_.undecided[lane] |= std::bit_cast<uint64_t>(margins[lane]);
    Wipe(&window_, sizeof window_);
  }

 private:
  // Holds one number of each vector.
  using Single = std::conditional_t<L::kEach, D, OneLane>;

  // What the nodes in registers work on.
  struct State {
    Constants roots;
    double magic;
    Constants weights;
    size_t place;  // in the window
    hn::Vec<Single> undecided;
  };

  HWY_INLINE void Visit(double* y, size_t count) {
    if (count == std::min(kWindowSlots, tree_.slots)) return WindowNode(y, count);
    Inside(y, count);
  }

  HWY_INLINE void Inside(double* y, size_t count) {
    if (count == kHeldBlocks * L::kBlockSlots) return HeldNode<kHeldBlocks>(y);
    if (count == L::kBlockSlots) return HeldNode<1>(y);
    StoredNode(y, count);
  }

  HWY_INLINE void Gather(const uint64_t* from, size_t size, uint64_t* to) const {
    if (kVectors == 1) return static_cast<void>(std::copy_n(from, size, to));
    const size_t lane_step = row_.lane_step;
    for (const uint64_t* const end = to + size; to < end; from += kLanes, to += kLanes * kLanes) {
      Transpose(
          [&](size_t lane) HWY_ATTR { return OfBits(hn::LoadU(secret::Tag(), from + lane * lane_step)); },
          [&](size_t step, Doubles words) HWY_ATTR { secret::Write(BitsOf(words), to + step * kLanes); });
    }
  }

  HWY_NOINLINE void WindowNode(double* y, size_t count) {
    const size_t size = std::max(2 * count * kVectors, Window::kWays * kLanes);
    Gather(row_.words + steps_, size, window_.words);
    Gather(row_.integers + steps_, size, window_.integers);
    const Constants spreads = row_.spreads.From(0, steps_);
    const auto spread_at = [spreads](size_t i) HWY_ATTR {
      return Layout<AllLanes, (kVectors > 1)>::Real(spreads, i / kVectors);
    };
    TakeLogarithms(*row_.table, size, window_);
    for (size_t i = 0; i < size; i += Window::kWays * kLanes) {
      MakeOffsets(std::make_index_sequence<Window::kWays>(), *row_.table, row_.margin, Number(row_.magic),
                  spread_at, i, window_);
    }
    state_.place = 0;
    Inside(y, count);
    if (row_.z != nullptr) std::copy_n(window_.high, 2 * count * kVectors, row_.z + steps_ * kVectors);
    steps_ += 2 * count;
  }

  HWY_NOINLINE void StoredNode(double* y, size_t count) {
    const size_t half = count / 2;
    double* const odd = tree_.scratch + L::At(half);
    const Constants roots = tree_.roots.From(0, half);
    const Constants weights = state_.weights;
    state_.weights.high += half;
    const auto magic = hn::Set(D(), row_.magic);
    for (size_t j = 0; j < half; j += L::kBlockSlots)
      L::Set(odd, j, (L::Get(y, j) - L::Get(y, half + j)).Times(L::Complex(roots.From(2, 0), j), magic));
    Visit(odd, half);
    for (size_t j = 0; j < half; j += L::kBlockSlots) {
      const Slot<D> turned = L::Get(odd, j).Times(L::Complex(roots, j), magic);
      const Slot<D> b = L::Get(y, half + j);
      L::Set(y, j, EvenCenter(L::Get(y, j) - b, b, turned, L::Real(weights, j), magic));
      L::Set(y, half + j, turned);
    }
    Visit(y, half);
    for (size_t j = 0; j < half; j += L::kBlockSlots) {
      const Slot<D> even = L::Get(y, j);
      const Slot<D> turned = L::Get(y, half + j);
      L::Set(y, j, even + turned);
      L::Set(y, half + j, even - turned);
    }
  }

  template <class E>
  static HWY_INLINE Slot<E> EvenCenter(Slot<E> difference, Slot<E> b, Slot<E> turned, Parts<E> weight,
                                       hn::Vec<E> magic) {
    return {WeightedMean(difference.re, b.re, turned.re, weight, magic),
            WeightedMean(difference.im, b.im, turned.im, weight, magic)};
  }

  template <size_t kBlocks>
  HWY_NOINLINE void HeldNode(double* y) {
    // A copy, which no store to the window can seem to change.
    State state = state_;
    Slot<D> held[kBlocks] =
        {};  // without the braces, NEON would need a constructor with its target attribute
    HWY_UNROLL(4)
    for (size_t j = 0; j < kBlocks; ++j) held[j] = L::Get(y, j * L::kBlockSlots);
    Blocks<kBlocks>(held, state);
    HWY_UNROLL(4)
    for (size_t j = 0; j < kBlocks; ++j) L::Set(y, j * L::kBlockSlots, held[j]);
    state_.weights.high = state.weights.high;
    state_.place = state.place;
    state_.undecided = state.undecided;
  }

  // StoredNode, in registers.
  template <size_t kBlocks, class E>
  HWY_INLINE void Blocks(Slot<E>* y, State& state) {
    if constexpr (kBlocks == 1) {
      *y = Block(*y, state);
    } else {
      constexpr size_t kHalf = kBlocks / 2;
      constexpr size_t kSlots = L::kEach ? 1 : hn::MaxLanes(E());
      const auto magic = hn::Set(E(), state.magic);
      const Constants roots = state.roots.From(0, kHalf * kSlots);
      const Constants weights = state.weights;
      state.weights.high += kHalf * kSlots;
      Slot<E> odd[kHalf] = {};
      HWY_UNROLL(2)
      for (size_t j = 0; j < kHalf; ++j) {
        y[j] = y[j] - y[kHalf + j];
        odd[j] = y[j].Times(L::template Complex<E>(roots.From(2, 0), j * kSlots), magic);
      }
      Blocks<kHalf>(odd, state);
      HWY_UNROLL(2)
      for (size_t j = 0; j < kHalf; ++j) {
        odd[j] =
            odd[j].template Times<(kHalf * kSlots > 1)>(L::template Complex<E>(roots, j * kSlots), magic);
        y[j] = EvenCenter(y[j], y[kHalf + j], odd[j], L::template Real<E>(weights, j * kSlots), magic);
      }
      Blocks<kHalf>(y, state);
      HWY_UNROLL(2)
      for (size_t j = 0; j < kHalf; ++j) {
        y[kHalf + j] = y[j] - odd[j];
        y[j] = y[j] + odd[j];
      }
    }
  }

  template <class E>
  HWY_INLINE Slot<E> Block(Slot<E> y, State& state) {
    if constexpr (L::kEach || hn::MaxLanes(E()) == 1) {
      const Parts<E> im = Leaf(y.im, state);
      return {Leaf(y.re, state), im};
    } else {
#if HWY_TARGET != HWY_SCALAR
      const hn::Half<E> h;
      using H = hn::Half<E>;
      const auto lower = [h](Parts<E> x) HWY_ATTR {
        return Parts<H>{hn::LowerHalf(h, x.high), hn::LowerHalf(h, x.low)};
      };
      const auto upper = [h](Parts<E> x) HWY_ATTR {
        return Parts<H>{hn::UpperHalf(h, x.high), hn::UpperHalf(h, x.low)};
      };
      const auto join = [](Parts<H> a, Parts<H> b) HWY_ATTR {
        return Parts<E>{hn::Combine(E(), b.high, a.high), hn::Combine(E(), b.low, a.low)};
      };
      Slot<H> halves[] = {{lower(y.re), lower(y.im)}, {upper(y.re), upper(y.im)}};
      Blocks<2>(halves, state);
      return {join(halves[0].re, halves[1].re), join(halves[0].im, halves[1].im)};
#endif
    }
  }

  // The least integer above the center plus the offset. It takes the offset's place in the window. The low
  // parts are below 1/4, so no integer but `nearest` is in doubt.
  template <class E>
  HWY_INLINE Parts<E> Leaf(Parts<E> center, State& state) {
    const E d;
    const size_t place = state.place;
    state.place += kVectors;
    const Parts<E> sum =
        center + Parts<E>{hn::Load(d, window_.high + place), hn::Load(d, window_.low + place)};
    const auto nearest = (sum.high + hn::Set(d, kUnitMagic)) - hn::Set(d, kUnitMagic);
    const auto excess = (sum.high - nearest) + sum.low;
    const auto z = (nearest + hn::Set(d, 0.5)) + hn::CopySignToAbs(hn::Set(d, 0.5), excess);
    state.undecided = hn::Or(state.undecided, hn::Abs(excess) - hn::Load(d, window_.margins + place));
    hn::Store(z, d, window_.high + place);
    return {z, hn::Set(d, -0.0)};  // which the compiler need not add
  }

  const Tree tree_;
  const RowDraw row_;
  State state_;
  size_t steps_ = 0;
  Window window_;
};

template <class L>
void Draw(const Tree& tree, const RowDraw& row, double* slots) {
  Walk<L>(tree, row).Run(slots);
}

// A node has the coefficients first, first + stride, … of the whole polynomial. Across the lanes, the nodes
// whose stride is the number of lanes are made beforehand, with a lane for each.
template <class L>
struct Transform {
  using D = typename L::D;

  HWY_INLINE Parts<D> Coefficient(size_t power) const {
    const auto value = hn::LoadU(D(), high + power * L::kWidth);
    const auto rounded = (value + hn::Set(D(), magic)) - hn::Set(D(), magic);
    const auto rest = low != nullptr ? hn::LoadU(D(), low + power * L::kWidth) : hn::Zero(D());
    return {rounded, (value - rounded) + rest};
  }
  HWY_INLINE Slot<D> Leaves(size_t first, size_t stride) const {
    return {Coefficient(first), Coefficient(first + stride)};
  }
  HWY_INLINE void Merge(double* y, size_t half, size_t j, Slot<D> even, Slot<D> odd) const {
    const Slot<D> turned = odd.Times(L::Complex(tree.roots, half + j), hn::Set(D(), magic));
    L::Set(y, j, even + turned);
    L::Set(y, half + j, even - turned);
  }

  void Visit(double* y, size_t count, size_t first, size_t stride) const {
    if constexpr (L::kEach) {
      if (count == 1) return L::Set(y, 0, Leaves(first, stride));
      if (count == 2) return Merge(y, 1, 0, Leaves(first, 2 * stride), Leaves(first + stride, 2 * stride));
    } else if (stride == kLanes) {
      return;
    }
    const size_t half = count / 2;
    Visit(y, half, first, 2 * stride);
    Visit(y + L::At(half), half, first + stride, 2 * stride);
    const Transform own = *this;  // which no store can seem to change
    for (size_t j = 0; j < half; j += L::kBlockSlots)
      own.Merge(y, half, j, L::Get(y, j), L::Get(y, half + j));
  }

  Tree tree;
  const double* high;
  const double* low;
  double magic;
};

template <class L>
void Forward(const Tree& tree, const double* high, const double* low, double magic, double* slots) {
  if constexpr (!L::kEach) {
    const size_t count = tree.slots / kLanes;
    Transform<Layout<AllLanes, true>>{tree, high, low, magic}.Visit(tree.scratch, count, 0, 1);
    for (size_t j = 0; j < count; j += kLanes) {
      for (size_t part = 0; part < 4; ++part) {
        Transpose([&](size_t i)
                      HWY_ATTR { return hn::Load(AllLanes(), tree.scratch + (4 * (j + i) + part) * kLanes); },
                  [&](size_t first, Doubles values) HWY_ATTR {
                    // The nodes lie in the order of their first coefficients, with the digits reversed.
                    const size_t node = (0x73516240 >> 4 * first & 7) * kLanes / 8;
                    hn::Store(values, AllLanes(), slots + L::At(node * count + j) + part * kLanes);
                  });
      }
    }
  }
  Transform<L>{tree, high, low, magic}.Visit(slots, tree.slots, 0, 1);
}

template <class L>
void Combine(size_t slots, std::span<const SlotTerm> terms, double magic_number, double* sum) {
  const auto magic = hn::Set(typename L::D(), magic_number);
  for (size_t j = 0; j < slots; j += L::kBlockSlots) {
    const auto zero = hn::Zero(typename L::D());
    Slot<typename L::D> total = {{zero, zero}, {zero, zero}};
    for (const SlotTerm& term : terms)
      total = total + L::Get(term.slots, j).Times(L::Complex(term.constant, j), magic);
    L::Set(sum, j, {total.re.Carried(magic), total.im.Carried(magic)});
  }
}

template <class L>
void CombinePlainly(size_t slots, std::span<const SlotTerm> terms, double* sum) {
  const typename L::D d;
  for (size_t j = 0; j < slots; j += L::kBlockSlots) {
    auto re = hn::Zero(d);
    auto im = hn::Zero(d);
    for (const SlotTerm& term : terms) {
      const auto z = L::Get(term.slots, j);
      const auto w = L::Complex(term.constant, j);
      const auto z_re = z.re.high + z.re.low;
      const auto z_im = z.im.high + z.im.low;
      re = re + Fnma(z_im, w.im.high, z_re * w.re.high);
      im = im + Fma(z_re, w.im.high, z_im * w.re.high);
    }
    hn::Store(re, d, sum + (L::kVectors > 1 ? 2 * j * L::kVectors : j));
    hn::Store(im, d, sum + (L::kVectors > 1 ? (2 * j + 1) * L::kVectors : slots + j));
  }
}

template <class L>
void Round(const double* values, size_t count, uint64_t* const* outs) {
  const auto nearest = [](Doubles value)
                           HWY_ATTR { return BitsOf(value + Number(kUnitMagic)) - BitsOf(kUnitMagic); };
  size_t t = 0;
  for (; t + kLanes <= count; t += kLanes) {
    const auto put = [&](size_t lane, Doubles own) HWY_ATTR {
      if (outs[lane] != nullptr) hn::StoreU(nearest(own), secret::Tag(), outs[lane] + t);
    };
    const auto get = [&](size_t i) HWY_ATTR { return hn::LoadU(AllLanes(), values + (t + i) * L::kVectors); };
    L::kVectors == 1 ? put(0, get(0)) : Transpose(get, put);
  }
  for (size_t lane = 0; lane < L::kVectors; ++lane) {
    for (size_t i = t; outs[lane] != nullptr && i < count; ++i)
      outs[lane][i] = hn::GetLane(nearest(Number(values[i * L::kVectors + lane])));
  }
}

template <class L>
Kernels KernelsOf() {
  return {L::kVectors, Forward<L>, Combine<L>, Draw<L>, CombinePlainly<L>, Round<L>};
}

}  // namespace

Kernels GetKernels(size_t degree, bool lane_for_each) {
  if (lane_for_each) return KernelsOf<Layout<AllLanes, true>>();
#if HWY_TARGET != HWY_SCALAR
  if (degree >= 2 * kLanes * kLanes) return KernelsOf<Layout<AllLanes, false>>();
#else
  static_cast<void>(degree);
#endif
  return KernelsOf<Layout<OneLane, true>>();
}

}  // namespace offcenter::internal::constant_klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::constant_klein {

Kernels Kernels::Choose(size_t degree, bool lane_for_each) {
  return OFFCENTER_CHOOSE_KERNEL(GetKernels)(degree, lane_for_each);
}

}  // namespace offcenter::internal::constant_klein
#endif
