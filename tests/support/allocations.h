// Watches the heap, for tests that a call allocates nothing or leaves no secret behind. A test that links
// this has its operator new and delete replaced.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace offcenter::testing {

// It sees every thread. Only one may live at a time.
class HeapWatch {
 public:
  // `secret` is looked for in each block that operator delete, GMP, MPFR or FLINT frees or reallocates.
  explicit HeapWatch(std::span<const std::byte> secret = {});
  HeapWatch(const HeapWatch&) = delete;
  HeapWatch& operator=(const HeapWatch&) = delete;
  ~HeapWatch();

  // By operator new, GMP, MPFR and FLINT.
  size_t allocations() const;
  size_t freed_with_secret() const;

 private:
  std::vector<std::byte> secret_;
};

template <typename Call>
size_t AllocationsOf(Call call) {
  const HeapWatch watch;
  call();
  return watch.allocations();
}

}  // namespace offcenter::testing
