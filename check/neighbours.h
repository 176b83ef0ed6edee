// Tests that samples a few places apart are independent. Internal.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "offcenter/check/cells.h"
#include "offcenter/check/findings.h"

namespace offcenter::internal {

class Neighbours {
 public:
  // `likeliest` is the largest probability of one value.
  Neighbours(const Cells& cells, double likeliest);

  void Add(const Integer& value, size_t cell);
  Finding Test() const;

 private:
  // Powers of two are where vector code goes wrong.
  static constexpr std::array<uint64_t, 6> kLags = {1, 2, 3, 4, 8, 16};
  static constexpr size_t kHistory = 16;

  double likeliest_;
  // The samples fall in up to 16 classes of like probability.
  std::vector<size_t> class_of_cell_;
  std::vector<double> probabilities_;
  std::vector<double> values_;   // the mean of (v - c)/σ in each class, centered
  std::vector<double> squares_;  // likewise, of its square
  // Each lag has two tables of pairs of classes, so that the pairs of one table share no sample.
  std::array<std::vector<uint64_t>, 2 * kLags.size()> pairs_;
  std::array<size_t, kHistory> history_{};
  uint64_t count_ = 0;
  uint64_t repeats_ = 0;
  Integer previous_;
};

}  // namespace offcenter::internal
