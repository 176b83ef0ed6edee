// A piece of an array of exact centers, each as an integer plus a fraction. Moving a center by an integer
// moves its draw by as much, and the fractions reach the batch kernels as doubles with a radius.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "offcenter/python/binding/arrays.h"

namespace offcenter::python {

// It needs the GIL if the array holds objects.
class SplitCenters {
 public:
  // A fraction is below 1 in size, and its double has had three roundings at most, in any rounding mode.
  static constexpr double kRadius = 0x1p-50;

  explicit SplitCenters(const View& centers) : centers_(centers) {}

  void Read(size_t first, size_t count);

  bool are_integers() const { return are_integers_; }
  std::span<const double> fractions() const { return fractions_; }
  Rational Fraction(size_t index) const;
  // Turns the draws around the fractions into those around the centers.
  void AddIntegers(IntegerVector& draws);

 private:
  void ReadOne(size_t index);

  const View& centers_;
  size_t first_ = 0;
  bool are_integers_ = true;
  std::vector<double> fractions_;
  std::vector<int64_t> small_;
  // The integers that do not fit, by index. Their entry of small_ is 0.
  std::vector<std::pair<size_t, Integer>> large_;
  std::vector<Integer> sums_;
};

}  // namespace offcenter::python
