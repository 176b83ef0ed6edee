// Tests that the bits of a wide Gaussian below its width are uniform. A scaled double's are not. Internal.
#pragma once

#include <cstdint>
#include <vector>

#include "offcenter/check/findings.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal {

class LowBits {
 public:
  // Takes the b bits with 2^b ≤ σ/2. By Poisson summation they are uniform to within 3·exp(-8π²) < 2^-112.
  // `exponent` is the greatest e with 2^e ≤ σ.
  explicit LowBits(long exponent);

  bool empty() const { return bits_ == 0; }
  void Add(const Integer& value);
  // Each bit by itself, and each byte as a whole.
  Finding Test() const;

 private:
  int bits_;
  std::vector<std::vector<uint64_t>> bytes_;  // how often each had each value; the last may be short
  Integer residue_;
};

}  // namespace offcenter::internal
