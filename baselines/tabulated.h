// The three table samplers that Buchmann et al. compare the discrete Ziggurat with. Each keeps 128 bits for
// every |x| up to the tail cut, so its distance is about 13.4σ·2^-128.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "offcenter/baselines/bits.h"

namespace offcenter::baselines {

using Fixed = unsigned __int128;  // a fraction of 2^128

// Leaves a tail below 2^-128.
inline constexpr double kTailCut = 13.38;

// Binary search in the cdf of |x|. A second word is drawn only after a tie in the first.
class InverseCdf {
 public:
  explicit InverseCdf(double sigma);
  int64_t Sample(Bits& bits) const;
  size_t table_bytes() const { return high_.size() * sizeof(Fixed); }

 private:
  std::vector<uint64_t> high_;
  std::vector<uint64_t> low_;
};

// Knuth and Yao's walk down a tree that has a leaf |x| at depth d for each digit d of P(|x|) that is 1.
class KnuthYao {
 public:
  // Lists the leaves down to `listed_depth`. Deeper ones are found by a scan, which the default makes rare.
  KnuthYao(double sigma, int listed_depth);
  explicit KnuthYao(double sigma);
  int64_t Sample(Bits& bits) const;
  size_t table_bytes() const;

 private:
  bool HasLeaf(size_t x, int depth) const { return (probabilities_[x] >> (128 - depth) & 1) != 0; }

  std::vector<Fixed> probabilities_;
  std::vector<std::vector<uint32_t>> leaves_;  // by depth
  int first_depth_ = 1;                        // that has a leaf
};

// Rejection from a uniform x. The leading byte of ρ(x) settles all but one trial in 256.
class TableRejection {
 public:
  explicit TableRejection(double sigma);
  int64_t Sample(Bits& bits) const;
  size_t table_bytes() const { return rho_.size() * (sizeof(Fixed) + 1); }

 private:
  std::vector<Fixed> rho_;
  std::vector<uint8_t> leading_;
};

}  // namespace offcenter::baselines
