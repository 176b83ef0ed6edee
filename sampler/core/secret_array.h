// An array that starts on a cache line, and is wiped when it is freed.
#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <utility>
#include <vector>

namespace offcenter {
namespace internal {

// Clears memory in a way that the compiler may not remove.
void Wipe(void* data, size_t size);

// For text that a call gives or takes as a std::string. What it held before it grew is not wiped.
struct WipedString : std::string {
  explicit WipedString(std::string text = {}) : std::string(std::move(text)) {}
  WipedString(const WipedString&) = delete;
  WipedString& operator=(const WipedString&) = delete;
  ~WipedString() { Wipe(data(), capacity()); }
};

}  // namespace internal

template <typename T>
struct SecretAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  SecretAllocator() = default;
  template <typename U>
  explicit SecretAllocator(const SecretAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* data, size_t count) {
    internal::Wipe(data, count * sizeof(T));
    ::operator delete(data, kAlignment);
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
