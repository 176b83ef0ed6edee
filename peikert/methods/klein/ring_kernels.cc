#include "offcenter/peikert/methods/klein/ring_kernels.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <type_traits>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/klein/ring_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/peikert/methods/klein/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::klein::HWY_NAMESPACE {
namespace {

static_assert(kLanes <= kMaxLanes);

template <class R>
struct Complex {
  HWY_INLINE Complex Half() const { return {re.Half(), im.Half()}; }
  HWY_INLINE Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  HWY_INLINE Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  HWY_INLINE Complex operator*(Complex b) const {
    return {(re * b.re).Minus(im, b.im), (im * b.re).Plus(re, b.im)};
  }
  HWY_INLINE Complex TimesConjugate(Complex b) const {
    return {(re * b.re).Plus(im, b.im), (im * b.re).Minus(re, b.im)};
  }
  HWY_INLINE Complex Plus(R a, Complex b) const { return {re.Plus(a, b.re), im.Plus(a, b.im)}; }
  HWY_INLINE Complex Minus(R a, Complex b) const { return {re.Minus(a, b.re), im.Minus(a, b.im)}; }

  R re, im;
};

// With kEach, each lane has a vector of its own.
template <bool kEach, bool kIsPaired>
struct LaneUse {
  static constexpr bool kPaired = kIsPaired;
  static constexpr size_t kParts = kPaired ? 2 : 1;
  static constexpr size_t kVectors = kEach ? kLanes : 1;
  // Whether the transforms of one long vector give each lane a class of its coefficients, modulo kLanes.
  static constexpr bool kHasClasses = !kEach && !kPaired && kLanes > 1;
  // Holds one number of each vector.
  using Single = std::conditional_t<kEach, AllLanes, OneLane>;
  template <class D>
  using Number = Complex<Real<D, kPaired>>;
  template <class D>
  static constexpr size_t kSlotsAtOnce = kEach ? 1 : hn::MaxLanes(D());

  template <class D>
  static HWY_INLINE Real<D, kPaired> RealConstant(PairBlock<const double> table, size_t j) {
    if (kEach) return Real<D, kPaired>::Broadcast(table.high + j, table.gap);
    return Real<D, kPaired>::Load(table.high + j, table.gap);
  }
  template <class D>
  static HWY_INLINE Number<D> Constant(PairBlock<const double> table, size_t j) {
    return {RealConstant<D>(table, j), RealConstant<D>(table, table.row_step + j)};
  }

  // Slots in memory: the real and imaginary high parts, then the low ones. With kEach those of one slot are
  // adjacent, and otherwise each has an array.
  template <typename T>
  struct Stored {
    HWY_INLINE size_t Gap() const { return kEach ? kLanes : slots; }
    HWY_INLINE Stored From(size_t j) const { return {data + j * (kEach ? 2 * kParts * kLanes : 1), slots}; }
    template <class D>
    HWY_INLINE Number<D> Get(D /*d*/, size_t j) const {
      using R = Real<D, kPaired>;
      return {R::Load(From(j).data, 2 * Gap()), R::Load(From(j).data + Gap(), 2 * Gap())};
    }
    template <class C>
    HWY_INLINE void Set(size_t j, C value) const {
      value.re.Store(From(j).data, 2 * Gap());
      value.im.Store(From(j).data + Gap(), 2 * Gap());
    }

    T* data;
    size_t slots;
  };

  // Slots that the compiler can keep in registers.
  struct Held {
    HWY_INLINE Number<Single> Get(Single /*d*/, size_t j) const { return data[j]; }
    HWY_INLINE void Set(size_t j, Number<Single> value) const { data[j] = value; }

    Number<Single>* data;
  };
};

// Makes the draws that the kernel cannot round itself: all in pairs, and otherwise those with a slim margin.
HWY_NOINLINE void RoundLanes(const RowDraw& row, size_t step, size_t lanes, bool paired,
                             const double* centers, double* z, double* margins) {
  for (size_t lane = 0; lane < lanes; ++lane) {
    if (!paired && margins[lane] > Offsets::kSlimMargin) continue;
    const DoublePair center{centers[lane], paired ? centers[lanes + lane] : 0};
    const Rounded rounded = row.given_up[lane] ? Rounded{} : row.offsets->Round(step, lane, center);
    z[lane] = rounded.value.high;
    if (paired) z[lanes + lane] = rounded.value.low;
    margins[lane] = rounded.margin;
  }
}

enum class Pass { kForward, kInverse, kDraw };

// One pass down and up the tree. ring_route.cc bounds its error, operation by operation.
template <class L, Pass kPass>
class Walk {
  using Single = typename L::Single;
  using Slots = typename L::template Stored<double>;
  using R = Real<Single, L::kPaired>;
  static constexpr size_t kStride = L::kParts * L::kVectors;
  // Nodes of this many slots are unrolled.
  static constexpr size_t kHeld = L::kPaired ? 1 : kLanes == 8 ? 8 : 4;
  static constexpr size_t kWindowSlots = 128 / L::kVectors;
  static_assert(kWindowSlots >= kHeld);

 public:
  Walk(const Tree& tree, const double* in, double* out, const RowDraw* row)
      : tree_(tree), in_(in), out_(out), row_(row), norm_(hn::Zero(Single())), margin_(hn::Set(Single(), 1)) {
    if (row != nullptr) slopes_ = row->slopes;
  }

  // Makes a transform stop at the classes, whose slots are there in the layout of a vector for each lane.
  Walk& StopAt(double* classes) {
    classes_ = classes;
    return *this;
  }

  // The inverse's leaves are multiplied by this power of two.
  Walk& ScaleBy(double scale) {
    scale_ = scale;
    return *this;
  }

  void Run(double* slots, double* norms, double* margins) {
    Visit({slots, tree_.slots}, tree_.slots, 0, 1);
    if (norms != nullptr) hn::StoreU(norm_, Single(), norms);
    if (margins != nullptr) hn::StoreU(margin_, Single(), margins);
  }

 private:
  // The node's coefficients are first, first + stride, … of the whole polynomial.
  HWY_INLINE void Visit(Slots y, size_t count, size_t first, size_t stride) {
    if constexpr (L::kHasClasses && kPass != Pass::kDraw) {
      if (classes_ != nullptr && stride == kLanes) return Exchange(y, count, classes_ + first);
    }
    if (kPass == Pass::kDraw && count == HWY_MIN(kHeld, tree_.slots)) MoveWindowIfDue();
    if (count == kHeld) return HeldNode<kHeld>(y, first, stride);
    if (count == 1) return HeldNode<1>(y, first, stride);
    if constexpr (L::kVectors > 1 && !L::kPaired) {
      if (count >= 4 * kHeld) return TwoLevels(y, count, first, stride);
    }
    if (count >= 2 * L::template kSlotsAtOnce<AllLanes>) return StoredNode<AllLanes>(y, count, first, stride);
    StoredNode<Single>(y, count, first, stride);
  }

  HWY_INLINE void MoveWindowIfDue() {
    if (steps_ % (2 * kWindowSlots) != 0) return;
    row_->offsets->MoveWindow(row_->first_step + steps_, 2 * HWY_MIN(kWindowSlots, tree_.slots));
    middles_ = row_->offsets->middles();
    radii_ = row_->offsets->radii();
  }

  static void Exchange(Slots y, size_t count, double* lane) {
    for (size_t j = 0; j < count; ++j) {
      for (size_t part = 0; part < 2; ++part) {
        double& own = y.data[part * y.slots + j];
        double& shared = lane[(2 * j + part) * kLanes];
        (kPass == Pass::kForward ? own : shared) = kPass == Pass::kForward ? shared : own;
      }
    }
  }

  template <class D>
  HWY_NOINLINE void StoredNode(Slots y, size_t count, size_t first, size_t stride) {
    const size_t half = count / 2;
    const PairBlock<const double> slopes = TakeSlopes(half);
    Split(D(), y, half, slopes);
    VisitHalves(D(), y, half, slopes, first, stride);
    Merge(D(), y, half);
  }

  template <class D>
  HWY_INLINE void VisitHalves(D d, Slots y, size_t half, PairBlock<const double> slopes, size_t first,
                              size_t stride) {
    Visit(y.From(half), half, first + stride, 2 * stride);
    FeedBack(d, y, half, slopes);
    Visit(y, half, first, 2 * stride);
  }

  // A node and its two children, whose passes go together where they follow each other.
  HWY_NOINLINE void TwoLevels(Slots y, size_t count, size_t first, size_t stride) {
    const Single d;
    const size_t half = count / 2;
    const size_t quarter = count / 4;
    const PairBlock<const double> roots = tree_.roots;
    const auto root = [&](size_t j) HWY_ATTR { return L::template Constant<Single>(roots, j); };
    const auto get = [&](size_t j, Complex<R>* x) HWY_ATTR {
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i) x[i] = y.Get(d, i * quarter + j);
    };
    const auto set = [&](size_t j, const Complex<R>* x) HWY_ATTR {
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i) y.Set(i * quarter + j, x[i]);
    };
    const PairBlock<const double> slopes = TakeSlopes(half);
    const PairBlock<const double> odd_slopes = TakeSlopes(quarter);

    for (size_t j = 0; kPass != Pass::kForward && j < quarter; ++j) {
      Complex<R> x[4] = {};
      get(j, x);
      SplitSlots(d, x[0], x[2], root(half + j), slopes, j);
      SplitSlots(d, x[1], x[3], root(half + quarter + j), slopes, quarter + j);
      SplitSlots(d, x[2], x[3], root(quarter + j), odd_slopes, j);
      if (kPass == Pass::kInverse) SplitSlots(d, x[0], x[1], root(quarter + j), slopes, j);
      set(j, x);
    }
    VisitHalves(d, y.From(half), quarter, odd_slopes, first + stride, 2 * stride);

    const PairBlock<const double> even_slopes = TakeSlopes(quarter);
    for (size_t j = 0; kPass == Pass::kDraw && j < quarter; ++j) {
      Complex<R> x[4] = {};
      get(j, x);
      MergeSlots(x[2], x[3]);
      FeedSlotBack(d, x[0], x[2], root(half + j), slopes, j);
      FeedSlotBack(d, x[1], x[3], root(half + quarter + j), slopes, quarter + j);
      SplitSlots(d, x[0], x[1], root(quarter + j), even_slopes, j);
      set(j, x);
    }
    VisitHalves(d, y, quarter, even_slopes, first, 2 * stride);

    for (size_t j = 0; kPass != Pass::kInverse && j < quarter; ++j) {
      Complex<R> x[4] = {};
      get(j, x);
      if (kPass == Pass::kForward) {
        x[1] = x[1] * root(quarter + j);
        x[3] = x[3] * root(quarter + j);
        MergeSlots(x[2], x[3]);
        x[2] = x[2] * root(half + j);
        x[3] = x[3] * root(half + quarter + j);
      }
      MergeSlots(x[0], x[1]);
      MergeSlots(x[0], x[2]);
      MergeSlots(x[1], x[3]);
      set(j, x);
    }
  }

  template <size_t kCount>
  HWY_NOINLINE void HeldNode(Slots y, size_t first, size_t stride) {
    // A copy in which no store to the outputs can seem to change anything.
    Walk walk = *this;
    Complex<R> held[kCount] = {};
#pragma GCC unroll 8
    for (size_t j = 0; j < kCount; ++j) {
      if (kPass != Pass::kForward) held[j] = y.Get(Single(), j);
    }
    walk.template Unrolled<kCount>({held}, first, stride);
#pragma GCC unroll 8
    for (size_t j = 0; j < kCount; ++j) {
      if (kPass != Pass::kInverse) y.Set(j, held[j]);
    }
    norm_ = walk.norm_;
    margin_ = walk.margin_;
    slopes_.high = walk.slopes_.high;
    steps_ = walk.steps_;
    middles_ = walk.middles_;
    radii_ = walk.radii_;
  }

  template <size_t kCount>
  HWY_INLINE void Unrolled(typename L::Held y, size_t first, size_t stride) {
    if constexpr (kCount == 1) {
      Leaf(y.data->im, first + stride);
      Leaf(y.data->re, first);
    } else {
      constexpr size_t kHalf = kCount / 2;
      const PairBlock<const double> slopes = TakeSlopes(kHalf);
      Split(Single(), y, kHalf, slopes);
      Unrolled<kHalf>({y.data + kHalf}, first + stride, 2 * stride);
      FeedBack(Single(), y, kHalf, slopes);
      Unrolled<kHalf>(y, first, 2 * stride);
      Merge(Single(), y, kHalf);
    }
  }

  HWY_INLINE PairBlock<const double> TakeSlopes(size_t count) {
    const PairBlock<const double> taken = slopes_;
    if (kPass == Pass::kDraw) slopes_.high += count;
    return taken;
  }

  // All passes work in place. Two slots become those of the even and the odd half: twice those in the
  // inverse, which halves at its leaves. A draw's even half gets its center but for the term of the odd
  // half's draw.
  template <class D, class C>
  static HWY_INLINE void SplitSlots(D /*d*/, C& a, C& b, C root, PairBlock<const double> slopes, size_t j) {
    C difference = a - b;
    if constexpr (kPass == Pass::kDraw) {
      difference = difference.Half();
      a = (b + difference).Plus(L::template RealConstant<D>(slopes, j), difference);
    } else {
      a = a + b;
    }
    b = difference.TimesConjugate(root);
  }

  // Adds that term, and leaves ζ·odd.
  template <class D, class C>
  static HWY_INLINE void FeedSlotBack(D /*d*/, C& even, C& odd, C root, PairBlock<const double> slopes,
                                      size_t j) {
    odd = odd * root;
    even = even.Minus(L::template RealConstant<D>(slopes, j), odd);
  }

  template <class C>
  static HWY_INLINE void MergeSlots(C& even, C& turned) {
    const C sum = even + turned;
    turned = even - turned;
    even = sum;
  }

  // Calls change(lower, upper, ζ, j) for the slots j and half + j.
  template <class D, class S, class Change>
  HWY_INLINE void ChangeEach(D d, S y, size_t half, const Change& change) const {
    const PairBlock<const double> roots = tree_.roots;
    for (size_t j = 0; j < half; j += L::template kSlotsAtOnce<D>) {
      auto lower = y.Get(d, j);
      auto upper = y.Get(d, half + j);
      change(lower, upper, L::template Constant<D>(roots, half + j), j);
      y.Set(j, lower);
      y.Set(half + j, upper);
    }
  }

  template <class D, class S>
  HWY_INLINE void Split(D d, S y, size_t half, PairBlock<const double> slopes) const {
    if (kPass == Pass::kForward) return;
    ChangeEach(
        d, y, half, [&](auto& a, auto& b, auto root, size_t j) HWY_ATTR __attribute__((always_inline)) {
          SplitSlots(d, a, b, root, slopes, j);
        });
  }

  template <class D, class S>
  HWY_INLINE void FeedBack(D d, S y, size_t half, PairBlock<const double> slopes) const {
    if (kPass != Pass::kDraw) return;
    ChangeEach(
        d, y, half, [&](auto& even, auto& odd, auto root, size_t j) HWY_ATTR __attribute__((always_inline)) {
          FeedSlotBack(d, even, odd, root, slopes, j);
        });
  }

  template <class D, class S>
  HWY_INLINE void Merge(D d, S y, size_t half) const {
    if (kPass == Pass::kInverse) return;
    ChangeEach(
        d, y, half,
        [](auto& even, auto& odd, auto root, size_t /*j*/) HWY_ATTR __attribute__((always_inline)) {
          if (kPass == Pass::kForward) odd = odd * root;
          MergeSlots(even, odd);
        });
  }

  HWY_INLINE void Leaf(R& value, size_t power) {
    if constexpr (kPass == Pass::kInverse) {
      const auto scale = hn::Set(Single(), scale_);
      value.high = value.high * scale;
      if constexpr (L::kPaired) value.low = value.low * scale;
      value.Store(out_ + power * kStride, L::kVectors);
    } else {
      value = kPass == Pass::kForward ? R::Load(in_ + power * kStride, L::kVectors) : Round(value);
      norm_ = norm_ + hn::Abs(value.high);
    }
  }

  // Adding the rounder rounds a number below 2^51. A larger one has an error bound above 1.
  HWY_INLINE R Round(R center) {
    const Single d;
    const size_t step = steps_++;
    R z = center;
    auto margin = hn::Zero(d);
    if constexpr (!L::kPaired) {
      const auto rounder = hn::Set(d, kUnitMagic);
      const auto sum = center.high + hn::LoadU(d, middles_);
      z.high = (sum + rounder) - rounder;
      margin = (hn::Set(d, 0.5) - hn::LoadU(d, radii_)) - hn::Abs(sum - z.high);
      middles_ += L::kVectors;
      radii_ += L::kVectors;
    }
    if (L::kPaired || HWY_UNLIKELY(!hn::AllTrue(d, margin > hn::Set(d, Offsets::kSlimMargin)))) {
      double centers[kStride];
      double out[kStride];
      double margins[L::kVectors];
      z.Store(out, L::kVectors);
      center.Store(centers, L::kVectors);
      hn::StoreU(margin, d, margins);
      RoundLanes(*row_, row_->first_step + step, L::kVectors, L::kPaired, centers, out, margins);
      z = R::Load(out, L::kVectors);
      margin = hn::LoadU(d, margins);
    }
    if (out_ != nullptr) z.Store(out_ + step * kStride, L::kVectors);
    margin_ = hn::Min(margin_, margin);
    return z;
  }

  Tree tree_;
  const double* in_;
  double* out_;
  const RowDraw* row_;
  double* classes_ = nullptr;
  double scale_ = 1;
  PairBlock<const double> slopes_{};
  const double* middles_ = nullptr;
  const double* radii_ = nullptr;
  size_t steps_ = 0;
  hn::Vec<Single> norm_;
  hn::Vec<Single> margin_;
};

// The coefficients of one vector already lie as those of kLanes shorter ones, one for each class.
using Classes = LaneUse<true, false>;
constexpr size_t kLeastForClasses = 8 * kLanes;
Tree TreeOfClasses(const Tree& tree) { return {tree.slots / kLanes, tree.roots, nullptr}; }

template <class L>
void Forward(const Tree& tree, const double* coefficients, double* slots, double* norms) {
  Walk<L, Pass::kForward> walk(tree, coefficients, nullptr, nullptr);
  if (!L::kHasClasses || tree.slots < kLeastForClasses) return walk.Run(slots, norms, nullptr);
  if constexpr (L::kHasClasses) {
    double* classes = tree.scratch;
    double class_norms[kLanes];
    Forward<Classes>(TreeOfClasses(tree), coefficients, classes, class_norms);
    walk.StopAt(classes).Run(slots, nullptr, nullptr);
    *norms = std::accumulate(class_norms, class_norms + kLanes, 0.0);
  }
}

template <class L>
void Inverse(const Tree& tree, double* slots, double* coefficients) {
  // 1/slots. The constant-time sampler runs this too, so the file may have no division.
  const auto scale = std::bit_cast<double>(static_cast<uint64_t>(1023 - std::countr_zero(tree.slots)) << 52);
  Walk<L, Pass::kInverse> walk(tree, nullptr, coefficients, nullptr);
  if (!L::kHasClasses || tree.slots < kLeastForClasses)
    return walk.ScaleBy(scale).Run(slots, nullptr, nullptr);
  if constexpr (L::kHasClasses) {
    double* classes = tree.scratch;
    walk.StopAt(classes).Run(slots, nullptr, nullptr);
    Walk<Classes, Pass::kInverse>(TreeOfClasses(tree), nullptr, coefficients, nullptr)
        .ScaleBy(scale)
        .Run(classes, nullptr, nullptr);
  }
}

template <class L>
void Draw(const Tree& tree, const RowDraw& row, double* slots) {
  Walk<L, Pass::kDraw>(tree, nullptr, row.z, &row).Run(slots, row.norms, row.margins);
}

template <class L, class D>
HWY_INLINE void CombineIn(D d, size_t slots, std::span<const SlotTerm> terms, double* out) {
  using Slots = typename L::template Stored<const double>;
  for (size_t j = 0; j < slots; j += L::template kSlotsAtOnce<D>) {
    auto sum = Slots{terms[0].slots, slots}.Get(d, j) * L::template Constant<D>(terms[0].constant, j);
    for (const SlotTerm& term : terms.subspan(1)) {
      sum = sum + Slots{term.slots, slots}.Get(d, j) * L::template Constant<D>(term.constant, j);
    }
    typename L::template Stored<double>{out, slots}.Set(j, sum);
  }
}

template <class L>
void Combine(size_t slots, std::span<const SlotTerm> terms, double* sum) {
  if (slots >= L::template kSlotsAtOnce<AllLanes>) return CombineIn<L>(AllLanes(), slots, terms, sum);
  CombineIn<L>(typename L::Single(), slots, terms, sum);
}

template <class L>
void Interleave(const double* const* rows, size_t count, double* HWY_RESTRICT part) {
  const double* from[L::kVectors];
  std::copy_n(rows, L::kVectors, from);
  for (size_t t = 0; t < count; ++t) {
    for (size_t lane = 0; lane < L::kVectors; ++lane)
      part[t * L::kParts * L::kVectors + lane] = from[lane][t];
  }
}

#if HWY_TARGET != HWY_SCALAR
// Each round sorts the numbers by one more bit of their lane. The sum leaves the nearest integer in the low
// bits, and the difference of two such words is that of the integers.
void WriteLanes(const double* numbers, size_t count, const LaneOutput* rows) {
  const AllLanes d;
  const hn::RebindToUnsigned<AllLanes> du;
  const auto rounder = hn::Set(d, kUnitMagic);
  LaneOutput own[kLanes];
  std::copy_n(rows, kLanes, own);
  for (size_t t = 0; t < count; t += kLanes) {
    hn::Vec<AllLanes> block[kLanes];
    for (size_t i = 0; i < kLanes; ++i) block[i] = hn::LoadU(d, numbers + (t + i) * kLanes) + rounder;
#pragma GCC unroll 3
    for (size_t sorted = 1; sorted < kLanes; sorted *= 2) {
      hn::Vec<AllLanes> next[kLanes];
      for (size_t i = 0; i < kLanes / 2; ++i) {
        next[i] = hn::ConcatEven(d, block[2 * i + 1], block[2 * i]);
        next[kLanes / 2 + i] = hn::ConcatOdd(d, block[2 * i + 1], block[2 * i]);
      }
      for (size_t i = 0; i < kLanes; ++i) block[i] = next[i];
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const auto shift = own[lane].shift == nullptr ? rounder : hn::LoadU(d, own[lane].shift + t) + rounder;
      if (own[lane].words != nullptr)
        hn::StoreU(hn::BitCast(du, block[lane]) - hn::BitCast(du, shift), du, own[lane].words + t);
    }
  }
}
#endif

template <bool kEach, bool kPaired>
RingKernels KernelsOf() {
  using L = LaneUse<kEach && (kLanes > 1), kPaired>;
  RingKernels kernels = {L::kVectors, Interleave<L>, Forward<L>, Inverse<L>, Combine<L>, Draw<L>};
#if HWY_TARGET != HWY_SCALAR
  if (L::kVectors > 1 && !kPaired) kernels.write_lanes = WriteLanes;
#endif
  return kernels;
}

}  // namespace

RingKernels GetRingKernels(Arithmetic arithmetic, bool lane_for_each) {
  if (arithmetic == Arithmetic::kPaired)
    return lane_for_each ? KernelsOf<true, true>() : KernelsOf<false, true>();
  return lane_for_each ? KernelsOf<true, false>() : KernelsOf<false, false>();
}

}  // namespace offcenter::internal::klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::klein {

RingKernels RingKernels::Choose(Arithmetic arithmetic, bool lane_for_each) {
  return OFFCENTER_CHOOSE_KERNEL(GetRingKernels)(arithmetic, lane_for_each);
}

}  // namespace offcenter::internal::klein
#endif
