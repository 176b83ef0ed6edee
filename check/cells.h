// The integers cut into finitely many cells, with their probabilities under D(Z, σ, c). Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/sampler/quantile/law.h"

namespace offcenter::internal {

// Below σ = 1024 a cell is one value, and from there on a run of σ/128 to σ/64 values. The first and last
// cell take all that lies beyond about 10σ.
class Cells {
 public:
  explicit Cells(const GaussianLaw& law);

  size_t size() const { return probabilities_.size(); }
  bool are_values() const { return shift_ == 0; }
  // The integer nearest to the center.
  const Integer& base() const { return base_; }
  // The cell of base() + offset.
  size_t Find(const Integer& offset, Integer& scratch) const;
  // The least value in a cell other than the first.
  Integer Start(size_t cell) const;

  const std::vector<double>& probabilities() const { return probabilities_; }
  // Of the cells from `first` up to `end`.
  Chance ChanceOf(size_t first, size_t end) const;
  // (v - c)/σ at the middle of each cell.
  const std::vector<double>& positions() const { return positions_; }
  // The first cell whose position is at least this, or the last.
  size_t At(double position) const;

  // "7", "8..15" or ">= 16"; in multiples of σ from the center if the values are long.
  std::string Name(size_t first, size_t end) const;

  // Joins neighbours until each group has probability `least` or more. Returns the group of each cell.
  std::vector<size_t> Group(double least) const;

 private:
  Integer base_;
  int shift_;
  long middle_;  // the cell that starts at base_
  double step_;  // between positions
  std::vector<double> probabilities_;
  std::vector<double> positions_;
  std::vector<double> below_;  // the probability of the cells before each
  std::vector<double> from_;   // and of each with those after it
};

template <typename T>
std::vector<T> SumByGroup(const std::vector<T>& values, std::span<const size_t> groups) {
  std::vector<T> sums(groups.back() + 1);
  for (size_t i = 0; i < values.size(); ++i) sums[groups[i]] += values[i];
  return sums;
}

}  // namespace offcenter::internal
