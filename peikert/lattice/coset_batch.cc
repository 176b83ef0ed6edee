#include "offcenter/peikert/lattice/coset_batch.h"

#include <algorithm>
#include <array>

#include "offcenter/ring/short_integers.h"

namespace offcenter::internal {

std::span<const Center> CosetBatch::Assign(std::span<const int64_t> heads) {
  const size_t count = heads.size() / head_size_;
  centers_.resize(std::max(centers_.size(), count));
  shorts_.resize(std::max(shorts_.size(), heads.size()));
  std::array<Center*, kMaxCount> in_lanes;
  size_t lanes = 0;
  for (size_t i = 0; i < count; ++i) {
    Center& center = centers_[i];
    const std::span<const int64_t> head = heads.subspan(i * head_size_, head_size_);
    // Such a center is an earlier coset that has nothing but its doubles. A digest leaves out trailing zeros.
    const bool is_reusable = !center.high_.empty() && center.low_.empty();
    if (is_reusable && head.back() != 0 &&
        ToShorts(head, true, &shorts_[lanes * head_size_], center.high_.data())) {
      center.zero_from_ = head_size_;
      in_lanes[lanes++] = &center;
    } else {
      center = Center::Coset(head, dimension_);
    }
  }
  if (lanes > 0) Center::FindDigests(std::span(in_lanes).first(lanes), shorts_.data(), head_size_);
  return std::span(centers_).first(count);
}

}  // namespace offcenter::internal
