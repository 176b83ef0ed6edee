// The vector loops of plain and paired doubles. Internal.
//
// `magic` is 1.5·2^52·q; adding it rounds a number below 2^51·q to a multiple of the quantum q. Arrays of
// coefficients have N entries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/ring/fourier/layout.h"
#include "offcenter/ring/fourier/words.h"

namespace offcenter::internal {

// One product of a sum.
struct BlockTerm {
  const double* vector;
  const double* factor;
};

// Each double that a kernel returns is a sum of squares.
struct DoubleKernels {
  double (*measure)(const double* values, size_t degree);
  // Infinite unless all are narrow.
  double (*measure_words)(const uint64_t* words, size_t degree);
  // For narrow integers.
  void (*subtract)(const double* integers, size_t degree, uint64_t* out);
  // Adds the narrow steps to `whole`, turns each rest into its step less that rest, and measures those.
  double (*take_steps)(const int64_t* steps, size_t degree, uint64_t* whole, double* rest);
  // paired = scale·paired + plain, for a power of two.
  void (*add_plain)(const double* plain, size_t n, double scale, double* paired);
  // Moves the multiples of q from the low parts of pairs to the high ones.
  void (*carry)(double* paired, size_t n, double magic);
  // The coefficients of plain doubles.
  void (*unfold)(const double* blocks, size_t degree, double* out);

  // These two fold the coefficients. `low` may be null, and the words are narrow.
  void (*load)(const double* high, const double* low, size_t degree, double magic, double* blocks);
  void (*load_words)(const uint64_t* words, size_t degree, double magic, double* blocks);
  // Place i takes the pair parts[2·slot_at[i]], parts[2·slot_at[i] + 1]. Infinite unless all are below 2^53.
  double (*load_slots)(const uint64_t* parts, const uint32_t* slot_at, size_t degree, double* blocks);
  void (*forward)(double* blocks, size_t n, Twiddles twiddles, double magic);
  // `slots` may be `blocks`.
  void (*inverse)(const double* slots, double* blocks, size_t n, Twiddles twiddles, double magic);
  // The products, added in turn to 0 or to `out`. There are 1 to kMaxTerms.
  static constexpr size_t kMaxTerms = 4;
  void (*multiply)(std::span<const BlockTerm> terms, bool adds, size_t n, double magic, double* out);
  // Unfolds the coefficients, for q = 2^shift from 1 to 2^62.
  void (*split)(const double* blocks, size_t degree, double magic, int shift, MutableWords whole,
                double* rest);
};

DoubleKernels ChooseDoubleKernels(const SlotLayout& layout, size_t limbs);

}  // namespace offcenter::internal
