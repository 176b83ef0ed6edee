#include "offcenter/ring/fourier/layout.h"

#include <algorithm>
#include <bit>

namespace offcenter::internal {
namespace {

size_t LanesOf(Simd simd) {
  switch (simd) {
    case Simd::kScalar:
      break;
    case Simd::kNeon:
      return 2;
    case Simd::kAvx2:
      return 4;
    case Simd::kAvx512:
      return 8;
  }
  return 1;
}

// Node t stands for x^m - exp(iπ·angle[t]/N), and its twiddle has the angle of its first child.
std::vector<uint32_t> Angles(size_t n) {
  std::vector<uint32_t> angle(2 * n, n);
  for (size_t t = 2; t < 2 * n; ++t) angle[t] = angle[t / 2] / 2 + t % 2 * 2 * n;
  return angle;
}

}  // namespace

SlotLayout::SlotLayout(size_t degree)
    : degree_(degree),
      simd_(ActiveSimd()),
      lanes_(LanesOf(simd_)),
      slot_at_(std::max<size_t>(1, degree / 2)) {
  if (simd_ == Simd::kAvx512 && n() < lanes_ * lanes_) lanes_ = LanesOf(simd_ = Simd::kAvx2);
  if (n() < lanes_ * lanes_) lanes_ = 1;
  const std::vector<uint32_t> angle = Angles(n());
  for (size_t block = 0; block < n() / lanes_; ++block) {
    // Transposed, this block's subtree lies in one lane of its group.
    const size_t group = block / lanes_;
    for (size_t leaf = 0; leaf < lanes_; ++leaf)
      slot_at_[(group * lanes_ + leaf) * lanes_ + block % lanes_] = angle[n() + block * lanes_ + leaf] / 4;
  }
}

std::vector<uint32_t> SlotLayout::PlaceOfEachSlot() const {
  std::vector<uint32_t> places(n());
  for (uint32_t place = 0; place < n(); ++place) places[slot_at_[place]] = place;
  return places;
}

void SlotLayout::Permute(const double* from, std::span<const uint32_t> from_place, size_t limbs,
                         double* to) const {
  const size_t block = 2 * limbs * lanes_;
  for (size_t first = 0; first < n(); first += lanes_, to += block) {
    bool is_whole_block = true;
    for (size_t lane = 0; lane < lanes_; ++lane)
      is_whole_block = is_whole_block && from_place[first + lane] == (from_place[first] & -lanes_) + lane;
    if (is_whole_block) {
      std::copy_n(from + Offset(from_place[first], limbs), block, to);
      continue;
    }
    for (size_t lane = 0; lane < lanes_; ++lane) {
      const double* number = from + Offset(from_place[first + lane], limbs);
      for (size_t part = 0; part < block; part += lanes_) to[part + lane] = number[part];
    }
  }
}

TwiddleTable SlotLayout::Arrange(std::span<const double> octant, size_t limbs) const {
  const size_t parts = 2 * limbs;
  const std::vector<uint32_t> angle = Angles(n());
  // `local` is the node's number in a tree of `leaves`.
  const auto put = [&](size_t node, size_t local, size_t leaves, double* out, size_t stride) {
    int depth = static_cast<int>(std::bit_width(local)) - 1;
    for (int left = std::countr_zero(leaves), pass = 0;
         depth >= (pass = FirstLevels(left, MostLevels(limbs, lanes_))); left -= pass)
      depth -= pass;
    // The nodes at one depth in a pass get the odd powers of the first one's twiddle.
    const size_t index = node % (size_t{1} << depth);
    const size_t whole = (2 * index + 1) * angle[2 * (node - index)];
    // Three exact reflections lead to the first octant.
    const size_t m = std::min(whole, 4 * n() - whole);
    const size_t quadrant = std::min(m, 2 * n() - m);
    const size_t swap = 2 * quadrant > n() ? 1 : 0;
    const double* root = &octant[parts * std::min(quadrant, n() - quadrant)];
    for (size_t i = 0; i < parts; ++i)
      out[i * stride] = (i % 2 == 0 ? m > n() : m != whole) ? -root[i ^ swap] : root[i ^ swap];
  };
  const size_t blocks = n() / lanes_;
  TwiddleTable table{SecretArray<double>(parts * blocks), SecretArray<double>(parts * blocks * (lanes_ - 1))};
  for (size_t node = 1; node < blocks; ++node) put(node, node, blocks, &table.shared[parts * node], 1);
  for (size_t block = 0; block < blocks; ++block) {
    for (size_t local = 1; local < lanes_; ++local) {
      const size_t width = std::bit_floor(local);
      const size_t place = (block / lanes_ * (lanes_ - 1) + local - 1) * lanes_ + block % lanes_;
      put((blocks + block) * width + local - width, local, lanes_, &table.per_lane[Offset(place, limbs)],
          lanes_);
    }
  }
  return table;
}

}  // namespace offcenter::internal
