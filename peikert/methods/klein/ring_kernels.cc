#include "offcenter/peikert/methods/klein/ring_kernels.h"

#include <algorithm>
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
    if (kPass == Pass::kDraw && count == HWY_MIN(kWindowSlots, tree_.slots)) {
      row_->offsets->MoveWindow(row_->first_step + steps_, 2 * count);
      middles_ = row_->offsets->middles();
      radii_ = row_->offsets->radii();
    }
    if (count == kHeld) return HeldNode<kHeld>(y, first, stride);
    if (count == 1) return HeldNode<1>(y, first, stride);
    if constexpr (L::kVectors > 1 && !L::kPaired) {
      if (count >= 4 * (kPass == Pass::kDraw ? kWindowSlots : kHeld))
        return TwoLevels(y, count, first, stride);
    }
    if (count >= 2 * L::template kSlotsAtOnce<AllLanes>) return StoredNode<AllLanes>(y, count, first, stride);
    StoredNode<Single>(y, count, first, stride);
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
    const Slots odd = (kPass == Pass::kDraw ? Slots{tree_.scratch, tree_.slots} : y).From(half);
    BeforeOdd(D(), y, odd, half);
    VisitHalves(D(), y, odd, half, first, stride);
    Merge(D(), y, half);
  }

  template <class D>
  HWY_INLINE void VisitHalves(D d, Slots y, Slots odd, size_t half, size_t first, size_t stride) {
    const PairBlock<const double> slopes = TakeSlopes(half);
    Visit(odd, half, first + stride, 2 * stride);
    BeforeEven(d, y, odd, half, slopes);
    Visit(y, half, first, 2 * stride);
  }

  // A node and its two children, whose passes go together where they follow each other.
  HWY_NOINLINE void TwoLevels(Slots y, size_t count, size_t first, size_t stride) {
    const Single d;
    const size_t half = count / 2;
    const size_t quarter = count / 4;
    const Slots scratch = {tree_.scratch, tree_.slots};
    const Slots odd = (kPass == Pass::kDraw ? scratch : y).From(half);
    const Slots odd_of_odd = kPass == Pass::kDraw ? scratch.From(quarter) : odd.From(quarter);
    const Slots odd_of_even = (kPass == Pass::kDraw ? scratch : y).From(quarter);
    const PairBlock<const double> roots = tree_.roots;
    const auto root = [&](size_t j) HWY_ATTR { return L::template Constant<Single>(roots, j); };
    const PairBlock<const double> slopes = TakeSlopes(half);

    for (size_t j = 0; kPass != Pass::kForward && j < quarter; ++j) {
      const Complex<R> a[] = {y.Get(d, j), y.Get(d, quarter + j)};
      const Complex<R> b[] = {y.Get(d, half + j), y.Get(d, half + quarter + j)};
      const Complex<R> o[] = {OddOf(a[0], b[0], root(half + j)), OddOf(a[1], b[1], root(half + quarter + j))};
      odd_of_odd.Set(j, OddOf(o[0], o[1], root(quarter + j)));
      if (kPass == Pass::kDraw) {
        odd.Set(j, o[0]);
        odd.Set(quarter + j, o[1]);
        continue;
      }
      const Complex<R> e[] = {(a[0] + b[0]).Half(), (a[1] + b[1]).Half()};
      odd.Set(j, (o[0] + o[1]).Half());
      odd_of_even.Set(j, OddOf(e[0], e[1], root(quarter + j)));
      y.Set(j, (e[0] + e[1]).Half());
    }
    VisitHalves(d, odd, odd_of_odd, quarter, first + stride, 2 * stride);

    for (size_t j = 0; kPass == Pass::kDraw && j < quarter; ++j) {
      const Complex<R> lower = odd.Get(d, j);
      const Complex<R> upper = odd.Get(d, quarter + j);
      const Complex<R> turned[] = {(lower + upper) * root(half + j),
                                   (lower - upper) * root(half + quarter + j)};
      Complex<R> e[2] = {};
#pragma GCC unroll 2
      for (size_t i = 0; i < 2; ++i) {
        const size_t at = i * quarter + j;
        e[i] = EvenOf(y.Get(d, at), y.Get(d, half + at), turned[i],
                      L::template RealConstant<Single>(slopes, at));
        y.Set(at, e[i]);
        y.Set(half + at, turned[i]);
      }
      odd_of_even.Set(j, OddOf(e[0], e[1], root(quarter + j)));
    }
    VisitHalves(d, y, odd_of_even, quarter, first, 2 * stride);

    for (size_t j = 0; kPass != Pass::kInverse && j < quarter; ++j) {
      Complex<R> x[] = {y.Get(d, j), y.Get(d, quarter + j), y.Get(d, half + j), y.Get(d, half + quarter + j)};
      if (kPass == Pass::kForward) {
        x[1] = x[1] * root(quarter + j);
        const Complex<R> turned = x[3] * root(quarter + j);
        x[3] = (x[2] - turned) * root(half + quarter + j);
        x[2] = (x[2] + turned) * root(half + j);
      }
      const Complex<R> even[] = {x[0] + x[1], x[0] - x[1]};
#pragma GCC unroll 2
      for (size_t i = 0; i < 2; ++i) {
        y.Set(i * quarter + j, even[i] + x[2 + i]);
        y.Set(half + i * quarter + j, even[i] - x[2 + i]);
      }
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
      Complex<R> held[kHalf] = {};
      const typename L::Held odd{kPass == Pass::kDraw ? held : y.data + kHalf};
      const PairBlock<const double> slopes = TakeSlopes(kHalf);
      BeforeOdd(Single(), y, odd, kHalf);
      Unrolled<kHalf>(odd, first + stride, 2 * stride);
      BeforeEven(Single(), y, odd, kHalf, slopes);
      Unrolled<kHalf>(y, first, 2 * stride);
      Merge(Single(), y, kHalf);
    }
  }

  HWY_INLINE PairBlock<const double> TakeSlopes(size_t count) {
    const PairBlock<const double> taken = slopes_;
    if (kPass == Pass::kDraw) slopes_.high += count;
    return taken;
  }

  template <class C>
  static HWY_INLINE C OddOf(C a, C b, C root) {
    return (a - b).TimesConjugate(root.Half());
  }

  // The even half's center, once ζ·odd is drawn.
  template <class C, class Slope>
  static HWY_INLINE C EvenOf(C a, C b, C turned, Slope slope) {
    const C difference = (a - b).Half();
    return (b + difference).Plus(slope, difference).Minus(slope, turned);
  }

  // The transforms work in place. A draw needs both halves of y again, and has its odd half elsewhere.
  template <class D, class S>
  HWY_INLINE void BeforeOdd(D d, S y, S odd, size_t half) const {
    if (kPass == Pass::kForward) return;
    const PairBlock<const double> roots = tree_.roots;
    for (size_t j = 0; j < half; j += L::template kSlotsAtOnce<D>) {
      const auto a = y.Get(d, j);
      const auto b = y.Get(d, half + j);
      odd.Set(j, OddOf(a, b, L::template Constant<D>(roots, half + j)));
      if (kPass == Pass::kInverse) y.Set(j, (a + b).Half());
    }
  }

  // Leaves the even half's center in the lower half of y, and ζ·odd in the upper.
  template <class D, class S>
  HWY_INLINE void BeforeEven(D d, S y, S odd, size_t half, PairBlock<const double> slopes) const {
    if (kPass != Pass::kDraw) return;
    const PairBlock<const double> roots = tree_.roots;
    for (size_t j = 0; j < half; j += L::template kSlotsAtOnce<D>) {
      const auto turned = odd.Get(d, j) * L::template Constant<D>(roots, half + j);
      y.Set(j, EvenOf(y.Get(d, j), y.Get(d, half + j), turned, L::template RealConstant<D>(slopes, j)));
      y.Set(half + j, turned);
    }
  }

  template <class D, class S>
  HWY_INLINE void Merge(D d, S y, size_t half) const {
    if (kPass == Pass::kInverse) return;
    const PairBlock<const double> roots = tree_.roots;
    for (size_t j = 0; j < half; j += L::template kSlotsAtOnce<D>) {
      const auto even = y.Get(d, j);
      auto turned = y.Get(d, half + j);
      if (kPass == Pass::kForward) turned = turned * L::template Constant<D>(roots, half + j);
      y.Set(j, even + turned);
      y.Set(half + j, even - turned);
    }
  }

  HWY_INLINE void Leaf(R& value, size_t power) {
    if constexpr (kPass == Pass::kInverse) {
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
  Walk<L, Pass::kInverse> walk(tree, nullptr, coefficients, nullptr);
  if (!L::kHasClasses || tree.slots < kLeastForClasses) return walk.Run(slots, nullptr, nullptr);
  if constexpr (L::kHasClasses) {
    double* classes = tree.scratch;
    walk.StopAt(classes).Run(slots, nullptr, nullptr);
    Inverse<Classes>(TreeOfClasses(tree), classes, coefficients);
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

template <bool kEach, bool kPaired>
RingKernels KernelsOf() {
  using L = LaneUse<kEach && (kLanes > 1), kPaired>;
  return {L::kVectors, Interleave<L>, Forward<L>, Inverse<L>, Combine<L>, Draw<L>};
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
