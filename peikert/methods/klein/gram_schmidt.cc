#include "offcenter/peikert/methods/klein/gram_schmidt.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace offcenter::internal::klein {
namespace {

constexpr double kRoundoff = Roundoff(Arithmetic::kPaired);
constexpr long kFactorPrecision = 160;
// Triangular products go by panels of this many columns.
constexpr size_t kPanel = 64;

Ball BallOf(DoublePair value) {
  Ball high;
  Ball low;
  arb_set_d(high, value.high);
  arb_set_d(low, value.low);
  arb_add(high, high, low, ARF_PREC_EXACT);
  return high;
}

bool IsModerate(DoublePair square) { return square.high > 0x1p-400 && square.high < 0x1p420; }

// Within u, or 0 for a square that BoundError will refuse.
DoublePair Reciprocal(DoublePair square, long sign) {
  if (!IsModerate(square)) return {0, 0};
  Ball reciprocal{Integer(sign)};
  arb_div(reciprocal, reciprocal, BallOf(square), kFactorPrecision);
  return quantile::NearestPair(reciprocal);
}

}  // namespace

GramSchmidt::GramSchmidt(const Basis& basis, PairMatrix rounded)
    : given_(basis),
      rank_(basis.rank()),
      columns_(basis.columns()),
      multiply_add_(ChooseMultiplyAdd(Arithmetic::kPaired)),
      basis_(std::move(rounded)),
      row_norms_(RowNorms(basis_)),
      vectors_(columns_ + rank_, rank_),
      squares_(1, rank_) {
  for (size_t i = 0; i < rank_; ++i) {
    for (size_t j = 0; j < columns_; ++j) vectors_.Set(j, i, basis_.Get(i, j));
    vectors_.Set(columns_ + i, i, {1, 0});
  }
}

std::optional<GramSchmidt> GramSchmidt::Compute(const Basis& basis) {
  std::optional<PairMatrix> rounded = RoundBasis(basis);
  if (!rounded) return std::nullopt;
  GramSchmidt result(basis, *std::move(rounded));
  // A second pass takes out what cancellation left of the earlier vectors.
  for (int pass = 0; pass < 2 && !(result.error_ < 0x1p-72); ++pass) {
    PairMatrix inverses(1, basis.rank());
    result.Orthogonalise(0, basis.rank(), inverses);
    result.BoundError();
  }
  if (!(result.error_ < PairWidth::kGreatestError)) return std::nullopt;
  return result;
}

// Makes these columns orthogonal, half against half, and stores each -1/‖w_i‖². No bound rests on how well.
void GramSchmidt::Orthogonalise(size_t first, size_t end, PairMatrix& inverses) {
  const PairBlock<double> left = vectors_.From(0, first);
  if (end - first == 1) {
    PairMatrix square(1, 1);
    multiply_add_(square.From(0, 0), left.Transposed(), left, {1, columns_, 1});
    inverses.Set(0, first, Reciprocal(square.Get(0, 0), -1));
    return;
  }
  const size_t count =
      end - first > PairMatrix::kPadTo ? PairMatrix::Padded((end - first) / 2) : (end - first) / 2;
  const size_t middle = first + count;
  const size_t others = end - middle;
  Orthogonalise(first, middle, inverses);
  {
    PairMatrix inner(count, others);
    PairMatrix multiples(count, others);
    multiply_add_(inner.From(0, 0), left.Transposed(), vectors_.From(0, middle), {count, columns_, others});
    for (size_t i = 0; i < count; ++i) {
      multiply_add_(multiples.From(i, 0), inverses.From(0, first + i), inner.From(i, 0), {1, 1, others});
    }
    multiply_add_(vectors_.From(0, middle), left, multiples.From(0, 0), {columns_ + middle, count, others});
  }
  Orthogonalise(middle, end, inverses);
}

// Whatever X holds, the rows of the exact X·B have the Gram-Schmidt vectors of B. Compute W = X·B afresh, and
// H = W·Wᵀ. Let s_i² = H_ii, and let V be the exact X·B with row i divided by s_i.
//
// Row i of W is off by (k + 2)·u·Σ |X_ij|·‖b_j‖. Over s_i, these have the Euclidean norm α. Each H_ij is off
// by (m + 1)·u·s_i·s_j. With that, the H_ij/s_i·s_j off the diagonal have the Frobenius norm β. So V·Vᵀ is
// within δ = β + 3α of I in that norm.
//
// For δ < 2^-60, the part of v_i along the earlier rows is then at most δ/√(1 - δ) long. So ‖b*_i‖² = s_i²·(1
// ± 1.01δ), and w_i/s_i² is within (2.1δ + α)/s_i of C's column b*_i/‖b*_i‖². Computing it adds 2u/s_i. Its
// product with b_j, which is L_ji, adds (m + 2)·u·‖b_j‖/s_i. As δ ≥ (m + 10)·u, a drift of 4δ/s_i covers
// both.
void GramSchmidt::BoundError() {
  PairMatrix gram(rank_, rank_);
  for (size_t j = 0; j < columns_; ++j) {
    for (size_t i = 0; i < rank_; ++i) vectors_.Set(j, i, {0, 0});
  }
  for (size_t first = 0; first < rank_; first += kPanel) {
    const size_t end = std::min(first + kPanel, rank_);
    multiply_add_(vectors_.From(0, first), basis_.From(0, 0).Transposed(), vectors_.From(columns_, first),
                  {columns_, end, end - first});
    multiply_add_(gram.From(0, first), vectors_.From(0, 0).Transposed(), vectors_.From(0, first),
                  {end, columns_, end - first});
  }
  error_ = 1;
  double off_diagonal = 0;
  double row_errors = 0;
  for (size_t i = 0; i < rank_; ++i) {
    squares_.Set(0, i, gram.Get(i, i));
    if (!IsModerate(gram.Get(i, i))) return;
    double terms = row_norms_[i];
    for (size_t j = 0; j < i; ++j) {
      terms += std::abs(vectors_.High(columns_ + j, i)) * row_norms_[j];
      off_diagonal += gram.High(j, i) / squares_.High(0, i) * (gram.High(j, i) / squares_.High(0, j));
    }
    row_errors += terms * terms / squares_.High(0, i);
  }
  const double alpha = static_cast<double>(rank_ + 2) * kRoundoff * std::sqrt(row_errors);
  const double beta = std::sqrt(2 * off_diagonal) + static_cast<double>(rank_ * (columns_ + 1)) * kRoundoff;
  error_ = kPadding * (beta + 3 * alpha);
}

std::vector<Ball> GramSchmidt::SquaredNorms() const {
  std::vector<Ball> squares;
  squares.reserve(rank_);
  for (size_t i = rank_; i-- > 0;) {
    arb_add_error(squares.emplace_back(BallOf(squares_.Get(0, i))),
                  BallOf({1.02 * error_ * squares_.High(0, i), 0}));
  }
  return squares;
}

// z·B = Σ g_i·w_i for independent g_i of the width σ/s_i, so z = g·X.
double GramSchmidt::Reach() const {
  double reach = 0;
  for (size_t j = 0; j < rank_; ++j) {
    double variance = 0;
    for (size_t i = j; i < rank_; ++i) {
      variance += vectors_.High(columns_ + j, i) * vectors_.High(columns_ + j, i) / squares_.High(0, i);
    }
    reach += std::sqrt(variance) * row_norms_[j];
  }
  return reach;
}

std::optional<FastFactors> GramSchmidt::Factors(double sigma) const {
  FastFactors fast = BlankDenseFactors(given_);
  double total_drift = 0;
  for (size_t i = 0; i < rank_; ++i)
    total_drift += fast.drift[i] = 4 * error_ / std::sqrt(squares_.High(0, i));
  if (!(sigma * Reach() * total_drift < 0x1p-12)) return std::nullopt;

  PairMatrix inverse(1, 1);
  for (size_t i = 0; i < rank_; ++i) {
    inverse.Set(0, 0, Reciprocal(squares_.Get(0, i), 1));
    multiply_add_(fast.center.From(0, i), vectors_.From(0, i), inverse.From(0, 0), {columns_, 1, 1});
  }
  for (size_t first = 0; first < rank_; first += kPanel) {
    multiply_add_(fast.feedback.From(first, first), basis_.From(first, 0), fast.center.From(0, first),
                  {rank_ - first, columns_, std::min(kPanel, rank_ - first)});
  }
  for (size_t j = 0; j < rank_; ++j) {
    for (size_t i = 0; i < rank_; ++i) {
      const DoublePair entry = fast.feedback.Get(j, i);
      fast.feedback.Set(j, i, i < j ? DoublePair{-entry.high, -entry.low} : DoublePair{0, 0});
    }
  }
  return fast;
}

}  // namespace offcenter::internal::klein
