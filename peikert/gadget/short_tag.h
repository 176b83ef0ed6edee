// A tag under dropped digits, where it is part of the trapdoor and so must be short. Internal.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/gadget_matrix.h"
#include "offcenter/ring/product.h"
#include "offcenter/sampler/core/fork.h"

namespace offcenter::internal {

// Needs the rounding mode "to nearest". Threads may share it.
class ShortTag {
 public:
  // |h|² in each slot, in the order of the ring's layout. Empty unless H = h·I, at an N that is not dense.
  struct Squares {
    std::vector<double> values;
    double greatest = 0;  // of these
    double error = 0;     // of each
  };

  // Throws OutOfRange unless the greatest singular value is within the key's bound.
  ShortTag(const GadgetMatrix& key, const ModularRing& ring, const std::optional<GadgetTag>& tag);

  // H with its least coefficients, as a d×d matrix with zeros below it up to the t rows of R.
  PolyMatrix Padded(size_t rank, size_t rows) const;
  const Squares& squares() const { return squares_; }
  // H·low, for d polynomials.
  void Times(const IntegerVector& low, IntegerVector& out, std::vector<IntegerVector>& parts,
             Product::Workspace& workspace) const;

 private:
  bool IsBelow(const mpq_class& square);
  void FindSquares();

  ModularRing ring_;
  PolyMatrix lift_;  // 1×1 for h·I
  Squares squares_;
  Lazy<Product> product_;
};

}  // namespace offcenter::internal
