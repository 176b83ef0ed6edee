#include "offcenter/peikert/methods/klein/dense_factors.h"

#include <algorithm>
#include <cmath>

#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal::klein {
namespace {

// Calls visit(i, j, entry) for each.
template <typename Visit>
void ForEachEntry(const Basis& basis, const Visit& visit) {
  WipedNumbers<Integer> entry(1);
  for (size_t j = 0; j < basis.columns(); ++j) {
    for (size_t i = 0; i < basis.rank(); ++i) {
      const auto [words, width] = basis.transposed()->words(j, i);
      LoadWords({words, width}, entry[0]);
      visit(i, j, entry[0]);
    }
  }
}

size_t GreatestBits(const Basis& basis) {
  size_t bits = 0;
  ForEachEntry(basis, [&](size_t, size_t, const Integer& entry) { bits = std::max(bits, BitLength(entry)); });
  return bits;
}

SecretArray<double> Norms(PairBlock<const double> matrix, size_t rows, size_t columns) {
  SecretArray<double> norms(rows);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) norms[i] += *matrix.From(i, j).high * *matrix.From(i, j).high;
    norms[i] = std::sqrt(norms[i]);
  }
  return norms;
}

}  // namespace

std::optional<PairMatrix> RoundBasis(const Basis& basis) {
  if (basis.transposed()->values().words() > 3 && GreatestBits(basis) > 200) return std::nullopt;
  PairMatrix rounded(basis.rank(), basis.columns());
  ForEachEntry(basis, [&](size_t i, size_t j, const Integer& entry) {
    rounded.Set(i, j,
                BitLength(entry) <= 53 ? DoublePair{entry.get_d(), 0} : quantile::NearestPair(Ball(entry)));
  });
  return rounded;
}

SecretArray<double> RowNorms(const PairMatrix& matrix) {
  return Norms(matrix.From(0, 0), matrix.rows(), matrix.columns());
}

SecretArray<double> ColumnNorms(const PairMatrix& matrix) {
  return Norms(matrix.From(0, 0).Transposed(), matrix.columns(), matrix.rows());
}

FastFactors BlankDenseFactors(const Basis& basis) {
  FastFactors blank;
  blank.center = PairMatrix(basis.columns(), basis.rank());
  blank.feedback = PairMatrix(basis.rank(), basis.rank());
  blank.drift.resize(basis.rank());
  return blank;
}

std::optional<FastFactors> RoundDenseFactors(const Basis& basis, const BallFactors& factors) {
  FastFactors fast = BlankDenseFactors(basis);
  // Too little to matter for any z that pairs can hold.
  const int drift_log2 = -130 - static_cast<int>(GreatestBits(basis));
  std::ranges::fill(fast.drift, std::ldexp(1, drift_log2));
  const auto set = [&](PairMatrix& matrix, size_t j, size_t i, acb_srcptr value) {
    matrix.Set(j, i, quantile::NearestPair(Ball(acb_realref(value))));
    return mag_cmp_2exp_si(arb_radref(acb_realref(value)), drift_log2 - 11) <= 0;  // √m ≤ 2^11
  };
  Slots y(basis.rank());
  for (size_t j = basis.rank(); j-- > 0;) {
    for (size_t i = 0; i < j; ++i) {
      acb_neg(y[0], factors.Feedback(0, i) + (j - i - 1));
      if (!set(fast.feedback, j, i, y[0])) return std::nullopt;
    }
  }
  for (size_t j = 0; j < basis.columns(); ++j) {
    factors.ProjectUnit(0, j, y[0]);
    for (size_t i = 0; i < basis.rank(); ++i) {
      if (!set(fast.center, j, i, y[i])) return std::nullopt;
    }
  }
  return fast;
}

}  // namespace offcenter::internal::klein
