#include "offcenter/sampler/core/fork.h"

#include <pthread.h>

#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

constinit std::atomic<bool> watching = false;

// Without a lock: two threads may both register, and a fork that counts twice does no harm.
bool StartWatching() noexcept {
  if (!watching && pthread_atfork(nullptr, nullptr, [] { ++fork_count; }) == 0) watching = true;
  return watching;
}

// A handler that is registered while another thread forks may miss that fork.
[[maybe_unused]] const bool watching_since_loading = StartWatching();

}  // namespace

constinit std::atomic<uint64_t> fork_count = 0;

uint64_t WatchForks() {
  if (!StartWatching()) throw SystemError("could not register a handler for fork");
  return fork_count;
}

ForkSafeLock::ForkSafeLock(std::atomic<uint32_t>& state) : state_(state) {
  const auto held_here = static_cast<uint32_t>(2 * WatchForks() + 1);
  uint32_t before = 0;
  while ((before = state_.exchange(held_here)) == held_here) state_.wait(held_here);
  taken_over_ = before != 0;
}

ForkSafeLock::~ForkSafeLock() {
  state_ = 0;
  state_.notify_all();
}

}  // namespace offcenter::internal
