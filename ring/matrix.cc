#include "offcenter/ring/matrix.h"

#include <algorithm>
#include <iterator>

#include "offcenter/ring/flint_polynomial.h"
#include "offcenter/sampler/core/wipe.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {

Matrix Matrix::OfColumns(const std::vector<std::vector<Polynomial>>& columns) {
  Matrix matrix(columns[0].size(), columns.size(), columns[0][0].size());
  size_t width = 1;
  for (const auto& column : columns) {
    for (const Polynomial& entry : column) {
      for (const Integer& coefficient : entry) width = std::max(width, WordsFor(coefficient));
    }
  }
  uint64_t* next = matrix.values_.Reset(matrix.rows_ * matrix.columns_ * matrix.degree_, width).data();
  for (size_t row = 0; row < matrix.rows_; ++row) {
    for (const auto& column : columns) {
      for (size_t m = 0; m < matrix.degree_; ++m, next += width) StoreWords(column[row][m], {next, width});
    }
  }
  return matrix;
}

Words Matrix::words(size_t row, size_t column) const {
  return {&values_.data()[(row * columns_ + column) * degree_ * values_.words()], values_.words()};
}

Polynomial Matrix::Entry(size_t row, size_t column) const {
  const auto [data, width] = words(row, column);
  Polynomial entry(degree_);
  for (size_t m = 0; m < degree_; ++m) LoadWords({data + m * width, width}, entry[m]);
  return entry;
}

std::vector<Integer> Matrix::Times(std::span<const Integer> vector) const {
  std::vector<Integer> product(degree_ == 1 ? rows_ : 0);
  if (degree_ == 1) {
    Integer entry;
    for (size_t i = 0; i < rows_; ++i) {
      for (size_t j = 0; j < vector.size(); ++j) {
        LoadWords({words(i, j).data, values_.words()}, entry);
        mpz_addmul(product[i].get_mpz_t(), entry.get_mpz_t(), vector[j].get_mpz_t());
      }
    }
    Wipe(entry);
    return product;
  }
  std::vector<FmpzPoly> sums(rows_);
  FmpzPoly entry;
  FmpzPoly term;
  for (size_t j = 0; j < vector.size() / degree_; ++j) {
    const FmpzPoly factor(vector.subspan(j * degree_, degree_));
    for (size_t i = 0; i < rows_; ++i) {
      SetFmpzPoly(words(i, j), degree_, entry);
      fmpz_poly_mul(term, entry, factor);
      fmpz_poly_add(sums[i], sums[i], term);
    }
  }
  product.reserve(rows_ * degree_);
  for (const FmpzPoly& sum : sums) std::ranges::move(sum.Reduce(degree_), std::back_inserter(product));
  return product;
}

}  // namespace offcenter::internal
