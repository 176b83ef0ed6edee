// Keeps one allocator in a process that has loaded this code with RTLD_DEEPBIND. That would bind it, and the
// libraries that it brings, to the C library's allocator, past one that the program links or preloads, and a
// block would be freed by another than made it. They find these first, which call the program's.
#include <dlfcn.h>

#include <cstddef>
#include <new>

namespace {

struct Allocator {
  void* (*allocate)(size_t);
  void* (*allocate_zeros)(size_t, size_t);
  void* (*reallocate)(void*, size_t);
  void* (*allocate_aligned)(size_t, size_t);
  int (*posix_allocate_aligned)(void**, size_t, size_t);
  void (*free)(void*);
  void* (*new_block)(size_t);
  void* (*new_aligned)(size_t, std::align_val_t);
  void (*delete_block)(void*);
  void (*delete_aligned)(void*, std::align_val_t);
};

// A program in C has no operator new, and then the C++ library's serves.
template <typename Function>
void Find(void* program, const char* name, Function*& function) {
  void* found = dlsym(program, name);
  function = reinterpret_cast<Function*>(found != nullptr ? found : dlsym(RTLD_NEXT, name));
}

// The libraries may allocate before this file's constructor runs. Both happen while it is being loaded, on
// one thread.
const Allocator& Program() {
  static constinit Allocator f{};
  if (f.delete_aligned != nullptr) [[likely]]
    return f;
  void* program = dlopen(nullptr, RTLD_NOW);
  Find(program, "malloc", f.allocate);
  Find(program, "calloc", f.allocate_zeros);
  Find(program, "realloc", f.reallocate);
  Find(program, "aligned_alloc", f.allocate_aligned);
  Find(program, "posix_memalign", f.posix_allocate_aligned);
  Find(program, "free", f.free);
  Find(program, "_Znwm", f.new_block);
  Find(program, "_ZnwmSt11align_val_t", f.new_aligned);
  Find(program, "_ZdlPv", f.delete_block);
  Find(program, "_ZdlPvSt11align_val_t", f.delete_aligned);
  return f;
}

[[gnu::constructor]] void FindAtLoading() { Program(); }

}  // namespace

// The C++ library's other forms of new and delete call these four.
#pragma GCC visibility push(default)
void* Malloc(size_t size) __asm__("malloc");
void* Calloc(size_t count, size_t size) __asm__("calloc");
void* Realloc(void* block, size_t size) __asm__("realloc");
void* AlignedAlloc(size_t alignment, size_t size) __asm__("aligned_alloc");
int PosixMemalign(void** block, size_t alignment, size_t size) __asm__("posix_memalign");
void Free(void* block) __asm__("free");
void* New(size_t size) __asm__("_Znwm");
void* NewAligned(size_t size, std::align_val_t alignment) __asm__("_ZnwmSt11align_val_t");
void Delete(void* block) __asm__("_ZdlPv");
void DeleteAligned(void* block, std::align_val_t alignment) __asm__("_ZdlPvSt11align_val_t");
#pragma GCC visibility pop

void* Malloc(size_t size) { return Program().allocate(size); }
void* Calloc(size_t count, size_t size) { return Program().allocate_zeros(count, size); }
void* Realloc(void* block, size_t size) { return Program().reallocate(block, size); }
void* AlignedAlloc(size_t alignment, size_t size) { return Program().allocate_aligned(alignment, size); }
int PosixMemalign(void** block, size_t alignment, size_t size) {
  return Program().posix_allocate_aligned(block, alignment, size);
}
void Free(void* block) { Program().free(block); }
void* New(size_t size) { return Program().new_block(size); }
void* NewAligned(size_t size, std::align_val_t alignment) { return Program().new_aligned(size, alignment); }
void Delete(void* block) { Program().delete_block(block); }
void DeleteAligned(void* block, std::align_val_t alignment) { Program().delete_aligned(block, alignment); }
