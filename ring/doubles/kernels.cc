#include "offcenter/ring/doubles/kernels.h"

#include <cmath>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/doubles/kernels.cc"
#include <hwy/foreach_target.h>

#include "offcenter/ring/doubles/butterflies-inl.h"
#include "offcenter/ring/doubles/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// Each transform with its two ends.
template <size_t L, size_t kLimbs>
struct Passes {
  using B = DoubleButterflies<L, kLimbs>;
  using E = Ends<L, kLimbs>;
  using Stored = typename E::Stored;

  template <typename Source>
  static HWY_INLINE void Start(Source source, const Workpiece& piece) {
    B::template Root<false>(B::RootLevels(piece.n), source, Stored{piece.data}, piece);
  }

  static void StartForward(const Coefficients& in, const Workpiece& piece) {
    if (in.high != nullptr)
      return Start(typename E::template Folded<double>{in.high, in.low, piece.degree, piece.magic}, piece);
    Start(typename E::template Folded<uint64_t>{in.words.data, nullptr, piece.degree, piece.magic}, piece);
  }

  static void Forward(const Coefficients& in, const Workpiece& piece) {
    StartForward(in, piece);
    B::template BelowRoot<false>(Stored{piece.data}, piece);
  }

  static void ShareOut(const Coefficients& in, std::span<const FastShare> shares, const Workpiece& piece) {
    StartForward(in, piece);
    B::template BelowRoot<false>(typename E::Shares{shares}, piece);
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): the check does not see through a dependent type
  static double MoveSlots(const RoundingSteps& steps, double* paired, const Workpiece& piece) {
    typename E::Squares squares;
    Start(typename E::Steps{steps, piece.degree, squares}, piece);
    const double sum = squares.Sum();
    B::template BelowRoot<false>(typename E::OntoPairs{paired, static_cast<double>(piece.n)}, piece);
    return sum;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): as above
  static void StartInverse(std::span<const BlockTerm> terms, double* kept, const Workpiece& piece) {
    if (terms.empty()) return B::template BelowRoot<true>(Stored{piece.data}, piece);
    B::template BelowRoot<true>(typename E::Products{terms, piece.magic, kept}, piece);
  }

  static void FinishInverse(const Workpiece& piece) {
    B::template Root<true>(B::RootLevels(piece.n), Stored{piece.data}, Stored{piece.data}, piece);
  }

  template <typename Part>
  static HWY_NOINLINE void Unfold(const Workpiece& piece, bool lacks_root, Part part) {
    B::template Root<true>(lacks_root ? B::RootLevels(piece.n) : 0, Stored{piece.data},
                           typename E::template Unfolded<Part>{part, piece.degree}, piece);
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): as above
  static void ToDoubles(const Workpiece& piece, bool lacks_root, double* out) {
    Unfold(piece, lacks_root, typename E::AsDouble{out});
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): as above
  static void Append(const Workpiece& piece, bool lacks_root, int bits, uint64_t* words) {
    Unfold(piece, lacks_root, typename E::template AsNearest<true>{words, static_cast<uint64_t>(bits)});
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): as above
  static void Separate(const Workpiece& piece, bool lacks_root, int bits, uint64_t* words) {
    // No division, since constant-time code shares this object.
    Unfold(piece, lacks_root,
           typename E::AsTwo{words, words + piece.degree, std::ldexp(1.0, bits), std::ldexp(1.0, -bits)});
  }

  template <bool kIsOnQuantum>
  static void SplitWith(const Workpiece& piece, bool lacks_root, int shift, MutableWords whole,
                        double* rest) {
    const double magic = kUnitMagic * static_cast<double>(int64_t{1} << shift);
    if (whole.width == 1)
      return Unfold(piece, lacks_root,
                    typename E::template AsWholeAndRest<1, kIsOnQuantum>{whole.data, rest, magic, shift});
    Unfold(piece, lacks_root,
           typename E::template AsWholeAndRest<2, kIsOnQuantum>{whole.data, rest, magic, shift});
  }

  static void Split(const Workpiece& piece, bool lacks_root, int shift, MutableWords whole, double* rest) {
    if constexpr (kLimbs == 1) {
      if (shift == 0 && whole.width == 1 && rest == nullptr)
        return Unfold(piece, lacks_root, typename E::template AsNearest<false>{whole.data, 0});
    }
    if (kLimbs == 2 && shift > 0) return SplitWith<kLimbs == 2>(piece, lacks_root, shift, whole, rest);
    SplitWith<false>(piece, lacks_root, shift, whole, rest);
  }
};

template <size_t L, size_t kLimbs>
DoubleKernels DoubleKernelsWith() {
  using E = Elementwise<L, kLimbs>;
  using P = Passes<L, kLimbs>;
  using Common = Elementwise<L, 1>;
  using Plain = Passes<L, 1>;
  return {&Common::Measure,
          &Common::MeasureWords,
          &Common::AddAndMeasure,
          &Common::Subtract,
          &Common::Carry,
          &E::LoadSlots,
          &E::Multiply,
          &P::Forward,
          &P::StartInverse,
          &P::FinishInverse,
          &P::Split,
          &Plain::ShareOut,
          &Plain::MoveSlots,
          &Plain::ToDoubles,
          &Plain::Append,
          &Plain::Separate};
}

DoubleKernels DoubleKernelsFor(size_t lanes, size_t limbs) {
  constexpr size_t kLanes = HWY_LANES(double);
  if (lanes == 1) return limbs == 1 ? DoubleKernelsWith<1, 1>() : DoubleKernelsWith<1, 2>();
  return limbs == 1 ? DoubleKernelsWith<kLanes, 1>() : DoubleKernelsWith<kLanes, 2>();
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

DoubleKernels ChooseDoubleKernels(const SlotLayout& layout, size_t limbs) {
  const ScopedSimd scope(layout.simd());
  return OFFCENTER_CHOOSE_KERNEL(DoubleKernelsFor)(layout.lanes(), limbs);
}

}  // namespace offcenter::internal
#endif
