// The radii. By pairs-inl.h a sum of pairs is off by at most u·(|a| + |b|), and c + a·b by u·(|c| + 2|ab|),
// with u = 2^-103. A radius is a few sums and products of positive doubles, in which a high part stands for
// its pair, so kSlack covers its rounding. A reciprocal and a root are guessed by Newton's step, and bounded
// afterwards from the ball of their residual.
#include "offcenter/ring/pair_ball_kernels.h"

#include <limits>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/pair_ball_kernels.cc"
#include <hwy/foreach_target.h>
// foreach_target.h goes first.
#include "offcenter/ring/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::pair_balls::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using D = hn::CappedTag<double, 8>;
using V = hn::Vec<D>;
using Middle = internal::HWY_NAMESPACE::Real<D, true>;

constexpr size_t kStep = hn::MaxLanes(D());
constexpr double kRoundoff = 0x1p-103;
constexpr double kSlack = 1 + 0x1p-20;
constexpr double kGreatestResidual = 0x1p-29;

HWY_INLINE V All(double value) { return hn::Set(D(), value); }
HWY_INLINE V Raised(V radius) { return hn::MulAdd(radius, All(kSlack), All(kLeastRadius)); }

struct Balls {
  static HWY_INLINE Balls Load(const double* from, size_t stride) {
    return {Middle::Load(from, stride), hn::LoadU(D(), from + 2 * stride)};
  }
  static HWY_INLINE Balls Exactly(Middle value) { return {value, All(0)}; }
  HWY_INLINE void Store(double* to, size_t stride) const {
    middle.Store(to, stride);
    hn::StoreU(radius, D(), to + 2 * stride);
  }

  HWY_INLINE V Size() const { return hn::Abs(middle.high); }
  HWY_INLINE Balls Signed(V sign) const { return {{middle.high * sign, middle.low * sign}, radius}; }
  HWY_INLINE Balls Plus(const Balls& a) const {
    return Result(middle + a.middle, radius + a.radius, Size() + a.Size());
  }
  HWY_INLINE Balls Plus(const Balls& a, const Balls& b) const {
    const V inherited = radius + a.Size() * b.radius + a.radius * (b.Size() + b.radius);
    return Result(middle.Plus(a.middle, b.middle), inherited, Size() + All(2) * (a.Size() * b.Size()));
  }

  // The low part times 0 is NaN if anything overflowed.
  static HWY_INLINE Balls Result(Middle value, V inherited, V size) {
    return {value, Raised(hn::MulAdd(size, All(kRoundoff), inherited) + value.low * All(0))};
  }

  Middle middle;
  V radius;
};

// The radius where the residual is small enough for its argument to hold.
HWY_INLINE V IfSmall(V residual, V unit, V radius) {
  return hn::IfThenElse(residual < unit * All(kGreatestResidual), Raised(radius),
                        All(std::numeric_limits<double>::infinity()));
}

void Add(const double* a, double sign, size_t stride, double* sum) {
  for (size_t i = 0; i < stride; i += kStep)
    Balls::Load(sum + i, stride).Plus(Balls::Load(a + i, stride).Signed(All(sign))).Store(sum + i, stride);
}

void AddProduct(const double* a, const double* b, double sign, size_t stride, double* sum) {
  for (size_t i = 0; i < stride; i += kStep) {
    Balls::Load(sum + i, stride)
        .Plus(Balls::Load(a + i, stride).Signed(All(sign)), Balls::Load(b + i, stride))
        .Store(sum + i, stride);
  }
}

// With ρ = 1 - x·y, 1/x - y = y·ρ/(1 - ρ).
void Reciprocal(const double* a, size_t stride, double* out) {
  for (size_t i = 0; i < stride; i += kStep) {
    const Balls x = Balls::Load(a + i, stride);
    const Middle one = {All(1), All(0)};
    const V guess = All(1) / x.middle.high;
    const Middle y = Middle::Normal(guess, guess * one.Minus(x.middle, {guess, All(0)}).high);
    const Balls residual = Balls::Exactly(one).Plus(x.Signed(All(-1)), Balls::Exactly(y));
    const V rho = residual.Size() + residual.radius;
    Balls{y, IfSmall(rho, All(1), rho * hn::Abs(y.high))}.Store(out + i, stride);
  }
}

// With ρ = x - y², and |ρ| small beside y², x is positive, and √x - y = ρ/(√x + y) is about ρ/2y.
void Root(const double* a, size_t stride, double* out) {
  for (size_t i = 0; i < stride; i += kStep) {
    const Balls x = Balls::Load(a + i, stride);
    const Middle guess = {hn::Sqrt(x.middle.high), All(0)};
    const V slope = All(0.5) / guess.high;
    const Balls y = Balls::Exactly(Middle::Normal(guess.high, slope * x.middle.Minus(guess, guess).high));
    const Balls residual = x.Plus(y.Signed(All(-1)), y);
    const V rho = residual.Size() + residual.radius;
    Balls{y.middle, IfSmall(rho, x.middle.high, rho * slope)}.Store(out + i, stride);
  }
}

}  // namespace offcenter::internal::pair_balls::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::pair_balls {

Kernels Kernels::Choose() {
  return {OFFCENTER_CHOOSE_KERNEL(Add), OFFCENTER_CHOOSE_KERNEL(AddProduct),
          OFFCENTER_CHOOSE_KERNEL(Reciprocal), OFFCENTER_CHOOSE_KERNEL(Root)};
}

}  // namespace offcenter::internal::pair_balls
#endif
