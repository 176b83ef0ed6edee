// What goes to standard error: messages and the progress bar.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/sampler/core/progress.h"

namespace offcenter::cli {

// One line, whatever `message` holds.
void Say(std::string_view message);
// What Say would print, for a signal handler. On a terminal it first wipes the progress bar.
std::string LastLine(std::string_view message);
void SayAll(std::span<const std::string> messages);

// Shows only on a terminal, once a run has taken a second, and wipes itself at the end.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Clear(); }

  // `fraction` is the share of the work that is done, if the whole is known.
  void Update(uint64_t done, std::optional<double> fraction);
  // For work in stages of unequal steps, whose end cannot be foretold.
  void UpdateStage(std::string_view stage, size_t done, size_t total);
  // The same at once, before a step that may say nothing for long.
  void AnnounceStage(std::string_view stage);
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  // The seconds so far, if it is time to draw.
  std::optional<double> Due();
  void Show(const std::string& line);

  const bool enabled_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_;
  bool shown_ = false;
};

// While it lives, such a bar follows the library's set-ups and reductions on this thread.
class SetUpProgress {
 public:
  SetUpProgress();

 private:
  ProgressBar bar_{true};
  ProgressObserver observer_;
};

// Returns work(), which must write nothing.
template <typename Work>
auto WithProgress(const Work& work) {
  const SetUpProgress progress;
  return work();
}

}  // namespace offcenter::cli
