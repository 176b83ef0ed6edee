// The libraries are C, and not written for exceptions. An exception is safe enough in the middle of a
// computation, but not where one of them has freed a block that it is about to replace, nor where FLINT grows
// a cache, which happens in our destructors too. There a failure gives up a reserve and tries again, and the
// exception waits for the next allocation that is neither of those.
#include "offcenter/sampler/core/memory.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <new>
#include <utility>

#include "offcenter/sampler/core/flint_allocator.h"
#include "offcenter/sampler/core/flint_release.h"
#include "offcenter/sampler/core/fork.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): GMP exports these, in no header.
extern "C" void* __gmp_default_allocate(size_t size);
extern "C" void* __gmp_default_reallocate(void* block, size_t old_size, size_t size);
extern "C" void __gmp_default_free(void* block, size_t size);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace offcenter {
namespace {

using internal::FlintAllocator;

// Address space alone: it is never touched.
constexpr size_t kReserveBytes = size_t{2} << 20;

struct ThreadState {
  int guards = 0;
  bool failed = false;
  bool exception_is_due = false;
  bool just_freed = false;
};

constinit thread_local ThreadState state;
constinit std::array<std::atomic<void*>, 4> reserves{};
constinit std::atomic<void (*)()> last_handler = nullptr;
constinit FlintAllocator flint_before;

void TakeReserves() {
  for (std::atomic<void*>& reserve : reserves) {
    if (reserve != nullptr) continue;
    void* taken = mmap(nullptr, kReserveBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void* none = nullptr;
    if (taken != MAP_FAILED && !reserve.compare_exchange_strong(none, taken)) munmap(taken, kReserveBytes);
  }
}

bool GiveUp(std::atomic<void*>& reserve) {
  void* spare = reserve.exchange(nullptr);
  return spare != nullptr && munmap(spare, kReserveBytes) == 0;
}

// Returns attempt(), which is null only for a failure that nobody asked to hear of.
template <typename Attempt>
void* Allocate(bool can_throw_here, Attempt attempt) {
  ThreadState& thread = state;
  can_throw_here &= !std::exchange(thread.just_freed, false);
  const auto should_throw = [&] { return can_throw_here && std::uncaught_exceptions() == 0; };
  if (!(thread.exception_is_due && should_throw())) [[likely]] {
    if (void* block = attempt()) [[likely]]
      return block;
    if (const auto handler = last_handler.load()) handler();
    if (thread.guards == 0) return nullptr;
    thread.failed = thread.exception_is_due = true;
    for (std::atomic<void*>& reserve : reserves) {
      if (should_throw() || !GiveUp(reserve)) continue;
      if (void* block = attempt()) return block;
    }
  }
  thread.exception_is_due = false;
  // Room for the exception, and for whoever reports it.
  GiveUp(reserves[0]);
  throw std::bad_alloc();
}

void* GmpAllocate(size_t size) {
  void* block = Allocate(true, [&] { return std::malloc(size); });
  return block != nullptr ? block : __gmp_default_allocate(size);
}

void* GmpReallocate(void* old, size_t old_size, size_t size) {
  void* block = Allocate(size > old_size, [&] { return std::realloc(old, size); });
  return block != nullptr ? block : __gmp_default_reallocate(old, old_size, size);
}

void GmpFree(void* block, size_t /*size*/) {
  state.just_freed = true;
  std::free(block);
}

void* FlintAllocate(size_t size) {
  return Allocate(true, [&] { return flint_before.allocate(size); });
}

void* FlintAllocateZeros(size_t count, size_t size) {
  return Allocate(true, [&] { return flint_before.allocate_zeros(count, size); });
}

void* FlintReallocate(void* old, size_t size) {
  return Allocate(false, [&] { return flint_before.reallocate(old, size); });
}

void* FlintAllocateAligned(size_t alignment, size_t size) {
  return Allocate(true, [&] { return flint_before.allocate_aligned(alignment, size); });
}

bool GmpUses(void* (*allocate)(size_t), void* (*reallocate)(void*, size_t, size_t),
             void (*free)(void*, size_t)) {
  decltype(allocate) current_allocate = nullptr;
  decltype(reallocate) current_reallocate = nullptr;
  decltype(free) current_free = nullptr;
  mp_get_memory_functions(&current_allocate, &current_reallocate, &current_free);
  return current_allocate == allocate && current_reallocate == reallocate && current_free == free;
}

// Blocks pass freely between the wrappers and what they wrap, so they can come and go at any time.
class Wrappers {
 public:
  Wrappers() {
    if (GmpUses(__gmp_default_allocate, __gmp_default_reallocate, __gmp_default_free)) {
      mp_set_memory_functions(GmpAllocate, GmpReallocate, GmpFree);
    }
    // A fork may have cut an earlier attempt short.
    if (flint_before.allocate == nullptr) internal::GetFlintAllocator(flint_before);
    FlintAllocator wrapped = flint_before;
    wrapped.allocate = FlintAllocate;
    wrapped.allocate_zeros = FlintAllocateZeros;
    wrapped.reallocate = FlintReallocate;
    wrapped.allocate_aligned = FlintAllocateAligned;
    internal::SetFlintAllocator(wrapped);
  }
  Wrappers(const Wrappers&) = delete;
  Wrappers& operator=(const Wrappers&) = delete;
  // This code may be unloaded before the libraries are.
  ~Wrappers() {
    if (GmpUses(GmpAllocate, GmpReallocate, GmpFree)) mp_set_memory_functions(nullptr, nullptr, nullptr);
    FlintAllocator current;
    internal::GetFlintAllocator(current);
    if (current.allocate == FlintAllocate) internal::SetFlintAllocator(flint_before);
  }
};

constinit const internal::Lazy<Wrappers> wrappers;

void Wrap() {
  wrappers.Get([] { return Wrappers(); });
}

}  // namespace

MemoryGuard::MemoryGuard() {
  Wrap();
  if (reserves[0].load(std::memory_order_relaxed) == nullptr) [[unlikely]] {
    // The first guard comes here, and so does each one after a refusal.
    internal::RequireOwnFlint();
    TakeReserves();
  }
  ++state.guards;
}

MemoryGuard::~MemoryGuard() {
  ThreadState& thread = state;
  if (--thread.guards > 0 || !thread.failed) [[likely]]
    return;
  thread = {};
  // An exception may have left a cached constant half written.
  flint_cleanup();
}

bool MemoryGuard::IsActive() { return state.guards > 0; }

void OnOutOfMemory(void (*handler)()) {
  last_handler = handler;
  Wrap();
}

}  // namespace offcenter
