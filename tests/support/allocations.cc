#include "offcenter/tests/support/allocations.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

#include "offcenter/sampler/core/flint_allocator.h"

namespace offcenter::testing {
namespace {

constinit std::atomic<size_t> allocation_count = 0;
constinit std::atomic<size_t> secret_count = 0;
constinit std::atomic<const std::vector<std::byte>*> watched_secret = nullptr;

internal::FlintAllocator flint;
void* (*gmp_allocate)(size_t);
void* (*gmp_reallocate)(void*, size_t, size_t);
void (*gmp_free)(void*, size_t);

// It lies just before each block of operator new.
struct Header {
  void* start;
  size_t size;
};

void* New(size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) noexcept {
  ++allocation_count;
  const size_t offset = std::max(static_cast<size_t>(alignment), sizeof(Header));
  void* start = nullptr;
  if (size > SIZE_MAX - offset || posix_memalign(&start, offset, offset + size) != 0) return nullptr;
  auto* block = reinterpret_cast<Header*>(static_cast<char*>(start) + offset);
  block[-1] = {start, size};
  // What an earlier owner left would pass for this one's.
  if (watched_secret != nullptr) std::memset(static_cast<void*>(block), 0, size);
  return block;
}

void* OrThrow(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

bool HoldsSecret(const void* block, size_t size) {
  const std::vector<std::byte>* secret = watched_secret;
  return secret != nullptr && memmem(block, size, secret->data(), secret->size()) != nullptr;
}

void Delete(void* block) noexcept {
  if (block == nullptr) return;
  const Header header = static_cast<Header*>(block)[-1];
  if (HoldsSecret(block, header.size)) ++secret_count;
  std::free(header.start);
}

// The libraries' own allocators are malloc's.
void* Fresh(void* block) {
  ++allocation_count;
  if (watched_secret != nullptr && block != nullptr) std::memset(block, 0, malloc_usable_size(block));
  return block;
}

void Free(void* block) {
  if (block != nullptr && HoldsSecret(block, malloc_usable_size(block))) ++secret_count;
  std::free(block);
}

// Always moves the block, as realloc may.
void* Reallocate(void* old, size_t size) {
  void* block = Fresh(std::malloc(size));
  if (old != nullptr && block != nullptr) std::memcpy(block, old, std::min(size, malloc_usable_size(old)));
  Free(old);
  return block;
}

}  // namespace

HeapWatch::HeapWatch(std::span<const std::byte> secret) : secret_(secret.begin(), secret.end()) {
  mp_get_memory_functions(&gmp_allocate, &gmp_reallocate, &gmp_free);
  const auto allocate = [](size_t size) { return Fresh(std::malloc(size)); };
  mp_set_memory_functions(
      allocate, [](void* block, size_t /*old_size*/, size_t size) { return Reallocate(block, size); },
      [](void* block, size_t /*size*/) { Free(block); });
  internal::GetFlintAllocator(flint);
  internal::FlintAllocator counted = flint;
  counted.allocate = allocate;
  counted.allocate_zeros = [](size_t count, size_t size) { return Fresh(std::calloc(count, size)); };
  counted.reallocate = Reallocate;
  counted.free = Free;
  internal::SetFlintAllocator(counted);
  allocation_count = secret_count = 0;
  if (!secret_.empty()) watched_secret = &secret_;
}

HeapWatch::~HeapWatch() {
  watched_secret = nullptr;
  internal::SetFlintAllocator(flint);
  mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_free);
}

size_t HeapWatch::allocations() const { return allocation_count; }

size_t HeapWatch::freed_with_secret() const { return secret_count; }

}  // namespace offcenter::testing

// Every form, as a sanitizer brings its own of any that is left out.
using offcenter::testing::Delete;
using offcenter::testing::New;
using offcenter::testing::OrThrow;
using std::align_val_t;
using std::nothrow_t;

void* operator new(size_t size) { return OrThrow(New(size)); }
void* operator new[](size_t size) { return OrThrow(New(size)); }
void* operator new(size_t size, align_val_t alignment) { return OrThrow(New(size, alignment)); }
void* operator new[](size_t size, align_val_t alignment) { return OrThrow(New(size, alignment)); }
void* operator new(size_t size, const nothrow_t& /*tag*/) noexcept { return New(size); }
void* operator new[](size_t size, const nothrow_t& /*tag*/) noexcept { return New(size); }
void operator delete(void* block) noexcept { Delete(block); }
void operator delete[](void* block) noexcept { Delete(block); }
void operator delete(void* block, size_t /*size*/) noexcept { Delete(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { Delete(block); }
void operator delete(void* block, align_val_t /*alignment*/) noexcept { Delete(block); }
void operator delete[](void* block, align_val_t /*alignment*/) noexcept { Delete(block); }
void operator delete(void* block, size_t /*size*/, align_val_t /*alignment*/) noexcept { Delete(block); }
void operator delete[](void* block, size_t /*size*/, align_val_t /*alignment*/) noexcept { Delete(block); }
