#include "offcenter/python/binding/long_call.h"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>
#include <thread>

#include "offcenter/sampler/core/memory.h"

namespace offcenter::python {
namespace {

using Clock = std::chrono::steady_clock;

// Taking the GIL back from a busy thread costs 5 ms, so it is done rarely.
constexpr auto kSignalInterval = std::chrono::milliseconds(100);
constexpr auto kPieceTime = std::chrono::milliseconds(25);

void HandleSignals() {
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

// Before 3.14, an exiting Python ends a daemon thread that asks for the GIL by unwinding it, which would
// abort the process.
template <typename Take>
auto TakeGil(Take take) {
  try {
    return take();
  } catch (...) {
    for (;;) pause();
  }
}

std::exception_ptr FailureOf(const std::function<void()>& work) {
  try {
    const MemoryGuard guard;
    work();
  } catch (const std::exception&) {
    return std::current_exception();
  } catch (...) {
    for (;;) pause();  // as above, within Python code that `work` called
  }
  return nullptr;
}

}  // namespace

void WithoutGil(const std::function<void()>& work) {
  PyThreadState* const state = PyEval_SaveThread();
  const std::exception_ptr failure = FailureOf(work);
  TakeGil([&] { PyEval_RestoreThread(state); });
  if (failure) std::rethrow_exception(failure);
}

void WithGil(const std::function<void()>& work) {
  const PyGILState_STATE state = TakeGil(PyGILState_Ensure);
  const std::exception_ptr failure = FailureOf(work);
  PyGILState_Release(state);
  if (failure) std::rethrow_exception(failure);
}

void InPieces(size_t total, size_t least, size_t greatest, const std::function<void(size_t, size_t)>& work) {
  size_t done = 0;
  size_t size = least;
  while (done < total) {
    if (done > 0) HandleSignals();
    WithoutGil([&] {
      const Clock::time_point start = Clock::now();
      for (Clock::time_point now = start; done < total && now - start < kSignalInterval;) {
        const size_t count = std::min(size, total - done);
        work(done, count);
        done += count;
        const Clock::time_point before = std::exchange(now, Clock::now());
        size = std::clamp(now - before < kPieceTime ? size * 4 : size / 2, least, greatest);
      }
    });
  }
}

void AwaitThread(std::function<void()> work) {
  std::packaged_task<void()> task([own = std::move(work)] {
    const MemoryGuard guard;
    own();
  });
  std::future<void> result = task.get_future();
  std::thread(std::move(task)).detach();
  for (bool ready = false; !ready; HandleSignals()) {
    WithoutGil([&] { ready = result.wait_for(kSignalInterval) == std::future_status::ready; });
  }
  result.get();
}

}  // namespace offcenter::python
