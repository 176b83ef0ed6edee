// A whole draw in constant time, from the keys and the center to the output words. Internal.
#pragma once

#include <span>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/constant_time/fixed_matrix.h"
#include "offcenter/peikert/methods/constant_time/perturbation.h"

namespace offcenter::internal {

struct SecretRoute {
  struct Workspace {
    FixedMatrix::Workspace rounding;
    FixedMatrix::Workspace product;
    SecretArray<uint8_t> bytes;
    SecretArray<uint64_t> integers;
    SecretArray<uint64_t> pairs;  // one column of a product
    SecretArray<uint64_t> fractions;
    SecretArray<int64_t> steps;
    SecretArray<uint64_t> z;
    IntegerVector center = {};
  };
  Workspace MakeWorkspace() const;

  // `point` is the request's center, within its limit. Returns false if the vector is undecided, which is all
  // that it makes public. Otherwise the outputs have one word for each integer.
  bool Draw(const DrawRequest& request, const Center::FixedPoint& point, Workspace& workspace) const;

  // The inputs of `rounding`: the polynomials of x, those of c, and with feedback those of z.
  size_t CenterInput(size_t column) const { return rank + column; }
  size_t RowInput(size_t row) const { return rank + columns + row; }

  using Kernel = uint64_t (*)(const SecretRoute& route, const DrawRequest& request,
                              const Center::FixedPoint& point, Workspace& workspace);
  static Kernel Choose();

  size_t degree;
  size_t rank;
  size_t columns;
  bool has_feedback;
  int fraction_bits;  // at most 64
  PerturbationIntegers perturbation;
  UncertainRounding steps;
  FixedMatrix rounding;  // gives y·2^fraction_bits
  FixedMatrix product;   // gives z·B
  Kernel kernel = Choose();
};

}  // namespace offcenter::internal
