// Normal variates in doubles, rounded to integers, as in Agrawal, Bu and Kinsy, "A Post-Quantum Secure
// Discrete Gaussian Noise Sampler". Their law is not the discrete Gaussian, so they are not in the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "offcenter/baselines/bits.h"

namespace offcenter::bench {

using baselines::Bits;

// The statistical distance between an ideal rounded normal and the discrete Gaussian, for σ ≥ 2.
double RoundedNormalDistance(double sigma);

// With fresh 53-bit uniforms, where the paper's circuit reads them from tables of 16.
class BoxMuller {
 public:
  explicit BoxMuller(double sigma) : sigma_(sigma) {}
  int64_t Sample(Bits& bits);
  static size_t table_bytes() { return 0; }

 private:
  double sigma_;
  std::optional<int64_t> second_;  // of the last pair
};

// Marsaglia and Tsang's Ziggurat, with the sign, wedges and tail that the paper's circuit leaves out.
class ContinuousZiggurat {
 public:
  // `layers` is a power of two from 4 to 2048.
  explicit ContinuousZiggurat(double sigma, int layers = 1024);
  int64_t Sample(Bits& bits) const;
  size_t table_bytes() const { return (edges_.size() + levels_.size()) * sizeof(double); }

  // The two columns of the paper's Table I, for σ = 1.
  double tail_start() const { return edges_[1]; }
  double layer_area() const { return edges_[0] * levels_[1]; }

 private:
  bool Stack(double tail_start);
  double Normal(Bits& bits) const;

  double sigma_;
  std::vector<double> edges_;   // from the base up, and then 0; the base is widened to hold the tail's area
  std::vector<double> levels_;  // the bottoms
};

}  // namespace offcenter::bench
