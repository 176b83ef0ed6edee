// What becomes of the drafts when a signal ends the command.
#pragma once

#include <string>

namespace offcenter::cli {

// While this exists, SIGHUP, SIGINT or SIGTERM removes the file, or prints the line, before the process ends.
class OnStop {
 public:
  enum class Action { kRemove, kPrint };

  OnStop(Action action, std::string path_or_line);
  OnStop(const OnStop&) = delete;
  OnStop& operator=(const OnStop&) = delete;
  ~OnStop();

  // For a process that ends without unwinding. It is safe in a signal handler.
  static void RunAll();

 private:
  const Action action_;
  const std::string text_;
};

// Those signals wait for the end of this object.
class StopLater {
 public:
  StopLater();
  StopLater(const StopLater&) = delete;
  StopLater& operator=(const StopLater&) = delete;
  ~StopLater();
};

}  // namespace offcenter::cli
