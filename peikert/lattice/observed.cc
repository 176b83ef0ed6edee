#include "offcenter/peikert/lattice/observed.h"

#include <chrono>
#include <future>
#include <thread>

#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {

void RunObserved(std::string_view stage, std::function<void()> work) {
  if (!IsObserved()) return work();
  ReportProgress(stage, 0, 0);
  std::packaged_task<void()> task([own = std::move(work), guarded = MemoryGuard::IsActive()] {
    std::optional<MemoryGuard> guard;
    if (guarded) guard.emplace();
    own();
  });
  std::future<void> result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
    ReportProgress(stage, 0, 0);
  result.get();
}

}  // namespace offcenter::internal
