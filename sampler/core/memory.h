// What happens when memory runs out inside GMP, MPFR or FLINT. By themselves they print a line and abort.
//
// Their allocators belong to the whole process, so the library touches them only if one of these two is used.
// It then puts wrappers around them, which change nothing until an allocation fails. If the program has given
// GMP an allocator of its own, that stays, and deals with its own failures.
#pragma once

namespace offcenter {

// While one lives, such a failure on its thread throws std::bad_alloc, as it does on the threads that a
// sampler starts meanwhile. What the libraries had allocated for the operation under way is lost.
class MemoryGuard {
 public:
  MemoryGuard();
  MemoryGuard(const MemoryGuard&) = delete;
  MemoryGuard& operator=(const MemoryGuard&) = delete;
  ~MemoryGuard();

  // Whether this thread has one.
  static bool IsActive();
};

// For a program that would rather end: such a failure on any thread calls `handler`, which must not return
// and should not allocate. Several threads may call it at once.
void OnOutOfMemory(void (*handler)());

}  // namespace offcenter
