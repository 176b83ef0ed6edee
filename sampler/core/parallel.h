// Runs independent jobs on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace offcenter {

inline constexpr int kMaxThreads = 1024;

namespace internal {

// Throws OutOfRange unless 1 ≤ threads ≤ kMaxThreads.
void RequireThreads(int threads);

// Calls job(i) for each i below `count`, on up to `threads` threads, the caller's among them. If a job
// throws, no new ones start, and the first exception reaches the caller.
void ParallelFor(size_t count, int threads, const std::function<void(size_t)>& job);

}  // namespace internal
}  // namespace offcenter
