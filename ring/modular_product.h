// Products of a fixed matrix over Z_q[x]/(x^N+1) with column vectors. Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/modulus.h"

#include "offcenter/ring/product.h"

namespace offcenter::internal {

class ModularProduct {
 public:
  // It serves any product, and grows as it needs to.
  struct Workspace {
    Product::Workspace exact;
    SecretArray<int64_t> centered;
    std::vector<IntegerVector> products;
  };

  // Throws OutOfRange if a row has over 2^24 coefficients.
  ModularProduct(PolyMatrix matrix, const ModularRing& ring);

  // For any number of vectors, one after another. It takes any integers and writes residues, elsewhere.
  void Apply(std::span<const int64_t> vectors, std::span<int64_t> out, Workspace& workspace) const;

 private:
  // An entry of degree 0, which needs no transform.
  struct Constant {
    size_t row;
    size_t column;
    Modulus::Factor factor;
  };

  std::span<const int64_t> Centered(std::span<const int64_t> values, Workspace& workspace) const;
  void ApplyOne(std::span<const int64_t> vector, std::span<int64_t> out, Workspace& workspace) const;

  Modulus modulus_;
  size_t rows_;
  size_t columns_;
  size_t degree_;
  std::vector<Constant> constants_;
  std::unique_ptr<const Product> rest_;  // null if all are constants
};

}  // namespace offcenter::internal
