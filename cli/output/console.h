// What goes to standard error: messages and the progress bar.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  const bool enabled_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_;
  bool shown_ = false;
};

}  // namespace offcenter::cli
