// A vector of GMP's numbers, or of such vectors, that wipes them when it ends. Internal.
#pragma once

#include <utility>
#include <vector>

#include "offcenter/sampler/core/wipe.h"

namespace offcenter::internal {

template <typename T>
void Wipe(std::vector<T>& numbers) {
  for (T& number : numbers) Wipe(number);
}

template <typename T>
class WipedNumbers : public std::vector<T> {
 public:
  WipedNumbers() = default;
  explicit WipedNumbers(std::vector<T> numbers) : std::vector<T>(std::move(numbers)) {}
  explicit WipedNumbers(size_t size) : std::vector<T>(size) {}
  WipedNumbers(const WipedNumbers&) = delete;
  WipedNumbers& operator=(const WipedNumbers&) = delete;
  WipedNumbers& operator=(WipedNumbers&& other) noexcept {
    this->swap(other);
    return *this;
  }
  ~WipedNumbers() { Wipe<T>(*this); }
};

}  // namespace offcenter::internal
