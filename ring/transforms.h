// The fast transforms of one degree, at every precision. Each is built when the process first needs it.
// Internal.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "offcenter/ring/doubles/kernels.h"
#include "offcenter/ring/fourier/transform.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

// One value for each precision, made on first use by whichever thread asks.
template <typename T>
class PerPrecision {
 public:
  template <typename Make>
  const T& Get(Precision precision, Make make) const {
    return *values_[precision.limbs - 1].Get([&] { return std::unique_ptr<const T>(make()); });
  }

 private:
  std::array<Lazy<std::unique_ptr<const T>>, Precision::kMaxLimbs> values_;
};

class Transforms {
 public:
  // For the active instruction set. It takes its roots of unity from `saved`, if they are there.
  explicit Transforms(size_t degree, const Tables& saved = {});
  void Save(Tables& tables) const;

  const SlotLayout& layout() const { return layout_; }
  const FastTransform& At(Precision precision) const;
  const PlainTransform& plain() const { return static_cast<const PlainTransform&>(At(kPlain)); }
  // Past this, Arb and FLINT are faster.
  Precision highest() const;
  // Of those built so far.
  size_t table_bytes() const { return table_bytes_; }

  // N integers, or N numbers as Coefficients::high and low. The norm of doubles is infinite from about 2^500
  // on.
  Coefficients Measure(Words integers) const;
  Coefficients Measure(const double* high, const double* low) const;
  // The first of those, once a step is added to each integer.
  Coefficients AddAndMeasure(const int64_t* steps, MutableWords integers) const;
  // out -= N integers, which are below 2^51 in size.
  void Subtract(const double* integers, uint64_t* out) const {
    kernels_.subtract(integers, layout_.degree(), out);
  }

 private:
  struct Octant;
  struct Owned;

  Coefficients WithSquares(Words integers, double squares) const;

  SlotLayout layout_;
  DoubleKernels kernels_;
  std::shared_ptr<const Octant> octant_;
  std::array<Lazy<std::shared_ptr<const Owned>>, Precision::kMaxLimbs> transforms_;
  mutable std::atomic<size_t> table_bytes_;
};

}  // namespace offcenter::internal
