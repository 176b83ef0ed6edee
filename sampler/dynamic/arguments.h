// The widths and the centers of a batch of the dynamic sampler: one for all draws, or one for each. Both
// borrow what they are given, as a std::span does.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

namespace internal::dynamic {

class Batch;

template <typename Range, typename T>
concept SpanOf = std::convertible_to<const Range&, std::span<const T>>;

}  // namespace internal::dynamic

class DynamicWidths {
 public:
  DynamicWidths(const Width& for_all) : exact_(&for_all, 1), for_all_(true) {}
  template <internal::dynamic::SpanOf<Width> Range>
  DynamicWidths(const Range& each) : exact_(each) {}
  static DynamicWidths Sigma(std::span<const double> each) { return {each, false}; }
  static DynamicWidths S(std::span<const double> each) { return {each, true}; }

 private:
  friend class internal::dynamic::Batch;

  DynamicWidths(std::span<const double> each, bool is_s) : doubles_(each), is_s_(is_s) {}

  std::span<const Width> exact_;
  std::span<const double> doubles_;
  bool for_all_ = false;
  bool is_s_ = false;
};

class DynamicCenters {
 public:
  DynamicCenters(const Rational& for_all) : exact_(&for_all, 1), for_all_(true) {}
  template <internal::dynamic::SpanOf<Rational> Range>
  DynamicCenters(const Range& each) : exact_(each) {}
  template <internal::dynamic::SpanOf<double> Range>
  DynamicCenters(const Range& each) : doubles_(each) {}

  // Center i is exact(i), which lies within `radius` of near[i] unless that is NaN or infinite. The draws are
  // those of the exact centers, but `exact` is called only where the double leaves a draw open.
  static DynamicCenters Near(std::span<const double> near, double radius,
                             std::function<Rational(size_t)> exact) {
    DynamicCenters centers(near);
    centers.radius_ = radius;
    centers.find_exact_ = std::move(exact);
    return centers;
  }

 private:
  friend class internal::dynamic::Batch;

  std::span<const Rational> exact_;
  std::span<const double> doubles_;
  bool for_all_ = false;
  double radius_ = 0;
  std::function<Rational(size_t)> find_exact_;
};

}  // namespace offcenter
