#include "offcenter/sampler/core/fork.h"

#include <pthread.h>
#include <sys/mman.h>

#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

using Mark = std::atomic<uint64_t>;

constinit std::atomic<Mark*> mark = nullptr;
// A child inherits it, and so takes a generation that none of its ancestors had.
constinit std::atomic<uint64_t> last_generation = 0;

void ClearMark() {
  if (Mark* own = mark) *own = 0;
}

// The kernel clears the page in every child, also of _Fork or clone, which run no handlers. The handler
// serves kernels before 4.14, and emulators. There is no lock: if two threads race, one page stays unused.
Mark* StartWatching() noexcept {
  if (Mark* own = mark) return own;
  void* page = mmap(nullptr, sizeof(Mark), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED || pthread_atfork(nullptr, nullptr, ClearMark) != 0) return nullptr;
  madvise(page, sizeof(Mark), MADV_WIPEONFORK);
  Mark* none = nullptr;
  mark.compare_exchange_strong(none, ::new (page) Mark(0));
  return mark;
}

// A handler that is registered while another thread forks may miss that fork.
[[maybe_unused]] const bool watching_since_loading = StartWatching() != nullptr;

}  // namespace

const Mark& GenerationMark() {
  Mark* own = StartWatching();
  if (own == nullptr) throw SystemError("could not set up the watch for fork");
  if (uint64_t cleared = 0; *own == cleared) own->compare_exchange_strong(cleared, ++last_generation);
  return *own;
}

ForkSafeLock::ForkSafeLock(std::atomic<uint32_t>& state) : state_(state) {
  const auto held_here = static_cast<uint32_t>(2 * Generation() + 1);
  uint32_t before = 0;
  while ((before = state_.exchange(held_here)) == held_here) state_.wait(held_here);
  taken_over_ = before != 0;
}

ForkSafeLock::~ForkSafeLock() {
  state_ = 0;
  state_.notify_all();
}

}  // namespace offcenter::internal
