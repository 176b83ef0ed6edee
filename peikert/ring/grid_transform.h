// Fast arithmetic in R and its Fourier basis, to 53 or about 100 bits. Each value carries a proven bound on
// its error, worked out from its actual size. A bound that is infinite or NaN means that the value is
// useless. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/peikert/ring/ball_transform.h"
#include "offcenter/peikert/ring/grid_kernels.h"
#include "offcenter/peikert/ring/secret_array.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

// The slots or the folded coefficients of one element. The bounds are Euclidean norms over all its numbers.
struct GridVector {
  SecretArray<double> blocks;
  Precision precision = Precision::kGrid;
  double quantum = 0;  // a power of two: the grid's step, and 2^-50 of a bound on each high part
  double high = 0;     // bounds the high parts
  double low = 0;      // bounds the low parts
  double error = 0;    // bounds high + low - true value
};

// Precomputed slots to multiply by. Without blocks it is zero.
struct GridFactor {
  SecretArray<double> blocks;
  double largest = 0;  // bounds each high part's modulus
  double norm = 0;     // bounds the high parts' Euclidean norm
  double error = 0;    // bounds each slot's error
};

struct GridTerm {
  const GridVector* vector;
  const GridFactor* factor;
};

// Needs the rounding mode "to nearest". Arrays of coefficients have padded_degree() entries.
class GridTransform {
 public:
  explicit GridTransform(size_t degree, const Tables* saved = nullptr);
  void Save(Tables& tables) const;

  // N, or 2 at N = 1, where the second coefficient is zero.
  size_t padded_degree() const { return 2 * n_; }
  size_t table_bytes() const;

  GridVector MakeVector() const { return {SecretArray<double>(4 * n_)}; }
  // slots·scale.
  GridFactor MakeFactor(const Slots& slots, const Ball& scale) const;
  // In a table of pairs, a factor is its error and then each slot's two parts, whatever the lane count.
  size_t saved_factor_size() const { return 1 + 2 * n_; }
  void SaveFactor(const GridFactor& factor, Table& table) const;
  GridFactor LoadFactor(const Table& table, size_t index) const;
  const GridFactor& one() const { return one_; }
  // The scale that makes Inverse a true inverse.
  Ball InverseScale() const { return {Rational(1, n_), 64}; }

  // The slots of high + low, where `low` is null or holds the rounded remainders of the true coefficients.
  void Forward(const double* high, const double* low, Precision precision, GridVector& out) const;
  // Slot j becomes parts[2j] + i·parts[2j+1].
  void LoadSlots(const int64_t* parts, GridVector& out) const;
  // The sum of the products, of which there is at least one. `out` is none of the operands, and with
  // Precision::kGrid none of them is plain.
  void Combine(std::span<const GridTerm> terms, Precision precision, GridVector& out) const;
  // The quantum that Combine gives this sum.
  static double QuantumFor(std::span<const GridTerm> terms);
  // Takes a result of Combine to n times its coefficients.
  void Inverse(GridVector& vector) const;

  // Writes each coefficient as an integer below 2^52 and a rest below 2^20 in size, and returns a bound on
  // each sum's error.
  double Split(const GridVector& coefficients, double* whole, double* rest) const;
  void Add(const int64_t* steps, double* whole) const { grid_.add(steps, 2 * n_, whole); }

  // For coefficients that are known to be integers: whether the error is small enough to recover them.
  static bool CanRound(const GridVector& coefficients) { return coefficients.error < 0.25; }
  // Writes them, if so. One word holds each if the quantum is at most 2^11 and `less` is below 2^61.
  void Round(const GridVector& coefficients, const IntegerRow& row) const;

 private:
  const GridKernels& Kernels(const GridVector& vector) const {
    return vector.precision == Precision::kPlain ? plain_ : grid_;
  }
  void ComputeOctant();
  bool LoadOctant(const Tables* saved);
  void AccountForLevels(GridVector& vector) const;
  // Where the first of a place's four doubles lies. The others follow, a lane count apart.
  size_t Offset(size_t place) const { return 4 * place - 3 * (place & (grid_.lanes - 1)); }
  // Fills in `largest` and `norm`.
  void Measure(GridFactor& factor) const;

  size_t n_;
  double root_n_;
  GridKernels plain_;
  GridKernels grid_;
  // exp(iπm/2n) for m ≤ n/2, as high real, high imaginary, low real and low imaginary part.
  std::vector<std::array<double, 4>> octant_;
  std::vector<uint32_t> slot_at_;
  SecretArray<double> shared_twiddles_;
  SecretArray<double> lane_twiddles_;
  GridFactor one_;
};

}  // namespace offcenter::internal
