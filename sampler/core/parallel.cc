#include "offcenter/sampler/core/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/memory.h"

namespace offcenter::internal {

void RequireThreads(int threads) {
  if (threads < 1 || threads > kMaxThreads) {
    throw OutOfRange("threads must be from 1 to " + std::to_string(kMaxThreads) + ", got " +
                     std::to_string(threads));
  }
}

void ParallelFor(size_t count, int threads, const std::function<void(size_t)>& job) {
  RequireThreads(threads);
  const size_t workers = std::min<size_t>(threads, count);
  if (workers == 0) return;
  // Short runs of jobs balance the load without contention on the counter.
  const size_t run = std::max<size_t>(1, count / (64 * workers));
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&, guarded = MemoryGuard::IsActive()] {
    try {
      std::optional<MemoryGuard> guard;
      if (guarded) guard.emplace();
      for (size_t first = next.fetch_add(run); first < count && !failed; first = next.fetch_add(run)) {
        for (size_t i = first; i < std::min(count, first + run); ++i) job(i);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::thread> others;
  others.reserve(workers - 1);
  try {
    while (others.size() + 1 < workers) others.emplace_back(work);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): those that started share the jobs
  }
  work();
  for (std::thread& thread : others) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace offcenter::internal
