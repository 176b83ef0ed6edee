// The exact product of a short matrix with a short vector, with two entries in each transform. It needs
// rounding to nearest. Internal.
//
// For entries z and z' with the columns r and r', and B = 2^k,
//   (z/B + z')·(B·r + r') = z·r'/B + (z·r + z'·r') + B·z'·r.
// Summed over the pairs, the first term is lost in rounding, and the last vanishes mod B.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/coset/digit_kernels.h"
#include "offcenter/ring/fast_matrix.h"
#include "offcenter/ring/poly_matrix.h"

namespace offcenter::internal {

class PackedProduct {
 public:
  struct Workspace {
    size_t loaded = 0;
    // The Euclidean norms of the first entry of the pair in hand, and their sums over all first entries and
    // over all second ones.
    double waiting_norm = 0;
    double norms[2] = {};
    SecretArray<double> pair;
    FastVector scratch;
    std::vector<FastVector> rows;
    std::vector<FastShare> shares;
    SecretArray<uint64_t> words;
  };

  // The vector's entries will come in the order of these columns. Nothing unless plain doubles have room for
  // entries of this Euclidean norm.
  static std::optional<PackedProduct> For(const PolyMatrix& matrix, std::span<const size_t> order,
                                          std::shared_ptr<const Transforms> transforms, double norm);

  void Start(Workspace& workspace) const;
  // The next entry's N integers, which are below 2^51. They are added to `sums` on the way.
  void Load(const double* entry, int64_t* sums, Workspace& workspace) const;
  // Once all are loaded, it adds the product to `sums`. False if the vector is too long, which spoils them.
  bool AddTo(std::span<int64_t> sums, Workspace& workspace) const;

  size_t table_bytes() const { return factors_.bytes(); }

 private:
  PackedProduct(const PolyMatrix& matrix, std::shared_ptr<const Transforms> transforms, FastMatrix factors,
                double entry_norm, int bits);

  // Counts in an entry of this norm, which is in the workspace's pair.
  void Take(double norm, Workspace& workspace) const;

  const DigitKernels* kernels_ = &DigitKernels::Active();
  std::shared_ptr<const Transforms> transforms_;
  size_t rows_;
  size_t columns_;
  size_t degree_;
  FastMatrix factors_;  // a row for each pair
  double entry_norm_;   // the greatest in the matrix, and at least 1
  int bits_;            // k
  double inverse_;      // 1/B
};

}  // namespace offcenter::internal
