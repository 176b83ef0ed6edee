// The C interface to a thread's observer of progress.
#include "offcenter/sampler/core/progress.h"

#include <optional>
#include <string>

#include "offcenter/c/boundary.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

thread_local std::optional<ProgressObserver> thread_observer;
thread_local bool is_in_callback = false;

}  // namespace

offcenter_status offcenter_observe(offcenter_progress callback, void* context) {
  return Guard([&] {
    if (is_in_callback) throw InvalidArgument("a progress callback cannot replace itself");
    thread_observer.reset();
    if (callback == nullptr) return;
    thread_observer.emplace([callback, context](std::string_view stage, size_t done, size_t total) {
      const std::string name(stage);
      is_in_callback = true;
      const int answer = callback(context, name.c_str(), done, total);
      is_in_callback = false;
      if (answer != 0) throw Interrupted();
    });
  });
}
