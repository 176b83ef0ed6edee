// An array that starts on a cache line, and is wiped when it is freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include "offcenter/sampler/core/key.h"

namespace offcenter {

template <typename T>
struct SecretAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  SecretAllocator() = default;
  template <typename U>
  explicit SecretAllocator(const SecretAllocator<U>& /*other*/) {}

  // The aligned form of new takes several times as long. The byte before the array says how far back the
  // block starts.
  T* allocate(size_t count) {
    constexpr auto kLine = static_cast<size_t>(kAlignment);
    if (count > (SIZE_MAX - kLine) / sizeof(T)) throw std::bad_array_new_length();
    auto* block = static_cast<uint8_t*>(::operator new(count * sizeof(T) + kLine));
    const size_t offset = kLine - reinterpret_cast<uintptr_t>(block) % kLine;
    block[offset - 1] = static_cast<uint8_t>(offset);
    return reinterpret_cast<T*>(block + offset);
  }
  void deallocate(T* data, size_t count) {
    internal::Wipe(data, count * sizeof(T));
    auto* start = reinterpret_cast<uint8_t*>(data);
    ::operator delete(start - start[-1]);
  }
  friend bool operator==(SecretAllocator, SecretAllocator) { return true; }
};

template <typename T>
using SecretArray = std::vector<T, SecretAllocator<T>>;

namespace internal {
using offcenter::SecretAllocator;
using offcenter::SecretArray;
}  // namespace internal

}  // namespace offcenter
