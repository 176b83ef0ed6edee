#include "offcenter/check/geometry.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

constexpr long kGoodBits = 56;

void Store(const SlotMatrix& matrix, size_t slot, SlotMatrices& out) {
  for (size_t i = 0; i < matrix.rank(); ++i) {
    for (size_t j = 0; j < matrix.columns(); ++j) {
      out.at(i, j, slot) = {Ball(acb_realref(matrix(i, j))).Nearest(),
                            Ball(acb_imagref(matrix(i, j))).Nearest()};
    }
  }
}

// Fills in the matrices, and returns the logarithms of the diagonal of L. Empty if the precision is too low.
std::optional<std::vector<double>> Measure(long precision, Geometry& geometry) {
  const size_t rank = geometry.basis.rank();
  const size_t columns = geometry.basis.columns();
  RingMatrix slots(geometry.basis, BallTransform(geometry.basis.degree(), precision));
  std::optional<std::vector<SlotMatrix>> whitening;
  if (geometry.ellipsoid && !(whitening = geometry.ellipsoid->InBalls(precision))) return std::nullopt;
  if (whitening) {
    RingMatrix whitened(rank, columns, geometry.slot_count);
    for (size_t slot = 0; slot < geometry.slot_count; ++slot) {
      whitened.Set(slot, slots.Get(slot).Times((*whitening)[slot], precision));
      Store((*whitening)[slot], slot, geometry.whitening);
    }
    slots = std::move(whitened);
  }
  std::vector<double> logs(rank * geometry.slot_count);
  Ball longest_row;
  Ball value;
  for (size_t slot = 0; slot < geometry.slot_count; ++slot) {
    ReportProgress("orthogonalising the basis", slot, geometry.slot_count);
    const SlotMatrix basis = slots.Get(slot);
    SlotMatrix lower = basis.Gram(precision);
    for (size_t i = 0; i < rank; ++i) arb_max(longest_row, longest_row, lower.Diagonal(i), precision);
    if (lower.Cholesky(precision) != Definite::kYes) return std::nullopt;
    for (size_t i = 0; i < rank; ++i) {
      if (arb_rel_accuracy_bits(lower.Diagonal(i)) < kGoodBits) return std::nullopt;
      arb_log(value, lower.Diagonal(i), 2 * kGoodBits);
      logs[i * geometry.slot_count + slot] = value.Nearest();
    }
    SlotMatrix unitary(rank, columns);
    acb_mat_solve_tril(unitary, lower, basis, 0, precision);
    RingMatrix accuracy(rank, columns, 1);
    accuracy.Set(0, unitary);
    if (!accuracy.IsAccurate(kGoodBits)) return std::nullopt;
    Store(unitary.Adjoint(), slot, geometry.directions);

    // Q*·L⁻¹ is the adjoint of the solution of L*·X = Q.
    SlotMatrix solution(rank, columns);
    acb_mat_solve_triu(solution, lower.Adjoint(), unitary, 0, precision);
    Store(whitening ? (*whitening)[slot].Times(solution.Adjoint(), precision) : solution.Adjoint(), slot,
          geometry.inverse);
  }
  arb_rsqrt(value, longest_row, precision);
  for (size_t slot = 0; slot < geometry.slot_count; ++slot) {
    SlotMatrix scaled = slots.Get(slot).Adjoint();
    acb_mat_scalar_mul_arb(scaled, scaled, value, precision);
    Store(scaled, slot, geometry.rows);
  }
  return logs;
}

}  // namespace

std::vector<Complex> SlotMatrices::Apply(std::span<const Complex> vector) const {
  std::vector<Complex> product(columns_ * slot_count_);
  for (size_t i = 0; i < rows_; ++i) {
    for (size_t j = 0; j < columns_; ++j) {
      for (size_t slot = 0; slot < slot_count_; ++slot) {
        product[j * slot_count_ + slot] += vector[i * slot_count_ + slot] * at(i, j, slot);
      }
    }
  }
  return product;
}

std::vector<Complex> SlotMatrices::ApplyAdjoint(std::span<const Complex> vector) const {
  std::vector<Complex> product(rows_ * slot_count_);
  for (size_t i = 0; i < rows_; ++i) {
    for (size_t j = 0; j < columns_; ++j) {
      for (size_t slot = 0; slot < slot_count_; ++slot) {
        product[i * slot_count_ + slot] += vector[j * slot_count_ + slot] * std::conj(at(i, j, slot));
      }
    }
  }
  return product;
}

Geometry::Geometry(const Basis& lattice, const Scale& scale, std::optional<Ellipsoid> shape)
    : basis(lattice),
      ellipsoid(std::move(shape)),
      slot_count(SlotCount(basis.degree())),
      fourier(basis.degree()),
      whitening(ellipsoid ? basis.columns() : 0, basis.columns(), slot_count),
      directions(basis.columns(), basis.rank(), slot_count),
      rows(directions),
      inverse(directions) {
  std::vector<double> logs = MeasureDense(*this);
  if (logs.empty())
    logs =
        Refine(128, "orthogonalising the basis", [&](long precision) { return Measure(precision, *this); });
  for (double& log : logs) log -= scale.log();
  log_greatest = *std::ranges::max_element(logs);
  log_volume = std::accumulate(logs.begin(), logs.end(), 0.0) * (basis.degree() == 1 ? 1 : 2);
  for (const double log : logs) lengths.push_back(std::max(std::exp(log - log_greatest), 0x1p-400));

  // Row i, made orthogonal to all rotations of the rows before it, has the mean of its slots' squared lengths
  // as its own. Its rotations have the same, and orthogonalising those among themselves only shortens them.
  double longest = 0;
  for (const double* row = lengths.data(); row != lengths.data() + lengths.size(); row += slot_count) {
    longest = std::max(longest,
                       std::inner_product(row, row + slot_count, row, 0.0) / static_cast<double>(slot_count));
  }
  constexpr double kRounding = 1e-6;
  log_steps = -log_greatest - std::log(longest) / 2 - kRounding;
}

std::vector<double> Geometry::Whiten(std::vector<double> x) const {
  return ellipsoid ? fourier.Inverse(whitening.Apply(fourier.Forward(x))) : std::move(x);
}

std::vector<double> Geometry::Project(std::span<const double> x) const {
  return fourier.Inverse(directions.ApplyAdjoint(directions.Apply(fourier.Forward(x))));
}

}  // namespace offcenter::internal
