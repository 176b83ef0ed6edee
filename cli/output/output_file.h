// Where results go: the library's whole-or-nothing file, with what a command adds for signals and --resume.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/store/output_file.h"

namespace offcenter::cli {

struct OutputOptions {
  bool secret = false;  // readable by its owner alone
  // Names a run that can be repeated, by all that shapes its bytes. Its draft then outlives a kill.
  std::string run_tag = {};
  std::string former_tag = {};  // under which release 1 left the same run's draft
  bool resume = false;
};

// A draft that nobody will resume is removed if a signal ends the run.
class OutputFile : public offcenter::OutputFile {
 public:
  OutputFile(const std::string& path, const OutputOptions& options);
  ~OutputFile();  // NOLINT(bugprone-derived-method-shadowing-base-method): the classes share a name

  bool is_terminal() const;
  bool is_draft() const { return !draft().empty(); }
  // The path of the run's draft, if something else has taken it.
  const std::string& obstacle() const { return obstacle_; }

  // Only a draft offers the rest.
  uint64_t Size() const;
  size_t ReadAt(uint64_t offset, std::span<char> out) const;
  // Also moves to the new end.
  void Truncate(uint64_t size);
  void WriteAtStart(std::string_view bytes);

 private:
  OutputFile(const std::string& path, const OutputOptions& options, const std::string& tag);
  void Seek(uint64_t offset);

  std::string doomed_;
  std::string obstacle_;
};

// A file with no name, in $TMPDIR, for output whose start is known only at its end.
class ScratchFile {
 public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void Write(std::string_view bytes);
  void CopyTo(OutputFile& file) const;

 private:
  std::string name_;
  int descriptor_;
};

// For a command to call before its set-up.
inline void RequireWritable(const std::string& path) { OutputFile::RequireWritable(path); }

void WriteWhole(const std::string& path, std::string_view content, const OutputOptions& options = {});

// For a process that ends without unwinding. It is safe in a signal handler.
void RemoveDoomedDrafts();

// Fills the place of each standard stream that is closed, so that no file of the command's takes it.
void HoldStandardStreams();

}  // namespace offcenter::cli
