#include "offcenter/cli/output/stop_signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <utility>

namespace offcenter::cli {
namespace {

// A command writes at most three files at a time.
std::atomic<const OnStop*> registered[4];
std::atomic<bool> is_deferred = false;
std::atomic<int> deferred_signal = 0;

void Stop(int signal) {
  if (is_deferred) {
    deferred_signal = signal;
    return;
  }
  OnStop::RunAll();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void Replace(const OnStop* old_entry, const OnStop* new_entry) {
  for (auto& entry : registered) {
    const OnStop* expected = old_entry;
    if (entry.compare_exchange_strong(expected, new_entry)) return;
  }
}

}  // namespace

OnStop::OnStop(Action action, std::string path_or_line) : action_(action), text_(std::move(path_or_line)) {
  Replace(nullptr, this);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    if (std::signal(signal, Stop) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

OnStop::~OnStop() { Replace(this, nullptr); }

void OnStop::RunAll() {
  for (const auto& entry : registered) {
    const OnStop* const one = entry.load();
    if (one != nullptr && one->action_ == Action::kRemove) unlink(one->text_.c_str());
  }
  // Only now, since a write may wait for ever.
  for (const auto& entry : registered) {
    const OnStop* const one = entry.load();
    if (one == nullptr || one->action_ != Action::kPrint) continue;
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, one->text_.data(), one->text_.size());
  }
}

StopLater::StopLater() { is_deferred = true; }

StopLater::~StopLater() {
  is_deferred = false;
  if (const int signal = deferred_signal.exchange(0)) std::raise(signal);
}

}  // namespace offcenter::cli
