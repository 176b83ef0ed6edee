#include "offcenter/cli/output/destination.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "offcenter/cli/output/console.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

bool may_replace_keys = false;

OutputFile::Options LibraryOptions(const OutputOptions& options) {
  return {options.secret, options.run_tag, may_replace_keys, "--force"};
}

}  // namespace

void FailOn(const std::string& name) {
  throw SystemError("cannot write " + name + ": " + std::strerror(errno));
}

void AllowReplacingKeys() { may_replace_keys = true; }

Destination::Destination(const std::string& path, const OutputOptions& options)
    : OutputFile(path, LibraryOptions(options)) {
  if (!is_draft()) return;
  const std::string tagged = options.run_tag.empty() ? "" : DraftPath(path, options.run_tag);
  is_resumable_ = draft() == tagged;
  if (!is_resumable_) {
    obstacle_ = tagged;
    on_stop_.emplace(OnStop::Action::kRemove, draft());
    return;
  }
  if (options.resume) KeepDraft(true);
  on_stop_.emplace(OnStop::Action::kPrint,
                   LastLine("stopped; the results so far are in " + draft() + ": run the same command " +
                            "with --resume to go on, or delete that file"));
}

void Destination::Finish(const std::vector<Destination*>& files) {
  for (Destination* file : files) file->Flush();  // which may be long, and so can be stopped
  const StopLater stop_later;
  for (Destination* file : files) file->on_stop_.reset();
  CommitTogether(std::vector<OutputFile*>(files.begin(), files.end()));
}

void Destination::WriteIfRead(std::string_view bytes) {
  try {
    Write(bytes);
  } catch (const ReaderLeft&) {
    return;
  }
}

bool Destination::is_terminal() const { return isatty(descriptor()) != 0; }

uint64_t Destination::Size() const {
  struct stat status {};
  if (fstat(descriptor(), &status) != 0) FailOn(target());
  return status.st_size;
}

uint64_t Destination::Position() const { return lseek(descriptor(), 0, SEEK_CUR); }

size_t Destination::ReadAt(uint64_t offset, std::span<char> out) const {
  const ssize_t size = pread(descriptor(), out.data(), out.size(), static_cast<off_t>(offset));
  if (size < 0) FailOn(target());
  return size;
}

void Destination::Seek(uint64_t offset) {
  if (lseek(descriptor(), static_cast<off_t>(offset), SEEK_SET) < 0) FailOn(target());
}

void Destination::Truncate(uint64_t size) {
  if (ftruncate(descriptor(), static_cast<off_t>(size)) != 0) FailOn(target());
  Seek(size);
}

void Destination::WriteAtStart(std::string_view bytes) {
  const uint64_t position = Position();
  Seek(0);
  Write(bytes);
  Seek(position);
}

SideFiles::SideFiles(const std::vector<SideOutput>& outputs) {
  for (const SideOutput& output : outputs) {
    Destination& file = drafts_.emplace_back(output.path, OutputOptions{.secret = output.secret});
    file.WriteIfRead(output.content);
    if (file.is_draft()) continue;
    // A pipe's reader may wait for its end before it turns to the next.
    file.Commit();
    drafts_.pop_back();
  }
}

void SideFiles::FinishWith(Destination* main) {
  std::vector<Destination*> files;
  if (main != nullptr) files.push_back(main);
  for (Destination& file : drafts_) files.push_back(&file);
  Destination::Finish(files);
}

void RequireWritable(const std::string& path) { OutputFile::RequireWritable(path, LibraryOptions({})); }

void WriteWhole(const std::string& path, std::string_view content, const OutputOptions& options,
                const std::vector<SideOutput>& sides) {
  SideFiles side_files(sides);
  Destination file(path, options);
  file.WriteIfRead(content);
  side_files.FinishWith(&file);
}

void HoldStandardStreams() {
  // Opened against its use, a stream that was closed still fails when it is used.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) >= 0) continue;
    if (open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) FailOn("/dev/null");
  }
}

}  // namespace offcenter::cli
