// The paper's tables for n centers. Interleaved, they are F on a grid of step 1/n.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "offcenter/sampler/cdt/operands.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal::cdt {

class Grid {
 public:
  Grid(const Width& width, int centers, const Tables* saved = nullptr);
  void Save(Tables& tables) const;

  // The tables of the two centers below/n and above/n on either side of a fraction.
  struct Twins {
    int64_t below;
    int64_t above;
  };
  Twins TwinsOf(const Fraction& center) const {
    return {static_cast<int64_t>((__int128_t{center.low()} * centers_) >> kFixedBits),
            -static_cast<int64_t>((__int128_t{-center.high()} * centers_) >> kFixedBits)};
  }

  // Fixed-point bounds on F(v - center), for -reach() ≤ v < reach(). The cdf falls as the center rises.
  int64_t Lower(int64_t v, Twins twins) const { return At(v, twins.above) - 1; }
  int64_t Upper(int64_t v, Twins twins) const { return At(v, twins.below) + 1; }

  // A draw this far from 0 or farther has probability below 2^-64.
  int64_t reach() const { return reach_; }
  size_t bytes() const { return values_.size() * sizeof(int64_t); }

 private:
  // Columns on each side beyond reach(), since a fraction moves v - center by up to 3/2.
  static constexpr int64_t kSpareColumns = 2;

  int64_t At(int64_t v, int64_t row) const { return values_[(v + reach_ + kSpareColumns) * centers_ - row]; }

  int64_t centers_;
  int64_t reach_;
  std::vector<int64_t> values_;  // each within one unit of F
};

}  // namespace offcenter::internal::cdt
