// The tree of klein/ball_factors.h in constant time, in the numbers of grid-inl.h. Internal.
//
// One set of kernels gives each lane a vector of its own. The other makes one vector, with the lanes across
// its slots. A polynomial's slots take 2·N·lanes doubles, in an order that is the kernels' own. Number t of
// lane l lies at t·lanes + l, as for klein::RingKernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/peikert/methods/constant_klein/offset_table.h"
#include "offcenter/peikert/methods/klein/ring_kernels.h"

namespace offcenter::internal::constant_klein {

using klein::PairBlock;
using klein::PairMatrix;
using klein::SlotTerm;
// Its roots have two more rows, for the conjugate of each, halved.
using klein::Tree;

// The draw of one polynomial of z. The arrays are in the order of the draws.
struct RowDraw {
  // The kernels may read so many numbers past the end of the words, the integers and the spreads.
  static constexpr size_t kSpare = 32;

  const OffsetTable* table;
  double margin;
  double magic;
  PairBlock<const double> weights;
  PairBlock<const double> spreads;
  // Those of lane l start at l·lane_step.
  const uint64_t* words;
  const uint64_t* integers;
  size_t lane_step;
  double* z;  // null, or gets the coefficients
  // For each lane, the top bit is set if one of its draws is undecided, and otherwise left.
  uint64_t* undecided;
};

struct Kernels {
  // Those of ActiveSimd().
  static Kernels Choose(size_t degree, bool lane_for_each);

  size_t lanes;
  // From coefficients to slots. `low` may be null.
  void (*forward)(const Tree& tree, const double* high, const double* low, double magic, double* slots);
  // The sum of any number of terms, with its low parts carried.
  void (*combine)(size_t slots, std::span<const SlotTerm> terms, double magic, double* sum);
  // Replaces the center's slots by those of the draw.
  void (*draw)(const Tree& tree, const RowDraw& row, double* slots);
  // The sum in plain doubles, as klein::RingKernels::inverse takes it.
  void (*combine_plainly)(size_t slots, std::span<const SlotTerm> terms, double* sum);
  // Writes the nearest integers to `count` numbers below 2^51, for each lane whose output is not null.
  void (*round)(const double* values, size_t count, uint64_t* const* outs);
};

}  // namespace offcenter::internal::constant_klein
