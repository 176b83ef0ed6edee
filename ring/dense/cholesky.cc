#include "offcenter/ring/dense/cholesky.h"

#include <bit>
#include <utility>

namespace offcenter::internal::dense {
namespace {

Ball Midpoint(Ball ball) {
  mag_zero(arb_radref(ball));
  return ball;
}

Range All(const Matrix& square) { return {0, square.rows()}; }

// Below this size a matrix's planes cost more than Arb's numbers do.
constexpr size_t kSmallBlock = 8;

// As NearInverse, by Arb's midpoints. Nothing if a pivot is not positive.
std::optional<Matrix> SmallNearInverse(const Matrix& g) {
  const size_t size = g.rows();
  const long bits = g.bits();
  std::vector<Ball> lower(size * size);
  std::vector<Ball> x(size * size);
  Bound largest;
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      Ball& entry = lower[i * size + j] = g.Entry(i, j);
      for (size_t t = 0; t < j; ++t) arb_submul(entry, lower[i * size + t], lower[j * size + t], bits);
      if (j < i) arb_mul(entry, entry, x[j * size + j], bits);
    }
    Ball& reciprocal = x[i * size + i] = Midpoint(lower[i * size + i]);
    if (arb_is_positive(reciprocal) == 0) return std::nullopt;
    arb_rsqrt(reciprocal, reciprocal, bits);
    for (size_t j = 0; j <= i; ++j) {
      Ball& entry = x[i * size + j];
      for (size_t t = j; t < i; ++t) arb_submul(entry, lower[i * size + t], x[t * size + j], bits);
      if (j < i) arb_mul(entry, entry, reciprocal, bits);
      entry = Midpoint(std::move(entry));
      largest = std::max(largest, Bound::Of(entry));
    }
  }
  Matrix::Builder builder(g.shape(), largest.bits(), g.precision());
  for (size_t e = 0; e < x.size(); ++e) {
    if (e % size <= e / size) builder.Set(e / size, e % size, x[e]);
  }
  return std::move(builder).Finish();
}

// A lower triangular X with X·G·Xᵀ near I, by halves. No bound rests on how near. At a pivot that is not
// positive it notes the row, where that product has -1 or 0 on its diagonal, and leaves the later rows zero.
Matrix NearInverse(const Matrix& g, size_t first_row, std::optional<size_t>& failed) {
  const size_t size = g.rows();
  if (size == 1) {
    Ball pivot = Midpoint(g.Entry(0, 0));
    if (arb_is_positive(pivot) == 0) failed = first_row;
    arb_abs(pivot, pivot);
    if (arb_is_zero(pivot) == 0) arb_rsqrt(pivot, pivot, g.bits());
    return Matrix::Scalar(1, pivot, g.precision());
  }
  if (std::optional<Matrix> small = size <= kSmallBlock ? SmallNearInverse(g) : std::nullopt)
    return *std::move(small);
  const size_t half = std::bit_floor(size - 1);
  const Range head = {0, half};
  const Range tail = {half, size};
  const Matrix x = NearInverse(g.Block(head, head), first_row, failed);
  if (failed) return x.Block(head, head, g.shape());
  const Matrix lower = g.Block(tail, head) * x.Transposed();
  const Matrix y = NearInverse(g.Block(tail, tail) - lower.Gram(), first_row + half, failed);
  const Shape rows = {tail.size(), size};
  const Matrix later = y.Block(All(y), All(y), rows, 0, half) - (y * (lower * x)).Block(All(y), head, rows);
  return x.Block(head, head, g.shape()) + later.Block(All(y), All(g), g.shape(), half);
}

size_t GreatestOnDiagonal(const Matrix& g) {
  const auto entry = [&](size_t i) { return g.plane(0).empty() ? 0 : g.plane(0)[g.shape().Index(i, i)]; };
  size_t greatest = 0;
  for (size_t i = 1; i < g.rows(); ++i) greatest = entry(i) > entry(greatest) ? i : greatest;
  return greatest;
}

}  // namespace

// Let X·G·Xᵀ = I + E, with ‖E‖ ≤ δ ≤ 1/4 in the Frobenius norm, for a lower triangular X with a positive
// diagonal. Then G is definite, and X·L is Cholesky's factor I + F of I + E. As F is triangular, √2·‖F‖ ≤ ‖F
// + Fᵀ‖ ≤ δ + ‖F‖². That fails at ‖F‖ = δ, and F grows continuously from 0 with E, so ‖F‖ < δ. Now L⁻¹ = (I +
// F)⁻¹·X and Lᵀ = (I + F)⁻¹·X·G, where (I + F)⁻¹ is within 4δ/3 of I, and L_ii = (1 + F_ii)/X_ii.
Cholesky::Cholesky(const Matrix& g) {
  std::optional<size_t> failed;
  Matrix x = NearInverse(g, 0, failed);
  x.SetRadius(Bound());
  if (failed) {
    const Matrix row = x.Block({*failed, *failed + 1}, All(g));
    if (arb_is_negative((row * g * row.Transposed()).Entry(0, 0)) != 0) definite = Definite::kNo;
    return;
  }
  upper = x * g;
  const Bound delta = [&] {
    Matrix residual = upper.SymmetricTimes(x.Transposed());
    residual = residual - Matrix::Scalar(g.rows(), Ball(1), g.precision());
    return residual.Norm() + residual.radius();
  }();
  if (!(delta < Bound(0.25))) return;
  for (size_t i = 0; i < g.rows(); ++i) {
    const Ball pivot = x.Entry(i, i);
    if (arb_is_positive(pivot) == 0) return;
    Ball& entry = diagonal.emplace_back(1);
    delta.Widen(entry);
    arb_div(entry, entry, pivot, g.bits());
  }
  const Bound relative = delta * Bound(1.34);
  upper.SetRadius(upper.radius() + relative * (upper.Norm() + upper.radius()));
  upper.KeepUpper(1, 0);
  x.SetRadius(relative * x.Norm());
  inverse = std::move(x);
  definite = Definite::kYes;
}

Definite Definiteness(const Matrix& g) {
  const Definite definite = Cholesky(g).definite;
  if (definite != Definite::kUnknown) return definite;
  Ball shift(1);
  arb_mul_2exp_si(shift, shift, g.exponent() - g.bits() / 4);
  const bool is_indefinite =
      Cholesky(g + Matrix::Scalar(g.rows(), shift, g.precision())).definite == Definite::kNo;
  return is_indefinite ? Definite::kNo : Definite::kUnknown;
}

// Rayleigh's quotient of any vector is a lower bound. The rows of G^m tend to the best vectors, so square G
// until it has about rank 1, or until only eigenvalues that are near enough to the largest are left.
Ball BelowLargestEigenvalue(const Matrix& g, long bits) {
  const auto quotient = [&](const Matrix& power) {
    const size_t greatest = GreatestOnDiagonal(power);
    Matrix row = power.Block({greatest, greatest + 1}, All(g)).At(g.precision());
    row.SetRadius(Bound());
    Ball value = (row * g * row.Transposed()).Entry(0, 0);
    arb_div(value, value, row.Gram().Entry(0, 0), g.bits());
    return value;
  };
  const auto normalised = [](const Matrix& power) {
    std::vector<Plane> planes;
    for (size_t i = 0; i <= power.precision(); ++i) planes.push_back(power.plane(i));
    return Matrix(power.shape(), 0, std::move(planes), Bound(), power.precision());
  };
  Matrix power = normalised(g.At(DigitsOfBits(bits - 40)));
  for (long squarings = 0; squarings < bits + 8; ++squarings) {
    // Of rank 1, the square of the trace is the sum of the squares.
    Ball trace;
    for (size_t i = 0; i < g.rows(); ++i) arb_add(trace, trace, Midpoint(power.Entry(i, i)), g.bits());
    const Matrix square = power.SymmetricTimes(power);
    arb_sqr(trace, trace, g.bits());
    Ball excess = trace;
    for (size_t i = 0; i < g.rows(); ++i) arb_sub(excess, excess, Midpoint(square.Entry(i, i)), g.bits());
    power = normalised(square);
    if (Bound::Of(excess) < Bound::Of(trace).Shifted(-bits / 4 - 2)) break;
  }
  return quotient(power);
}

std::optional<Ball> LargestEigenvalue(const Matrix& g, long bits) {
  Ball below = BelowLargestEigenvalue(g, bits + 4);
  if (arb_is_finite(below) == 0) return std::nullopt;
  Ball above = Midpoint(below);
  Ball margin;
  arb_mul_2exp_si(margin, above, -bits);
  arb_add(above, above, margin, ARF_PREC_EXACT);
  if (Cholesky(Matrix::Scalar(g.rows(), above, g.precision()) - g).definite != Definite::kYes)
    return std::nullopt;
  arb_union(below, below, above, g.bits());
  return below;
}

}  // namespace offcenter::internal::dense
