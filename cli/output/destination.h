// Where results go: the library's whole-or-nothing file, with what a command adds for signals and --resume.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/cli/output/stop_signals.h"
#include "offcenter/formats/output_file.h"

namespace offcenter::cli {

struct OutputOptions {
  bool secret = false;  // readable by its owner alone
  // Names a run that can be repeated, by all that shapes its bytes. Its draft then outlives a kill.
  std::string run_tag = {};
  bool resume = false;
};

// Throws SystemError, with errno's cause.
[[noreturn]] void FailOn(const std::string& name);

// What --force does, for every file that the process writes from then on.
void AllowReplacingKeys();

// If a signal ends the run, a draft that can be resumed is named, and any other is removed.
class Destination : public OutputFile {
 public:
  Destination(const std::string& path, const OutputOptions& options);

  // Commits these in order. A signal cannot part them, and neither can a failed write.
  static void Finish(const std::vector<Destination*>& files);

  // For an output whose reader may leave without ending the run.
  void WriteIfRead(std::string_view bytes);

  bool is_terminal() const;
  bool is_draft() const { return !draft().empty(); }
  bool is_resumable() const { return is_resumable_; }
  // The path of the run's draft, if something else has taken it.
  const std::string& obstacle() const { return obstacle_; }

  // Only a draft offers the rest.
  uint64_t Size() const;
  uint64_t Position() const;
  size_t ReadAt(uint64_t offset, std::span<char> out) const;
  // Also moves to the new end.
  void Truncate(uint64_t size);
  void WriteAtStart(std::string_view bytes);

 private:
  void Seek(uint64_t offset);

  bool is_resumable_ = false;
  std::string obstacle_;
  std::optional<OnStop> on_stop_;
};

// What a flag such as --save-g or --chart writes beside the main output.
struct SideOutput {
  std::string path;
  std::string content;
  bool secret = false;
};

// Writes them at once, but replaces no file before the main output is whole.
class SideFiles {
 public:
  explicit SideFiles(const std::vector<SideOutput>& outputs);

  // `main` is null if it has nothing to commit.
  void FinishWith(Destination* main);

 private:
  std::list<Destination> drafts_;
};

// For a command to call before its set-up.
void RequireWritable(const std::string& path);

void WriteWhole(const std::string& path, std::string_view content, const OutputOptions& options = {},
                const std::vector<SideOutput>& sides = {});

// Fills the place of each standard stream that is closed, so that no file of the command's takes it.
void HoldStandardStreams();

}  // namespace offcenter::cli
