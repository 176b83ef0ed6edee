// The functions through which FLINT allocates, in each of its versions. Internal.
#pragma once

#include <cstddef>

#include "offcenter/third_party/flint.h"

namespace offcenter::internal {

struct FlintAllocator {
  void* (*allocate)(size_t) = nullptr;
  void* (*allocate_zeros)(size_t, size_t) = nullptr;
  void* (*reallocate)(void*, size_t) = nullptr;
  void (*free)(void*) = nullptr;
  // Only later versions have these. There the call that takes four would replace them with another kind.
  void* (*allocate_aligned)(size_t, size_t) = nullptr;
  void (*free_aligned)(void*) = nullptr;
};

template <typename Allocator>
concept HasAlignedFunctions = requires(Allocator f) {
  __flint_set_all_memory_functions(f.allocate, f.allocate_zeros, f.reallocate, f.free, f.allocate_aligned,
                                   f.free_aligned);
};

// Templates, so that a call which this FLINT lacks is not compiled.
template <typename Allocator>
void GetFlintAllocator(Allocator& f) {
  if constexpr (HasAlignedFunctions<Allocator>) {
    __flint_get_all_memory_functions(&f.allocate, &f.allocate_zeros, &f.reallocate, &f.free,
                                     &f.allocate_aligned, &f.free_aligned);
  } else {
    __flint_get_memory_functions(&f.allocate, &f.allocate_zeros, &f.reallocate, &f.free);
  }
}

template <typename Allocator>
void SetFlintAllocator(const Allocator& f) {
  if constexpr (HasAlignedFunctions<Allocator>) {
    __flint_set_all_memory_functions(f.allocate, f.allocate_zeros, f.reallocate, f.free, f.allocate_aligned,
                                     f.free_aligned);
  } else {
    __flint_set_memory_functions(f.allocate, f.allocate_zeros, f.reallocate, f.free);
  }
}

}  // namespace offcenter::internal
