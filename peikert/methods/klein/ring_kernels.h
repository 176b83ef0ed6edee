// The tree of ball_factors.h in vector code, and the transforms that follow the same tree. Internal.
//
// One set of kernels gives each lane a vector of its own, so that every level is vector code. The other makes
// one vector, with the lanes across the slots as long as there are enough of them. Outside the slots, whose
// order in memory is the kernels' own, part p of number t of lane l lies at (t·parts + p)·lanes + l.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/peikert/methods/klein/offsets.h"
#include "offcenter/peikert/methods/klein/pair_matrix.h"

namespace offcenter::internal::klein {

inline constexpr size_t kMaxLanes = 8;

// A polynomial's slots take N·parts·lanes doubles, and so does the scratch. A constant polynomial is two
// rows: its real and its imaginary parts.
struct Tree {
  size_t slots;
  // At S/2 + j, the ζ of slot j among S.
  PairBlock<const double> roots;
  double* scratch;  // for the transforms of one vector
};

// The draw of one polynomial of z.
struct RowDraw {
  Offsets* offsets;
  size_t first_step;
  PairBlock<const double> slopes;
  const bool* given_up;  // for each lane: whether its draws no longer matter
  // The results: the coefficients in the order of the draws, unless this is null, and each lane's least
  // margin and 1-norm.
  double* z;
  double* margins;
  double* norms;
};

// A polynomial times a constant one.
struct SlotTerm {
  const double* slots;
  PairBlock<const double> constant;
};

// Where one lane's integers go, and what is taken from each first. Either may be null.
struct LaneOutput {
  uint64_t* words = nullptr;
  const double* shift = nullptr;
};

struct RingKernels {
  // Those of ActiveSimd().
  static RingKernels Choose(Arithmetic arithmetic, bool lane_for_each);

  size_t lanes;
  // Takes `count` doubles from each lane's row, and makes them one part of as many numbers.
  void (*interleave)(const double* const* rows, size_t count, double* part);
  // From coefficients to slots. It also gives each lane's 1-norm of the high parts.
  void (*forward)(const Tree& tree, const double* coefficients, double* slots, double* norms);
  // It overwrites the slots.
  void (*inverse)(const Tree& tree, double* slots, double* coefficients);
  // The sum of one term or more.
  void (*combine)(size_t slots, std::span<const SlotTerm> terms, double* sum);
  // Replaces the center's slots by those of the draw.
  void (*draw)(const Tree& tree, const RowDraw& row, double* slots);
  // Writes the nearest integers to a multiple of `lanes` numbers below 2^50. Null for one lane or for pairs.
  void (*write_lanes)(const double* numbers, size_t count, const LaneOutput* rows) = nullptr;
};

}  // namespace offcenter::internal::klein
