// What all samplers of one N, k and ε share. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/methods/constant_klein/route.h"

namespace offcenter::internal::constant_klein {

struct PublicPart {
  // Throws OutOfRange, naming an ε that would do, if r would be below 1.
  static void RequireSmoothing(size_t count, const Rational& epsilon);
  // Built once for each process. It reads the shape of the basis alone.
  static std::shared_ptr<const PublicPart> Shared(const Basis& basis, const Rational& epsilon);
  PublicPart(const Basis& basis, const Rational& given_epsilon);

  // What the margin leaves for a Plan.
  double tolerance() const { return 0.999 * margin - offsets->error; }
  // Bounds the chance that a leaf is undecided.
  double undecided() const { return 4.001 * margin + offsets->undecided; }
  // The ε that the guarantee has, if W is `excess` times the least.
  Rational SmoothingAt(double excess) const;
  Variances VariancesAt(const Width& width, int log_w) const;
  size_t table_bytes() const { return offsets->table_bytes() + roots.bytes(); }

  Rational epsilon;
  Width r;
  DoublePair eta_squared;
  std::unique_ptr<const OffsetTable> offsets;
  PairMatrix roots;
  double margin;
};

}  // namespace offcenter::internal::constant_klein
