#include "offcenter/peikert/methods/constant_klein/factors.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "offcenter/peikert/methods/klein/ring_factors.h"
#include "offcenter/peikert/methods/klein/set_up.h"

namespace offcenter::internal::constant_klein {
namespace {

// Whether these norms show that σ is large enough. Throws if they show that it is not.
bool IsWideEnough(const LatticeParameters& parameters, const klein::BallFactors& balls) {
  const Ball limit =
      klein::WidthLimit(parameters.basis, balls.squared_norms(), parameters.options, balls.precision());
  const Ball sigma = SigmaBall(parameters.width, balls.precision());
  if (arb_le(sigma, limit) != 0)
    RequireLeastSigma(parameters.width, klein::LeastSigma(parameters.basis, parameters.options));
  return arb_gt(sigma, limit) != 0;
}

// Of the least power of two above η/r times each width.
std::optional<int> LogWOfWidths(const LatticeParameters& parameters, const Ball& r,
                                const std::vector<Ball>& widths, long precision) {
  Ball widest = widths[0];
  for (const Ball& width : widths) arb_max(widest, widest, width, precision);
  arb_mul(widest, widest, SmoothingParameter(widths.size(), SmoothingOf(parameters.options), precision),
          precision);
  arb_div(widest, widest, r, precision);
  arb_log_base_ui(widest, widest, 2, precision);
  const std::optional<Integer> below = widest.Floor();
  return below ? std::optional(static_cast<int>(below->get_si()) + 1) : std::nullopt;
}

void FillErrors(const PairMatrix& matrix, SecretArray<double>& errors) {
  for (size_t row = 0; row < matrix.rows(); row += 2)
    std::fill_n(&errors[row / 2 * matrix.columns()], matrix.columns(), 0x1p-104 * klein::SizeOf(matrix, row));
}

// Whether the ball is as narrow as a pair can use.
bool SetEntry(PairMatrix& matrix, size_t row, size_t column, const Ball& value) {
  matrix.Set(row, column, quantile::NearestPair(value));
  return arb_rel_accuracy_bits(value) >= 110;
}

std::optional<ArbFactors> FactorAt(const LatticeParameters& parameters, const Width& rounding,
                                   std::optional<int> log_w, long precision) {
  const Basis& basis = parameters.basis;
  const std::optional<klein::BallFactors> balls = klein::BallFactors::Compute(basis, precision);
  if (!balls || !IsWideEnough(parameters, *balls)) return std::nullopt;
  const std::vector<Ball> widths = klein::BallWidths(parameters.width, balls->squared_norms(), precision);
  const Ball r = SigmaBall(rounding, precision);
  if (!log_w) log_w = LogWOfWidths(parameters, r, widths, precision);
  std::optional<klein::FastFactors> rounded = klein::RoundRingFactors(basis, *balls);
  if (!log_w || !rounded) return std::nullopt;

  Factors factors(basis.shape());
  factors.center = std::move(rounded->center);
  factors.feedback = std::move(rounded->feedback);
  factors.basis = std::move(rounded->basis);
  FillErrors(factors.center, factors.center_errors);
  FillErrors(factors.feedback, factors.feedback_errors);
  factors.relative_error = 0x1p-104;
  bool is_accurate = true;
  Ball value;
  for (size_t i = 0, columns = factors.weights.columns(); i < balls->slopes().size(); ++i) {
    arb_add_ui(value, balls->slopes()[i], 1, precision);
    arb_mul_2exp_si(value, value, -1);
    is_accurate &= SetEntry(factors.weights, i / columns, i % columns, value);
  }
  for (size_t i = 0; i < widths.size(); ++i) {
    value = SpreadOf(widths[i], r, *log_w, precision);
    is_accurate &= SetEntry(factors.spreads, i / basis.degree(), i % basis.degree(), value);
  }
  const Ball sigma = SigmaBall(parameters.width, precision);
  for (size_t i = 0, slots = basis.degree() / 2; i < factors.widths.size(); ++i) {
    arb_rsqrt(value, balls->Diagonal(i % slots, i / slots), precision);
    arb_mul(value, value, sigma, precision);
    factors.widths[i] = value.UpperDouble();
  }
  return is_accurate ? std::optional(ArbFactors{std::move(factors), *log_w}) : std::nullopt;
}

}  // namespace

Factors::Factors(const BasisShape& given)
    : shape(given),
      center(2 * shape.columns * shape.rank, shape.degree / 2),
      feedback(shape.rank * (shape.rank - 1), shape.degree / 2),
      basis(center.rows(), shape.degree / 2),
      weights(shape.rank, shape.degree / 4 * std::countr_zero(shape.degree / 2)),
      spreads(shape.rank, shape.degree + RowDraw::kSpare),
      center_errors(center.rows() / 2 * center.columns()),
      feedback_errors(feedback.rows() / 2 * feedback.columns()),
      widths(shape.rank * shape.degree / 2) {}

size_t Factors::bytes() const {
  return center.bytes() + feedback.bytes() + basis.bytes() + weights.bytes() + spreads.bytes() +
         (center_errors.size() + feedback_errors.size() + widths.size()) * sizeof(double);
}

Ball SpreadOf(const Ball& width, const Ball& r, int log_w, long precision) {
  Ball spread;
  arb_sqr(spread, width, precision);
  arb_submul(spread, r, r, precision);
  arb_sqrt(spread, spread, precision);
  arb_mul_2exp_si(spread, spread, -log_w);
  return spread;
}

ArbFactors FactorByArb(const LatticeParameters& parameters, const Width& r, std::optional<int> log_w) {
  return Refine(192, "orthogonalising the basis",
                [&](long precision) { return FactorAt(parameters, r, log_w, precision); });
}

}  // namespace offcenter::internal::constant_klein
