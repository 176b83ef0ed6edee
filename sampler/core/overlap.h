// Lets a call read one array while it writes another that may share its memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "offcenter/sampler/core/key.h"

namespace offcenter {

// Whether the two have a byte in common.
inline bool Overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  const auto first = reinterpret_cast<uintptr_t>(a.data());
  const auto second = reinterpret_cast<uintptr_t>(b.data());
  return first < second + b.size() && second < first + a.size() && !a.empty() && !b.empty();
}

// An input as it is now, whatever is then written to `output`. Only if they overlap is that a copy, which is
// wiped afterwards.
template <typename T>
class StableInput {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  template <typename U>
  StableInput(std::span<const T> input, std::span<U> output) : values_(input) {
    if (!Overlap(std::as_bytes(input), std::as_bytes(output))) [[likely]]
      return;
    copy_.resize(input.size());
    std::memcpy(copy_.data(), input.data(), input.size_bytes());
    values_ = copy_;
  }
  StableInput(const StableInput&) = delete;
  StableInput& operator=(const StableInput&) = delete;
  ~StableInput() {
    if (!copy_.empty()) internal::Wipe(copy_.data(), values_.size_bytes());
  }

  std::span<const T> values() const { return values_; }

 private:
  std::span<const T> values_;
  std::vector<T> copy_;
};

}  // namespace offcenter
