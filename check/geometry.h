// A basis as a check needs it: its secret directions, in doubles. Internal.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "offcenter/check/ellipsoid.h"
#include "offcenter/check/fourier.h"
#include "offcenter/check/scale.h"
#include "offcenter/peikert/lattice/basis.h"

namespace offcenter::internal {

// One matrix for each slot.
class SlotMatrices {
 public:
  SlotMatrices(size_t rows, size_t columns, size_t slot_count)
      : rows_(rows), columns_(columns), slot_count_(slot_count), entries_(rows * columns * slot_count) {}

  Complex& at(size_t row, size_t column, size_t slot) {
    return entries_[(row * columns_ + column) * slot_count_ + slot];
  }
  const Complex& at(size_t row, size_t column, size_t slot) const {
    return entries_[(row * columns_ + column) * slot_count_ + slot];
  }
  // The product of a row vector of polynomials with the matrices, slot by slot, and with their adjoints.
  std::vector<Complex> Apply(std::span<const Complex> vector) const;
  std::vector<Complex> ApplyAdjoint(std::span<const Complex> vector) const;

 private:
  size_t rows_;
  size_t columns_;
  size_t slot_count_;
  std::vector<Complex> entries_;
};

// In each slot B = L·Q, where L is lower triangular and Q has orthonormal rows. Those are the secret
// directions: the Gram-Schmidt directions over the ring. They come from ball arithmetic, so a skewed basis
// spoils nothing; only a large plain basis that is well conditioned takes doubles. With an ellipsoid, B·W
// stands for B throughout, but `inverse` still takes a point of B's.
struct Geometry {
  Geometry(const Basis& lattice, const Scale& scale, std::optional<Ellipsoid> shape = std::nullopt);

  bool is_square() const { return basis.rank() == basis.columns(); }
  // x·W, or x.
  std::vector<double> Whiten(std::vector<double> x) const;
  // The part of x that lies in the span of the rows.
  std::vector<double> Project(std::span<const double> x) const;

  Basis basis;
  std::optional<Ellipsoid> ellipsoid;
  size_t slot_count;
  Fourier fourier;
  SlotMatrices whitening;   // W, if there is an ellipsoid
  SlotMatrices directions;  // Q*
  SlotMatrices rows;        // B*, scaled so that the longest row of any slot has length 1
  SlotMatrices inverse;     // Q*·L⁻¹, which takes a point to its coordinates; an entry may overflow
  // The diagonal of L, row after row, over its greatest entry, and at least 2^-400.
  std::vector<double> lengths;
  // The rest are natural logarithms, with σ as the unit of length.
  double log_greatest = 0;  // of that entry
  double log_volume = 0;    // of the lattice's cell
  double log_steps = 0;     // minus that of the longest Gram-Schmidt vector of the kN rows
};

// In doubles, for a large plain basis. Fills in the geometry's matrices, and returns the logarithms of the
// diagonal of L. Returns none if the basis is small or of a ring, or if its condition could spoil their first
// six digits.
std::vector<double> MeasureDense(Geometry& geometry);

}  // namespace offcenter::internal
