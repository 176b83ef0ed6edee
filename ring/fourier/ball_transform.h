// The Fourier basis of R in ball arithmetic: slow, at any precision, and the reference for the fast
// transform. Slot j of a polynomial is its value at exp(iπ(4j+1)/N), for j < N/2. At N = 1 the one slot is
// real. Internal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {

inline size_t SlotCount(size_t degree) { return std::max<size_t>(1, degree / 2); }

// An array of complex balls, zero at first and wiped at last. An empty one stands for the zero element of R.
class Slots {
 public:
  Slots() = default;
  explicit Slots(size_t size);
  Slots(Slots&& other) noexcept { *this = std::move(other); }
  Slots& operator=(Slots&& other) noexcept {
    std::swap(balls_, other.balls_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Slots();

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  acb_ptr operator[](size_t slot) { return balls_ + slot; }
  acb_srcptr operator[](size_t slot) const { return balls_ + slot; }

  // Adds a·b, slot by slot.
  void AddProduct(const Slots& a, const Slots& b, long precision);

 private:
  acb_ptr balls_ = nullptr;
  size_t size_ = 0;
};

// exp(iπm/N) for m < count.
Slots UnitRoots(size_t degree, size_t count, long precision);

class BallTransform {
 public:
  BallTransform(size_t degree, long precision);

  Slots Forward(std::span<const Ball> coefficients) const;
  Slots Forward(std::span<const Integer> coefficients) const;
  std::vector<Ball> Inverse(const Slots& slots) const;

 private:
  size_t degree_;
  long precision_;
  Slots twist_;
};

}  // namespace offcenter::internal
