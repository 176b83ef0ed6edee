// The vector loops of plain and paired doubles. Internal.
//
// `magic` is 1.5·2^52·q; adding it rounds a number below 2^51·q to a multiple of the quantum q. Arrays of
// coefficients have N entries.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/peikert/ring/layout.h"
#include "offcenter/peikert/ring/words.h"

namespace offcenter::internal {

struct Magnitudes {
  double sum_of_squares;
  double largest;
};

struct DoubleKernels {
  Magnitudes (*measure)(const double* values, size_t degree);
  // `largest` is infinite unless all are narrow.
  Magnitudes (*measure_words)(const uint64_t* words, size_t degree);
  // For narrow integers.
  void (*subtract)(const double* integers, size_t degree, uint64_t* out);

  // These two fold the coefficients. `low` may be null, and the words are narrow.
  void (*load)(const double* high, const double* low, size_t degree, double magic, double* blocks);
  void (*load_words)(const uint64_t* words, size_t degree, double magic, double* blocks);
  // Place i takes the pair parts[2·slot_at[i]], parts[2·slot_at[i] + 1].
  Magnitudes (*load_slots)(const uint64_t* parts, const uint32_t* slot_at, size_t degree, double* blocks);
  void (*forward)(double* blocks, size_t n, Twiddles twiddles, double magic);
  void (*inverse)(double* blocks, size_t n, Twiddles twiddles, double magic);
  // out = a·b or out += a·b.
  void (*multiply)(const double* a, const double* b, size_t n, double magic, double* out);
  void (*multiply_add)(const double* a, const double* b, size_t n, double magic, double* out);
  // Unfolds the coefficients, for q = 2^shift from 1 to 2^62.
  void (*split)(const double* blocks, size_t degree, double magic, int shift, MutableWords whole,
                double* rest);
};

DoubleKernels ChooseDoubleKernels(const Layout& layout, size_t limbs);

}  // namespace offcenter::internal
