// How far a long set-up or reduction has come, and a way to interrupt it.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace offcenter {

// `done` of the stage's `total` steps are behind; a total of 0 is not known. Stages and their steps may
// change between releases, and a stage may start again at a higher precision.
using ProgressCallback = std::function<void(std::string_view stage, size_t done, size_t total)>;

namespace internal {

// Calls this thread's observer, if it has one. It may throw, so the caller must hold nothing that leaks.
void ReportProgress(std::string_view stage, size_t done, size_t total);
bool IsObserved();

}  // namespace internal

// While it lives, the long calls of this thread report to `callback`, which may be often. What the callback
// throws ends the call and reaches its caller. The innermost observer counts, and an empty one hears nothing.
class ProgressObserver {
 public:
  explicit ProgressObserver(ProgressCallback callback);
  ProgressObserver(const ProgressObserver&) = delete;
  ProgressObserver& operator=(const ProgressObserver&) = delete;
  ~ProgressObserver();

 private:
  ProgressCallback callback_;
  const ProgressCallback* outer_;
};

}  // namespace offcenter
