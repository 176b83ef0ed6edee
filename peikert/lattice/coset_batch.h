// The centers of a batch of preimages. Hashing them is a large part of their draws, so it is done in lanes.
// Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/sampler/core/batch_hasher.h"

namespace offcenter::internal {

class CosetBatch {
 public:
  static constexpr size_t kMaxCount = BatchHasher::kMaxCount;

  // For 1 ≤ head_size ≤ dimension.
  CosetBatch(size_t head_size, size_t dimension) : head_size_(head_size), dimension_(dimension) {}

  // Center::Coset(head, dimension) for each of 1 to kMaxCount heads. They last until the next call, which
  // allocates nothing for as many heads of 16-bit integers that do not end in 0.
  std::span<const Center> Assign(std::span<const int64_t> heads);

 private:
  size_t head_size_;
  size_t dimension_;
  std::vector<Center> centers_;
  SecretArray<int16_t> shorts_;
};

}  // namespace offcenter::internal
