// The slots of ring/fourier/ball_transform.h in plain doubles. The lattice samplers' own fast transform is
// not used, so that a check of their output cannot share a fault with them. Internal.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace offcenter::internal {

using Complex = std::complex<double>;

// Both directions take several polynomials, one after another, and are scaled to keep lengths.
class Fourier {
 public:
  explicit Fourier(size_t degree);

  std::vector<Complex> Forward(std::span<const double> coefficients) const;
  std::vector<double> Inverse(std::vector<Complex> slots) const;

 private:
  // values[j] ← Σ values[m]·exp(2πi·jm/n).
  void Transform(std::span<Complex> values) const;

  size_t degree_;
  size_t slot_count_;
  std::vector<Complex> roots_;  // exp(iπm/N) for m < N
};

}  // namespace offcenter::internal
