// The vector loops of arithmetic mod one word. They work in any rounding mode, and `out` may be an operand.
// Internal.
#pragma once

#include <cstdint>
#include <span>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {

struct ResidueKernels {
  struct Sizes {
    double largest;
    double squares;  // their sum
  };

  // Those of ActiveSimd().
  static const ResidueKernels& Active();

  // Of any integers. The second gives the least ones in size.
  void (*reduce)(const Modulus& modulus, Words values, std::span<int64_t> out);
  void (*center)(const Modulus& modulus, Words values, std::span<int64_t> out);
  // sums += factor·values, for any integers, or for integers below 2^63 in doubles.
  void (*add_times)(const Modulus& modulus, Modulus::Factor factor, Words values, std::span<int64_t> sums);
  void (*add_doubles)(const Modulus& modulus, Modulus::Factor factor, const double* values,
                      std::span<int64_t> sums);
  // Of residues.
  void (*subtract)(const Modulus& modulus, const int64_t* a, const int64_t* b, std::span<int64_t> out);
  // Of integers, each rounded to a double. Every instruction set adds them in the same order.
  Sizes (*measure)(std::span<const int64_t> values);
};

}  // namespace offcenter::internal
