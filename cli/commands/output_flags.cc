#include "offcenter/cli/commands/output_flags.h"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace offcenter::cli {
namespace {

constexpr int kMaxThreads = 1024;

// The cores that this process may use, which under a batch scheduler are not all of the machine's.
int UsableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMaxThreads);
}

}  // namespace

FlagGroup OutputFlags() {
  return {"Output",
          {{"--output", "FILE", "Write here, whole or not at all, instead of to standard output"},
           {"--format", "text|npy", "Decimal text, or a NumPy array of int64; text unless FILE ends in .npy"},
           {"--threads", "T", "All usable cores by default; the output is the same"}}};
}

std::string OutputPath(const Arguments& arguments) {
  return arguments.Has("--output") ? arguments.Text("--output") : "-";
}

ResultOptions ReadResultOptions(const Arguments& arguments) {
  const std::string path = OutputPath(arguments);
  const std::optional<size_t> format = arguments.Choice("--format", {"text", "npy"});
  return {.path = path,
          .format = (format ? *format == 1 : path.ends_with(".npy")) ? Format::kNpy : Format::kText,
          .threads = static_cast<int>(arguments.Whole("--threads", 1, kMaxThreads).value_or(UsableCores()))};
}

}  // namespace offcenter::cli
