#include "offcenter/sampler/cdt/taylor_table.h"

#include <cfloat>
#include <cmath>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::cdt {
namespace {

constexpr long kPrecision = 128;
constexpr TableId kSavedTaylor = {"cdt.taylor", 1, NumberType::kReal};

using Series = std::vector<Ball>;

void DivideByFactorials(Series& series) {
  ulong factorial = 1;
  for (size_t j = 2; j < series.size(); ++j) arb_div_ui(series[j], series[j], factorial *= j, kPrecision);
}

Series Reciprocal(const Series& series) {
  Series result(series.size());
  arb_inv(result[0], series[0], kPrecision);
  for (size_t j = 1; j < series.size(); ++j) {
    for (size_t i = 1; i <= j; ++i) arb_submul(result[j], series[i], result[j - i], kPrecision);
    arb_mul(result[j], result[j], result[0], kPrecision);
  }
  return result;
}

// Where t, or its mirror image, lies on the grid.
template <typename Real>
Real Position(Real t, Real centers, bool reflect) {
  return (reflect ? -1 - t : t) * centers;
}

// The position is rounded twice.
constexpr double kPositionError = 2 * kRoundoff;

template <typename Real>
Real Evaluate(const double* coefficients, int64_t terms, Real x, bool reflect) {
  Real value = 0;
  for (int64_t j = terms - 1; j >= 0; --j) value = value * x + coefficients[j];
  return reflect ? 1 - value : value;
}

// A term is rounded once in the table, 2d times by Horner's rule and once by the reflection.
double TermError(int degree) { return (2 * degree + 2) * kRoundoff; }

}  // namespace

TaylorTable::TaylorTable(const Width& width, int centers, int degree, const Tables* saved)
    : centers_(centers),
      terms_(degree + 1),
      reach_(EstimateReach(width.ApproximateSigma())),
      coefficients_(reach_ * centers_ * terms_) {
  if (const Table* table = FindSaved(saved, kSavedTaylor, coefficients_.size() + 1)) {
    error_ = table->RealAt(0, kEstimateTail, DBL_MAX);
    for (size_t i = 0; i < coefficients_.size(); ++i)
      coefficients_[i] = table->RealAt(i + 1, -DBL_MAX, DBL_MAX);
    return;
  }
  double ball_radius = 0;
  for (int64_t row = 0; row < centers_; ++row) ball_radius = std::max(ball_radius, FillRow(width, row));

  // At |x| ≤ 1/2 term j is at most q^j, and Lagrange's remainder at most q^(d+1).
  const double radius = AnalyticRadius(width.ApproximateSigma());
  const double q = 1 / (2 * centers * radius);
  double remainder = 1;
  double magnitude = 0;
  for (int j = 0; j <= degree; ++j) {
    magnitude += remainder;
    remainder *= q;
  }
  const double evaluation = TermError(degree) * magnitude + 2 * ball_radius;
  // The slope is at most 1/R.
  const double argument = kPositionError * static_cast<double>(reach_ + 1) / radius;
  error_ = remainder + evaluation + argument + kEstimateTail;
}

void TaylorTable::Save(Tables& tables) const {
  Table& table =
      tables.Add(kSavedTaylor, coefficients_.size() + 1, {.absolute = 0x1p-64, .relative = kRoundoff});
  table.AddReal(error_);
  for (const double coefficient : coefficients_) table.AddReal(coefficient);
}

// Up to a common factor, the weight of the point y + x/n is ρ(y)·exp(z·x) with z = -y/(nσ²). So F is a
// quotient of two sums of such series.
double TaylorTable::FillRow(const Width& width, int64_t row) {
  const Ball sigma = SigmaBall(width, kPrecision);
  Ball y(Integer(row - (reach_ + 1) * centers_));
  arb_div_si(y, y, centers_, kPrecision);
  Weights weights(sigma, y, kPrecision);
  Ball step;
  arb_sqr(step, sigma, kPrecision);
  arb_mul_si(step, step, -centers_, kPrecision);
  arb_inv(step, step, kPrecision);
  Ball z;
  arb_mul(z, y, step, kPrecision);

  Series total(terms_);
  std::vector<Series> partial_sums;
  Ball term;
  for (int64_t i = -reach_ - 1; i <= reach_; ++i, weights.Next()) {
    arb_set(term, weights.value());
    for (Ball& moment : total) {
      arb_add(moment, moment, term, kPrecision);
      arb_mul(term, term, z, kPrecision);
    }
    arb_add(z, z, step, kPrecision);
    if (i >= -reach_ && i < 0) DivideByFactorials(partial_sums.emplace_back(total));
  }
  DivideByFactorials(total);
  const Series reciprocal = Reciprocal(total);

  double ball_radius = 0;
  for (int64_t column = 0; column < reach_; ++column) {
    for (int64_t j = 0; j < terms_; ++j) {
      arb_zero(term);
      for (int64_t i = 0; i <= j; ++i)
        arb_addmul(term, partial_sums[column][i], reciprocal[j - i], kPrecision);
      coefficients_[(column * centers_ + row) * terms_ + j] = term.Nearest();
      ball_radius = std::max(ball_radius, mag_get_d(arb_radref(term)));
    }
  }
  return ball_radius;
}

double TaylorTable::Cdf(double t) const {
  const bool reflect = t > -0.5;
  const double position = Position(t, static_cast<double>(centers_), reflect);
  // The position is at most -1/2, and halves round away from 0, so k < 0.
  const int64_t k = std::llround(position);
  if (k < -reach_ * centers_) return reflect ? 1 : 0;
  const double* coefficients = &coefficients_[(k + reach_ * centers_) * terms_];
  return Evaluate(coefficients, terms_, position - static_cast<double>(k), reflect);
}

}  // namespace offcenter::internal::cdt
