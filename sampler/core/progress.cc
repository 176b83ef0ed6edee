#include "offcenter/sampler/core/progress.h"

#include <utility>

namespace offcenter {
namespace {

constinit thread_local const ProgressCallback* current_callback = nullptr;

}  // namespace

ProgressObserver::ProgressObserver(ProgressCallback callback)
    : callback_(std::move(callback)),
      outer_(std::exchange(current_callback, callback_ ? &callback_ : nullptr)) {}

ProgressObserver::~ProgressObserver() { current_callback = outer_; }

bool internal::IsObserved() { return current_callback != nullptr; }

void internal::ReportProgress(std::string_view stage, size_t done, size_t total) {
  const ProgressCallback* const callback = current_callback;
  if (callback == nullptr) return;
  const ProgressObserver deaf(nullptr);  // the callback may call the library
  (*callback)(stage, done, total);
}

}  // namespace offcenter
