// A piece of an array of exact centers, each as an integer plus a fraction. Moving a center by an integer
// moves its draw by as much, and the fractions reach the batch kernels as doubles with a radius.
#pragma once

#include <span>
#include <vector>

#include "offcenter/python/binding/arrays.h"

namespace offcenter::python {

// It needs the GIL if the array holds objects.
class SplitCenters {
 public:
  // A fraction is below 1 in size. Its double has had three roundings at most, in any rounding mode, or is
  // cut to 53 bits from 64.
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
  void SplitLarge(size_t index, const Integer& numerator, const Integer& denominator);

  const View& centers_;
  size_t first_ = 0;
  bool are_integers_ = true;
  std::vector<double> fractions_;
  std::vector<int64_t> small_;
  // The integers that were read as large, and their indices. Their entry of small_ is 0. Those past the last
  // index are kept for their memory.
  std::vector<Integer> large_;
  std::vector<size_t> large_indices_;
  Ratio ratio_;
  IntegerVector wholes_;
  IntegerVector sums_;
};

}  // namespace offcenter::python
