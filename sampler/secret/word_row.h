// A table of eight words or doubles, from which word_picker-inl.h picks inside registers. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace offcenter::internal {

struct alignas(64) WordRow {
  static constexpr size_t kSize = 8;

  template <typename Word>
  void Set(size_t index, Word value) {
    static_assert(sizeof value == sizeof(uint64_t));
    std::memcpy(&halves[2 * index], &value, sizeof value);
  }

  std::array<uint32_t, 2 * kSize> halves = {};
};

}  // namespace offcenter::internal
