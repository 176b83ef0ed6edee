#include <unistd.h>

#include <atomic>
#include <csignal>
#include <exception>
#include <new>
#include <string>
#include <string_view>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/cli/output/destination.h"
#include "offcenter/cli/output/stop_signals.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void RunCommand(int argc, const char* const* argv) {
  const Command commands[] = {SampleCommand(), QuantileCommand(), UniformCommand(),  PeikertCommand(),
                              KeygenCommand(), PreimageCommand(), DelegateCommand(), PrecomputeCommand(),
                              InfoCommand(),   CheckCommand(),    BenchCommand()};
  const std::string version = "offcenter 0.1.0 (stream version " + std::to_string(kStreamVersion) + ")";
  CommandLine line = ParseCommandLine(commands, version, argc, argv);
  if (line.command == nullptr) return WriteWhole("-", line.text);
  ActiveSimd();  // refuses a bad OFFCENTER_SIMD, also where no vector code would run
  const Arguments arguments(std::move(line.values));
  if (arguments.Has("--force")) AllowReplacingKeys();
  RequireUsableFiles(line.command->name, arguments);
  line.command->run(arguments);
}

// The first thread that comes here ends the process, and any others wait for that.
[[noreturn]] void EndOutOfMemory() {
  static std::atomic_flag ending;
  while (ending.test_and_set()) pause();
  OnStop::RunAll();
  constexpr std::string_view kMessage = "offcenter: out of memory\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kFailed);
}

int Report(const char* message, int status) {
  Say(message);
  return status;
}

}  // namespace
}  // namespace offcenter::cli

int main(int argc, char** argv) {
  using namespace offcenter;
  using namespace offcenter::cli;
  OnOutOfMemory(EndOutOfMemory);
  // Both then show as failed writes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    HoldStandardStreams();
    RunCommand(argc, argv);
    return 0;
  } catch (const ReaderLeft&) {
    return 0;
  } catch (const InvalidArgument& error) {
    return Report(error.what(), kBadInput);
  } catch (const PrecisionExhausted& error) {
    return Report(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    EndOutOfMemory();
  } catch (const std::exception& error) {
    return Report(error.what(), kFailed);
  }
}
