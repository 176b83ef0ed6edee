#include "offcenter/python/binding/long_call.h"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/progress.h"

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

// Carries a thread's latest report to the caller that waits for it.
class Relay {
 public:
  void Put(std::string_view stage, size_t done, size_t total) {
    const std::scoped_lock lock(mutex_);
    if (abandoned_) throw std::runtime_error("interrupted");
    latest_ = {std::string(stage), done, total};
  }
  void Abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
  }
  // Needs the GIL.
  void Deliver() {
    if (const std::optional<Report> report = Latest()) {
      nanobind::module_::import_("offcenter._progress")
          .attr("report")(report->stage.c_str(), report->done, report->total);
    }
  }

 private:
  struct Report {
    std::string stage;
    size_t done;
    size_t total;
  };

  std::optional<Report> Latest() {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }

  std::mutex mutex_;
  std::optional<Report> latest_;
  bool abandoned_ = false;
};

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
  const auto relay = std::make_shared<Relay>();
  std::packaged_task<void()> task([own = std::move(work), relay] {
    const MemoryGuard guard;
    const ProgressObserver observer(std::bind_front(&Relay::Put, relay));
    own();
  });
  std::future<void> result = task.get_future();
  std::thread(std::move(task)).detach();
  const std::unique_ptr<Relay, void (*)(Relay*)> leaving(relay.get(), [](Relay* left) { left->Abandon(); });
  for (bool ready = false; !ready; HandleSignals()) {
    WithoutGil([&] { ready = result.wait_for(kSignalInterval) == std::future_status::ready; });
    if (!ready) relay->Deliver();
  }
  result.get();
}

}  // namespace offcenter::python
