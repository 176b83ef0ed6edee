// Ball arithmetic at about 100 bits, on one number for each slot at once. A ball is a pair of doubles and a
// radius. One that overflows, or leaves a function's domain, gets a radius that is not finite, and so does
// all that is computed from it. Needs the rounding mode "to nearest". Internal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "offcenter/ring/transforms.h"
#include "offcenter/sampler/core/double_pair.h"

namespace offcenter::internal {

// Real numbers. An empty array is exactly zero, and fits any size.
class PairBalls {
 public:
  PairBalls() = default;
  // All zero.
  explicit PairBalls(size_t size) : size_(size), stride_((size + kLanes - 1) & -kLanes), data_(3 * stride_) {}
  PairBalls(size_t size, const Ball& value);

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  DoublePair middle(size_t i) const { return {data_[i], data_[stride_ + i]}; }
  double radius(size_t i) const { return data_[2 * stride_ + i]; }
  Ball BallAt(size_t i) const;
  // The low part is at most 2^-53 of the high part.
  void Set(size_t i, DoublePair middle, double radius) {
    data_[i] = middle.high;
    data_[stride_ + i] = middle.low;
    data_[2 * stride_ + i] = radius;
  }

  // The sign is 1 or -1. The operands may not be this array.
  PairBalls& Add(const PairBalls& a, double sign = 1);
  PairBalls& AddProduct(const PairBalls& a, const PairBalls& b, double sign = 1);
  friend PairBalls operator*(const PairBalls& a, const PairBalls& b) {
    return std::move(PairBalls().AddProduct(a, b));
  }
  // By plus or minus a power of two.
  PairBalls& Scale(double factor);
  // These two need numbers that are known to 30 bits, and the second positive ones.
  PairBalls Reciprocal() const;
  PairBalls Root() const;

  // For a guess, which is checked afterwards.
  void DropRadii() { std::fill(data_.end() - static_cast<ptrdiff_t>(stride_), data_.end(), 0); }

  std::pair<PairBalls, PairBalls> Halves() const;
  // a_0, b_0, a_1, b_1, …
  static PairBalls Interleaved(const PairBalls& a, const PairBalls& b);

  // Bounds on every ball's numbers, to some 50 bits, and on the radii. They are infinite, and never NaN, if
  // any ball is not finite.
  struct Summary {
    double least;
    double greatest;
    double radius;
  };
  Summary Summarise() const;
  // Encloses the greatest of the numbers, likewise.
  Ball Greatest() const;

 private:
  static constexpr size_t kLanes = 8;

  // Gives an empty array this size. Throws if it has another.
  double* Room(size_t size);

  size_t size_ = 0;
  size_t stride_ = 0;
  SecretArray<double> data_;  // the high parts, the low parts and the radii, each padded to whole vectors
};

// The slots of a polynomial, in their own order.
struct PairSlots {
  // Through three limbs, so they are as near as pairs can be. It needs the coefficients' words, and N ≥ 2.
  static PairSlots Of(const Coefficients& coefficients, const Transforms& transforms);

  bool empty() const { return re.empty() && im.empty(); }
  PairSlots Conjugate() const { return {re, std::move(PairBalls(im).Scale(-1))}; }
  void AddProduct(const PairSlots& a, const PairSlots& b, double sign = 1);
  // Adds |a|² to `sum`.
  void AddSquareTo(PairBalls& sum, double sign = 1) const {
    sum.AddProduct(re, re, sign).AddProduct(im, im, sign);
  }
  friend PairSlots operator*(const PairSlots& a, const PairBalls& b) { return {a.re * b, a.im * b}; }

  // Bounds on the greatest part, and on the distance from each true slot. They are never NaN.
  struct Summary {
    double size;
    double error;
  };
  Summary Summarise() const;
  // As FastTransform::MakeFactor in paired doubles, for a size below 2^400.
  FastFactor ToFactor(const SlotLayout& layout) const;

  PairBalls re;
  PairBalls im = {};
};

}  // namespace offcenter::internal
