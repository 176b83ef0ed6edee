// Gram-Schmidt in doubles, for a plain basis that is so large that ball arithmetic would take minutes.
#include <algorithm>
#include <cmath>

#include "offcenter/check/geometry.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

using Vector = std::vector<double>;

constexpr size_t kLeastRank = 48;
constexpr size_t kMaxDenseBits = 200;
constexpr double kMaxCondition = 0x1p30;

// Separate sums let the compiler use vector code.
double InnerProduct(const Vector& a, const Vector& b) {
  constexpr size_t kSums = 8;
  double sums[kSums] = {};
  size_t m = 0;
  for (; m + kSums <= a.size(); m += kSums) {
    for (size_t i = 0; i < kSums; ++i) sums[i] += a[m + i] * b[m + i];
  }
  double sum = 0;
  for (; m < a.size(); ++m) sum += a[m] * b[m];
  for (const double part : sums) sum += part;
  return sum;
}

void Subtract(double factor, const Vector& b, Vector& a) {
  for (size_t m = 0; m < a.size(); ++m) a[m] -= factor * b[m];
}

}  // namespace

std::vector<double> MeasureDense(Geometry& geometry) {
  const Basis& basis = geometry.basis;
  if (basis.degree() > 1 || basis.rank() < kLeastRank) return {};
  const std::vector<Vector> whitening =
      geometry.ellipsoid ? geometry.ellipsoid->InDoubles() : std::vector<Vector>();
  if (geometry.ellipsoid && whitening.empty()) return {};
  std::vector<Vector> directions;
  std::vector<Vector> duals;  // the rows of L⁻¹
  std::vector<double> logs;
  Vector norms;  // of the rows, or of all the terms that whitening has summed for them
  double longest = 0;
  for (size_t i = 0; i < basis.rank(); ++i) {
    ReportProgress("orthogonalising the basis", i, basis.rank());
    Vector row(basis.columns());
    double terms = 0;
    for (size_t j = 0; j < basis.columns(); ++j) {
      const Integer entry = basis.transposed()->Entry(j, i)[0];
      if (BitLength(entry) > kMaxDenseBits) return {};
      if (whitening.empty()) {
        row[j] = entry.get_d();
      } else if (entry != 0) {
        Subtract(-entry.get_d(), whitening[j], row);
        terms += std::abs(entry.get_d()) * std::sqrt(InnerProduct(whitening[j], whitening[j]));
      }
    }
    for (size_t j = 0; j < basis.columns(); ++j) geometry.rows.at(j, i, 0) = row[j];
    const double norm = std::sqrt(InnerProduct(row, row));
    longest = std::max(longest, norm);
    norms.push_back(std::max(norm, terms));
    // A second pass makes the rows orthogonal to the last digit.
    Vector lower(i);
    for (int pass = 0; pass < 2; ++pass) {
      for (size_t j = 0; j < i; ++j) {
        const double part = InnerProduct(row, directions[j]);
        Subtract(part, directions[j], row);
        lower[j] += part;
      }
    }
    const double length = std::sqrt(InnerProduct(row, row));
    Vector dual(i + 1);
    dual[i] = 1;
    for (size_t j = 0; j < i; ++j) {
      for (size_t m = 0; m <= j; ++m) dual[m] -= lower[j] * duals[j][m];
    }
    // Errors of one part in 2^53 in each row move this length by about that times the condition.
    double condition = 0;
    for (size_t m = 0; m <= i; ++m) condition += std::abs(dual[m] /= length) * norms[m];
    if (!(condition < kMaxCondition)) return {};
    for (double& entry : row) entry /= length;
    logs.push_back(std::log(length));
    directions.push_back(std::move(row));
    duals.push_back(std::move(dual));
  }

  std::vector<Vector> inverse(basis.columns(), Vector(basis.rank()));
  for (size_t j = 0; j < basis.columns(); ++j) {
    for (size_t i = 0; i < basis.rank(); ++i) {
      const double entry = directions[i][j];
      geometry.directions.at(j, i, 0) = entry;
      geometry.rows.at(j, i, 0) /= longest;
      for (size_t m = 0; m <= i; ++m) inverse[j][m] += entry * duals[i][m];
    }
  }
  for (size_t j = 0; j < basis.columns(); ++j) {
    Vector row = whitening.empty() ? inverse[j] : Vector(basis.rank());
    for (size_t m = 0; m < whitening.size(); ++m) {
      geometry.whitening.at(j, m, 0) = whitening[j][m];
      if (whitening[j][m] != 0) Subtract(-whitening[j][m], inverse[m], row);
    }
    for (size_t i = 0; i < basis.rank(); ++i) geometry.inverse.at(j, i, 0) = row[i];
  }
  return logs;
}

}  // namespace offcenter::internal
