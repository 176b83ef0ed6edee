// A matrix over R, as factors of the fast transform at one precision. Vectors are rows, so each column makes
// one sum. Internal.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "offcenter/ring/forecast.h"
#include "offcenter/ring/transforms.h"

namespace offcenter::internal {

// How a matrix stands in a saved sampler.
struct SavedMatrix {
  enum class Pattern { kFull, kUpper, kStrictlyLower };

  std::string_view name;
  Pattern pattern;
  size_t rows;
  size_t columns;
};

class FastMatrix {
 public:
  // Zero.
  FastMatrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), factors_(rows * columns) {}
  // From paired doubles to plain ones.
  FastMatrix HighParts(const SlotLayout& layout) const;

  // These two take paired doubles or limbs, as Arb made them. Load gives nothing if `saved` lacks the matrix.
  void Save(const SlotLayout& layout, Precision precision, const SavedMatrix& as, Tables& tables) const;
  static std::optional<FastMatrix> Load(const SlotLayout& layout, Precision precision, const SavedMatrix& as,
                                        const Tables& saved);

  size_t rows() const { return rows_; }
  FastFactor& at(size_t row, size_t column) { return factors_[column * rows_ + row]; }
  const FastFactor& at(size_t row, size_t column) const { return factors_[column * rows_ + row]; }

  // Adds the nonzero terms that the first `count` rows give to a column's sum. vector_of(row) is a
  // FastVector.
  template <typename VectorOf>
  void AddTerms(size_t column, size_t count, VectorOf vector_of, std::vector<FastTerm>& terms) const {
    for (size_t row = 0; row < count; ++row) {
      const FastFactor& factor = at(row, column);
      if (!factor.blocks.empty()) terms.push_back({&vector_of(row), &factor});
    }
  }

  // The greatest over the columns. It is infinite for doubles that cannot hold the matrix.
  Gain gain() const;
  size_t bytes() const;

 private:
  size_t rows_;
  size_t columns_;
  std::vector<FastFactor> factors_;  // by columns
};

}  // namespace offcenter::internal
