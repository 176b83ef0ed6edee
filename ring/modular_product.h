// Products of a fixed matrix over Z_q[x]/(x^N+1) with column vectors. Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/modulus.h"

#include "offcenter/ring/product.h"
#include "offcenter/ring/residue_kernels.h"

namespace offcenter::internal {

// The matrix is in residue form. The vectors are plain integers, so all the moduli share their transforms.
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
  void Apply(Words vectors, std::span<int64_t> out, Workspace& workspace) const;
  void Apply(std::span<const int64_t> vectors, std::span<int64_t> out, Workspace& workspace) const {
    Apply(Words{reinterpret_cast<const uint64_t*>(vectors.data())}, out, workspace);
  }

 private:
  // An entry of degree 0, which needs no transform.
  struct Constant {
    size_t row;
    size_t column;
    Modulus::Factor factor;
  };

  const Modulus& ModulusOf(size_t row) const { return moduli_.arithmetic()[row * moduli_.size() / rows_]; }
  Words Centered(Words values, size_t count, Workspace& workspace) const;
  void ApplyRest(Words vectors, std::span<int64_t> out, Workspace& workspace) const;
  void AddConstants(Words vector, std::span<int64_t> out) const;

  const ResidueKernels& kernels_ = ResidueKernels::Active();
  Moduli moduli_;
  size_t rows_;
  size_t columns_;
  size_t degree_;
  std::vector<Constant> constants_;
  std::unique_ptr<const Product> rest_;  // null if all are constants
};

// The same for vectors in residue form: all of them mod the first modulus, then all mod the next.
class ResidueProduct {
 public:
  ResidueProduct(const PolyMatrix& matrix, const ModularRing& ring);

  void Apply(std::span<const int64_t> vectors, std::span<int64_t> out,
             ModularProduct::Workspace& workspace) const;

 private:
  Moduli moduli_;
  std::vector<ModularProduct> parts_;
};

}  // namespace offcenter::internal
