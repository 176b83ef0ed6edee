#include "offcenter/cli/output/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

// The drafts to remove if a signal ends the process. A command writes at most three files at a time.
std::atomic<const char*> doomed_drafts[4];

void RemoveDraftsAndDie(int signal) {
  RemoveDoomedDrafts();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void ReplaceDoomed(const char* old_path, const char* new_path) {
  for (auto& draft : doomed_drafts) {
    const char* expected = old_path;
    if (draft.compare_exchange_strong(expected, new_path)) return;
  }
}

void RemoveOnSignal(const char* path) {
  ReplaceDoomed(nullptr, path);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    if (std::signal(signal, RemoveDraftsAndDie) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

// The former tag, if a draft of this user's has it and none has the present one.
std::string ChooseTag(const std::string& path, const OutputOptions& options) {
  const auto has_draft = [&](const std::string& tag) {
    struct stat status {};
    return lstat(OutputFile::DraftPath(path, tag).c_str(), &status) == 0 && status.st_uid == geteuid();
  };
  return !options.former_tag.empty() && !has_draft(options.run_tag) && has_draft(options.former_tag)
             ? options.former_tag
             : options.run_tag;
}

[[noreturn]] void FailOn(const std::string& name) {
  throw SystemError("cannot write " + name + ": " + std::strerror(errno));
}

size_t ReadFrom(int descriptor, const std::string& name, uint64_t offset, std::span<char> out) {
  const ssize_t size = pread(descriptor, out.data(), out.size(), static_cast<off_t>(offset));
  if (size < 0) FailOn(name);
  return size;
}

}  // namespace

void RemoveDoomedDrafts() {
  for (const auto& draft : doomed_drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
}

OutputFile::OutputFile(const std::string& path, const OutputOptions& options)
    : OutputFile(path, options, ChooseTag(path, options)) {}

OutputFile::OutputFile(const std::string& path, const OutputOptions& options, const std::string& tag)
    : offcenter::OutputFile(path, {options.secret, tag}) {
  if (options.resume && !is_draft()) throw InvalidArgument("--resume needs -o with a regular file");
  if (!is_draft()) return;
  if (!tag.empty() && draft() == DraftPath(path, tag)) {
    if (options.resume) KeepDraft(true);
    return;
  }
  if (!tag.empty()) obstacle_ = DraftPath(path, tag);
  doomed_ = draft();
  RemoveOnSignal(doomed_.c_str());
}

OutputFile::~OutputFile() { ReplaceDoomed(doomed_.c_str(), nullptr); }

bool OutputFile::is_terminal() const { return isatty(descriptor()) != 0; }

uint64_t OutputFile::Size() const {
  struct stat status {};
  if (fstat(descriptor(), &status) != 0) FailOn(target());
  return status.st_size;
}

size_t OutputFile::ReadAt(uint64_t offset, std::span<char> out) const {
  return ReadFrom(descriptor(), target(), offset, out);
}

void OutputFile::Seek(uint64_t offset) {
  if (lseek(descriptor(), static_cast<off_t>(offset), SEEK_SET) < 0) FailOn(target());
}

void OutputFile::Truncate(uint64_t size) {
  if (ftruncate(descriptor(), static_cast<off_t>(size)) != 0) FailOn(target());
  Seek(size);
}

void OutputFile::WriteAtStart(std::string_view bytes) {
  const off_t position = lseek(descriptor(), 0, SEEK_CUR);
  Seek(0);
  Write(bytes);
  Seek(position);
}

ScratchFile::ScratchFile() {
  const char* const folder = std::getenv("TMPDIR");
  name_ = std::string(folder != nullptr && *folder != 0 ? folder : "/tmp") + "/offcenter-XXXXXX";
  descriptor_ = mkstemp(name_.data());
  if (descriptor_ < 0) FailOn(name_);
  unlink(name_.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

void ScratchFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor_, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) FailOn(name_);
    if (size > 0) bytes.remove_prefix(size);
  }
}

void ScratchFile::CopyTo(OutputFile& file) const {
  std::string block(size_t{1} << 18, '\0');
  uint64_t offset = 0;
  while (const size_t size = ReadFrom(descriptor_, name_, offset, block)) {
    file.Write({block.data(), size});
    offset += size;
  }
}

void WriteWhole(const std::string& path, std::string_view content, const OutputOptions& options) {
  OutputFile file(path, options);
  file.Write(content);
  file.Commit();
}

void HoldStandardStreams() {
  // Opened against its use, a stream that was closed still fails when it is used.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) >= 0) continue;
    if (open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) FailOn("/dev/null");
  }
}

}  // namespace offcenter::cli
