// Where the numbers of the fast transform lie in memory, at any precision. Internal.
//
// A polynomial is folded into n = N/2 complex numbers, a_m + i·a_{m+n}. They lie in blocks of L, the lane
// count: L real parts and L imaginary parts of the first limb, then those of the second, and so on. Slots lie
// the same way, in the order that the butterflies leave them in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::internal {

struct Twiddles {
  // One number for each node of the splitting tree that spans several blocks. The root is node 1.
  const double* shared;
  // For each L blocks, after they are transposed: L - 1 blocks, one for each further node.
  const double* per_lane;
};

struct TwiddleTable {
  Twiddles view() const { return {shared.data(), per_lane.data()}; }
  size_t bytes() const { return (shared.size() + per_lane.size()) * sizeof(double); }

  SecretArray<double> shared;
  SecretArray<double> per_lane;
};

// How many levels a pass takes at most: so many that its blocks fill half of the registers.
constexpr int MostLevels(size_t limbs, size_t lanes) {
  return limbs > 2 ? 1 : limbs == 1 && lanes == 8 ? 3 : 2;
}
// How many the first pass over so many levels takes.
constexpr int FirstLevels(int levels, int most) {
  return levels <= most ? levels : levels % most == 0 ? most : most - 1;
}

class SlotLayout {
 public:
  // For the active instruction set, or AVX2 in place of AVX-512, with as many lanes as n allows: L² ≤ n.
  explicit SlotLayout(size_t degree);

  size_t degree() const { return degree_; }
  size_t n() const { return slot_at_.size(); }
  Simd simd() const { return simd_; }
  size_t lanes() const { return lanes_; }
  // Which slot each place holds.
  std::span<const uint32_t> slot_at() const { return slot_at_; }
  std::vector<uint32_t> PlaceOfEachSlot() const;
  // Where the first of a place's 2·limbs doubles lies. The others follow, a lane count apart.
  size_t Offset(size_t place, size_t limbs) const {
    const size_t lane = place & (lanes_ - 1);
    return 2 * limbs * (place - lane) + lane;
  }

  // Place i of `to` takes the number at the place from_place[i].
  void Permute(const double* from, std::span<const uint32_t> from_place, size_t limbs, double* to) const;

  // The twiddles follow from exp(iπm/2n) for m below this.
  size_t octant_size() const { return n() / 2 + 1; }
  // `octant` has 2·limbs doubles for each of those, in the order of a block of one lane. A pass of
  // several levels gets the powers that doubles/node-inl.h needs.
  TwiddleTable Arrange(std::span<const double> octant, size_t limbs) const;

 private:
  size_t degree_;
  Simd simd_;
  size_t lanes_;
  std::vector<uint32_t> slot_at_;
};

}  // namespace offcenter::internal
