#include "offcenter/ring/pair_balls.h"

#include <algorithm>
#include <cmath>

#include "offcenter/ring/doubles/transform.h"
#include "offcenter/ring/pair_ball_kernels.h"

namespace offcenter::internal {
namespace {

// The ball lies within this of its high part, also after the sum or the difference of the two is rounded.
double ReachOf(double high, double radius) { return (radius + 0x1p-51 * std::abs(high)) * kBoundSlack; }

}  // namespace

PairBalls::PairBalls(size_t size, const Ball& value) : PairBalls(size) {
  DoublePair pair{};
  const double error = SplitBall(value, pair.high, pair.low) + pair_balls::kLeastRadius;
  pair = ExactSum(pair.high, pair.low);
  for (size_t i = 0; i < size; ++i) Set(i, pair, error * kBoundSlack);
}

Ball PairBalls::BallAt(size_t i) const {
  Ball ball;
  if (empty()) return ball;
  Ball low;
  arb_set_d(ball, middle(i).high);
  arb_set_d(low, middle(i).low);
  arb_add(ball, ball, low, 128);
  mag_set_d(arb_radref(low), radius(i) < HUGE_VAL ? radius(i) : HUGE_VAL);
  arb_add_error_mag(ball, arb_radref(low));
  return ball;
}

double* PairBalls::Room(size_t size) {
  if (empty()) *this = PairBalls(size);
  if (size != size_) throw Error("two arrays of balls differ in size");
  return data_.data();
}

PairBalls& PairBalls::Add(const PairBalls& a, double sign) {
  if (!a.empty()) pair_balls::Kernels::Choose().add(a.data_.data(), sign, a.stride_, Room(a.size_));
  return *this;
}

PairBalls& PairBalls::AddProduct(const PairBalls& a, const PairBalls& b, double sign) {
  if (a.empty() || b.empty()) return *this;
  Room(a.size_);
  pair_balls::Kernels::Choose().add_product(a.data_.data(), b.data_.data(), sign, stride_, Room(b.size_));
  return *this;
}

// It is exact but for underflow. A part that overflows makes the radius NaN.
PairBalls& PairBalls::Scale(double factor) {
  for (size_t i = 0; i < size_; ++i) {
    const double high = middle(i).high * factor;
    Set(i, {high, middle(i).low * factor},
        (radius(i) * std::abs(factor) + pair_balls::kLeastRadius) * kBoundSlack + high * 0);
  }
  return *this;
}

PairBalls PairBalls::Reciprocal() const {
  if (empty()) throw Error("an array of balls that is zero has no reciprocal");
  PairBalls out(size_);
  pair_balls::Kernels::Choose().reciprocal(data_.data(), stride_, out.data_.data());
  return out;
}

PairBalls PairBalls::Root() const {
  PairBalls out(size_);
  pair_balls::Kernels::Choose().root(data_.data(), stride_, out.data_.data());
  return out;
}

std::pair<PairBalls, PairBalls> PairBalls::Halves() const {
  const size_t half = size_ / 2;
  std::pair halves = {PairBalls(half), PairBalls(half)};
  for (size_t part = 0; part < 3 && half > 0; ++part) {
    std::copy_n(&data_[part * stride_], half, &halves.first.data_[part * halves.first.stride_]);
    std::copy_n(&data_[part * stride_ + half], half, &halves.second.data_[part * halves.second.stride_]);
  }
  return halves;
}

PairBalls PairBalls::Interleaved(const PairBalls& a, const PairBalls& b) {
  PairBalls both(2 * a.size_);
  for (size_t part = 0; part < 3; ++part) {
    for (size_t i = 0; i < a.size_; ++i) {
      both.data_[part * both.stride_ + 2 * i] = a.data_[part * a.stride_ + i];
      both.data_[part * both.stride_ + 2 * i + 1] = b.data_[part * b.stride_ + i];
    }
  }
  return both;
}

PairBalls::Summary PairBalls::Summarise() const {
  if (empty()) return {0, 0, 0};
  Summary all = {HUGE_VAL, -HUGE_VAL, 0};
  bool is_finite = true;
  for (size_t i = 0; i < size_; ++i) {
    all = {std::min(all.least, data_[i]), std::max(all.greatest, data_[i]), std::max(all.radius, radius(i))};
    is_finite &= std::abs(data_[i]) + radius(i) < HUGE_VAL;
  }
  if (!is_finite) return {-HUGE_VAL, HUGE_VAL, HUGE_VAL};
  return {all.least - ReachOf(all.least, all.radius), all.greatest + ReachOf(all.greatest, all.radius),
          all.radius};
}

// The ball with the greatest high part bounds it from below.
Ball PairBalls::Greatest() const {
  if (empty()) return {};
  Ball upper;
  arb_set_d(upper, Summarise().greatest);
  arb_union(upper, upper, BallAt(std::max_element(data_.data(), data_.data() + size_) - data_.data()), 128);
  return upper;
}

// Only the sum of the two small terms rounds. The transform's error is a norm over all slots, and so bounds
// each.
PairSlots PairSlots::Of(const Coefficients& coefficients, const Transforms& transforms) {
  const SlotLayout& layout = transforms.layout();
  FastVector limbs;
  transforms.At(kLeastDigits).Forward(coefficients, limbs);
  const auto& bounds = std::get<LimbBounds>(limbs.bounds);
  const auto unit = [&](long limb) {
    return std::ldexp(1.0, static_cast<int>(bounds.exponent - (limb + 1) * kLeastDigits.digit_bits()));
  };
  const double units[] = {unit(0), unit(1), unit(2)};
  const double error = static_cast<double>(bounds.error) + pair_balls::kLeastRadius;
  const size_t lanes = layout.lanes();
  PairSlots slots = {PairBalls(layout.n()), PairBalls(layout.n())};
  for (size_t place = 0; place < layout.n(); ++place) {
    const double* part = &limbs.blocks[layout.Offset(place, kLeastDigits.limbs)];
    for (PairBalls* balls : {&slots.re, &slots.im}) {
      const DoublePair leading = ExactSum(part[0] * units[0], part[2 * lanes] * units[1]);
      const double rest = leading.low + part[4 * lanes] * units[2];
      balls->Set(layout.slot_at()[place], ExactSum(leading.high, rest),
                 (error + kUnitRoundoff * std::abs(rest)) * kBoundSlack);
      part += lanes;
    }
  }
  return slots;
}

void PairSlots::AddProduct(const PairSlots& a, const PairSlots& b, double sign) {
  re.AddProduct(a.re, b.re, sign).AddProduct(a.im, b.im, -sign);
  im.AddProduct(a.re, b.im, sign).AddProduct(a.im, b.re, sign);
}

PairSlots::Summary PairSlots::Summarise() const {
  const PairBalls::Summary real = re.Summarise();
  const PairBalls::Summary imaginary = im.Summarise();
  return {std::max({-real.least, real.greatest, -imaginary.least, imaginary.greatest}),
          (real.radius + imaginary.radius) * kBoundSlack};
}

// Dividing by n is exact but for underflow, which is far inside the slack.
FastFactor PairSlots::ToFactor(const SlotLayout& layout) const {
  if (empty()) return {};
  const double scale = 1 / static_cast<double>(layout.n());
  SecretArray<double> blocks(4 * layout.n());
  for (const auto& [balls, first] : {std::pair(&re, size_t{0}), std::pair(&im, layout.lanes())}) {
    for (size_t place = 0; place < balls->size(); ++place) {
      const DoublePair middle = balls->middle(layout.slot_at()[place]);
      double* part = &blocks[layout.Offset(place, 2) + first];
      part[0] = middle.high * scale;
      part[2 * layout.lanes()] = middle.low * scale;
    }
  }
  const FactorBounds bounds =
      MeasureFactor(layout, 2, blocks.data(), Summarise().error * scale * kBoundSlack);
  return {std::move(blocks), bounds};
}

}  // namespace offcenter::internal
