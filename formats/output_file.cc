#include "offcenter/formats/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

#include "offcenter/formats/key_detection.h"
#include "offcenter/formats/output_place.h"
#include "offcenter/formats/text.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter {
namespace {

// The number in names such as /dev/fd/3, which stand for a file that is already open.
std::optional<int> NamedDescriptor(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    int descriptor = 0;
    const char* const end = path.data() + path.size();
    if (path.starts_with(folder) &&
        std::from_chars(path.data() + folder.size(), end, descriptor).ptr == end &&
        path.size() > folder.size()) {
      return descriptor;
    }
  }
  return std::nullopt;
}

// Where the file's own name starts.
size_t NameStart(const std::string& path) { return path.rfind('/') + 1; }

std::string RandomTag() { return ToHex(std::span(Key::FromSystem().bytes()).first(7)); }

// The mode of a new file beside `target`. Asking for the umask would change it under other threads.
mode_t DefaultMode(const std::string& target) {
  const std::string path = OutputFile::DraftPath(target, RandomTag());
  const int probe = open(path.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (probe < 0) return 0600;
  struct stat status {};
  const bool known = fstat(probe, &status) == 0;
  close(probe);
  unlink(path.c_str());
  return known ? status.st_mode & 0777 : 0600;
}

bool IsRegular(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

OutputFile::OutputFile(const std::string& path, const Options& options)
    : name_(path == "-" ? "standard output" : path),
      target_(TargetOf(path)),
      secret_(options.secret),
      overwrite_(options.overwrite),
      overwrite_name_(options.overwrite_name) {
  try {
    struct stat status {};
    const bool named = NamedDescriptor(target_).has_value();
    const bool exists = !named && stat(path.c_str(), &status) == 0;
    if (!named && !exists && (errno != ENOENT || path.empty())) Fail();
    if (!GetsDraft(path)) {
      OpenDirectly(path);
      return;
    }
    if (exists && access(path.c_str(), W_OK) != 0) Fail();
    RequireNoKey(target_);
    if (options.tag.empty() || !OpenTaggedDraft(options.tag)) OpenRandomDraft(exists);
  } catch (...) {
    Discard();
    throw;
  }
}

OutputFile::~OutputFile() { Discard(); }

void OutputFile::RequireWritable(const std::string& path) { RequireWritable(path, {}); }

void OutputFile::RequireWritable(const std::string& path, Options options) {
  struct stat status {};
  // Opening a named pipe waits for its reader, and closing it again would end that reader's input.
  if (!NamedDescriptor(TargetOf(path)) && stat(path.c_str(), &status) == 0 &&
      (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)) && access(path.c_str(), W_OK) == 0) {
    return;
  }
  options.secret = false;
  options.tag.clear();
  const OutputFile probe(path, options);
  // In a folder such as /tmp, only the owner of a file or of the folder may replace it.
  struct stat folder {};
  if (!probe.draft_.empty() && geteuid() != 0 && stat(path.c_str(), &status) == 0 &&
      stat(internal::FolderOf(probe.target_).c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0 &&
      status.st_uid != geteuid() && folder.st_uid != geteuid() && !internal::IsMountPoint(probe.target_)) {
    errno = EPERM;
    probe.Fail();
  }
}

std::string OutputFile::TargetOf(std::string path) {
  constexpr int kMaxLinks = 40;
  char link[PATH_MAX];
  for (int i = 0; i < kMaxLinks && !NamedDescriptor(path); ++i) {
    const ssize_t size = readlink(path.c_str(), link, sizeof link);
    if (size <= 0) break;
    path.resize(link[0] == '/' ? 0 : NameStart(path));
    path.append(link, size);
  }
  return path;
}

bool OutputFile::GetsDraft(const std::string& path) {
  struct stat status {};
  return !NamedDescriptor(TargetOf(path)) && (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode));
}

std::string OutputFile::DraftPath(const std::string& path, const std::string& tag) {
  constexpr size_t kLongestStem = 200;
  const auto plain = [](char c) { return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); };
  if (!std::ranges::all_of(tag, plain))
    throw InvalidArgument("a draft's tag may hold only letters and digits");
  std::string target = TargetOf(path);
  // A container may let its user write a mounted file, and nothing beside it.
  if (internal::IsMountPoint(target) && access(internal::FolderOf(target).c_str(), W_OK) != 0) {
    const char* const folder = std::getenv("TMPDIR");
    target = (folder != nullptr && *folder != 0 ? folder : "/tmp") + ("/" + target.substr(NameStart(target)));
  }
  return target.substr(0, NameStart(target) + kLongestStem) + ".partial-" + tag;
}

// If a standard stream is closed, a new file gets its number, and then whatever the program prints.
void OutputFile::Adopt(int descriptor) {
  descriptor_ = descriptor;
  if (descriptor < 0) Fail();
  if (descriptor > STDERR_FILENO) return;
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved < 0) Fail();
  close(std::exchange(descriptor_, moved));
}

void OutputFile::OpenDirectly(const std::string& path) {
  const std::optional<int> named = NamedDescriptor(target_);
  Adopt(named ? fcntl(*named, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
              : open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
  if ((fcntl(descriptor_, F_GETFL) & O_ACCMODE) == O_RDONLY) {
    errno = EBADF;
    Fail();
  }
  // Bytes that are appended replace none.
  struct stat status {};
  if ((fcntl(descriptor_, F_GETFL) & O_APPEND) == 0 && fstat(descriptor_, &status) == 0 &&
      S_ISREG(status.st_mode) && lseek(descriptor_, 0, SEEK_CUR) < status.st_size) {
    RequireNoKey("/proc/self/fd/" + std::to_string(descriptor_));
  }
  // A key that the shell redirects to a file is as secret as one that is written by name.
  if (secret_ && IsRegular(descriptor_)) fchmod(descriptor_, 0600);
}

void OutputFile::OpenRandomDraft(bool exists) {
  std::string draft = DraftPath(target_, RandomTag());
  draft_is_private_ = secret_ || exists;
  const int descriptor =
      open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, draft_is_private_ ? 0600 : 0666);
  if (descriptor >= 0) draft_ = std::move(draft);
  Adopt(descriptor);
}

// False if the name is taken by anything but a draft of this user's.
bool OutputFile::OpenTaggedDraft(const std::string& tag) {
  std::string draft = DraftPath(target_, tag);
  const auto is_own = [](const struct stat& status) {
    return S_ISREG(status.st_mode) && status.st_nlink == 1 && status.st_uid == geteuid();
  };
  struct stat status {};
  int descriptor = open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0 && errno == EEXIST) {
    if (lstat(draft.c_str(), &status) != 0 || !is_own(status)) return false;
    descriptor = open(draft.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    // The name may have changed hands between the two calls.
    if (descriptor >= 0 && (fstat(descriptor, &status) != 0 || !is_own(status))) {
      close(descriptor);
      return false;
    }
  }
  Adopt(descriptor);
  // Some network file systems have no locks. The run goes on there.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw SystemError("cannot write " + name_ + ": the same run is still writing " + draft);
  }
  // A run that ended just now has made the file out of it.
  struct stat named {};
  if (fstat(descriptor_, &status) != 0 || lstat(draft.c_str(), &named) != 0 ||
      named.st_ino != status.st_ino) {
    close(std::exchange(descriptor_, -1));
    return false;
  }
  fchmod(descriptor_, 0600);
  draft_ = std::move(draft);
  draft_is_private_ = true;
  keep_draft_ = status.st_size > 0;
  return true;
}

void OutputFile::RequireNoKey(const std::string& path) const {
  struct stat status {};
  if (overwrite_ || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
    return;
  const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (file < 0 && errno == ENOENT) return;
  std::string cause;
  try {
    if (file < 0) throw std::system_error(errno, std::generic_category());
    if (internal::HoldsSecretKey(file)) cause = " seems to hold a secret key";
  } catch (const std::system_error& error) {
    cause = " may hold a secret key, and cannot be read (" + error.code().message() + ")";
  }
  if (file >= 0) close(file);
  if (!cause.empty())
    throw WouldReplaceKey(name_ + cause + "; choose another file, or replace it with " + overwrite_name_);
}

void OutputFile::Discard() {
  if (!draft_.empty() && !keep_draft_) unlink(draft_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::Fail() const {
  const int error = errno;
  if (error == EPIPE) throw ReaderLeft();
  throw SystemError("cannot write " + name_ + ": " + std::strerror(error));
}

void OutputFile::Write(std::string_view bytes) { WriteParts({&bytes, 1}); }

void OutputFile::WriteParts(std::span<const std::string_view> parts) {
  // `done` counts from the start of the first part.
  for (size_t done = 0;;) {
    for (; !parts.empty() && done >= parts[0].size(); parts = parts.subspan(1)) done -= parts[0].size();
    if (parts.empty()) return;
    std::array<iovec, 128> some;
    const size_t count = std::min(some.size(), parts.size());
    for (size_t i = 0; i < count; ++i) {
      const std::string_view part = parts[i].substr(i == 0 ? done : 0);
      some[i] = {const_cast<char*>(part.data()), part.size()};
    }
    const ssize_t size = writev(descriptor_, some.data(), static_cast<int>(count));
    if (size >= 0) {
      done += size;
    } else if (errno == EAGAIN) {
      pollfd request{descriptor_, POLLOUT, 0};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      Fail();
    }
  }
}

void OutputFile::Flush() {
  // Network file systems report a failed write only on closing. A copy is closed, so that the lock stays.
  if (close(fcntl(descriptor_, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) != 0) Fail();
  if (draft_.empty() && !(secret_ && IsRegular(descriptor_))) return;
  if (!draft_.empty() && ftruncate(descriptor_, lseek(descriptor_, 0, SEEK_CUR)) != 0) Fail();
  if (!internal::Sync(descriptor_)) Fail();
}

void OutputFile::ReplaceHeldFile() {
  RequireNoKey(target_);
  if (std::rename(draft_.c_str(), target_.c_str()) == 0) return;
  if (const int error = errno; error != EBUSY && !internal::IsMountPoint(target_)) {
    errno = error;
    Fail();
  }
  const int target = open(target_.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
  if (target < 0) Fail();
  const bool copied = internal::CopyInPlace(descriptor_, target, secret_);
  const int error = errno;
  close(copied ? descriptor_ : target);
  errno = error;
  if (!copied) Fail();
  unlink(draft_.c_str());
  Adopt(target);
}

void OutputFile::Place() {
  // A draft that is copied stays private, since it may lie in a folder such as /tmp.
  if (!internal::IsMountPoint(target_) && !internal::InheritAccess(descriptor_, target_, secret_) &&
      draft_is_private_ && !secret_) {
    fchmod(descriptor_, DefaultMode(target_));
  }
  constexpr int kMaxRivals = 1000;  // a file system may give a file no lasting number
  for (int rivals = 0; !internal::RenameToFreeName(draft_, target_); ++rivals) {
    if (errno != EEXIST) Fail();
    const internal::HeldFile old(target_);
    if (!old.is_current() && rivals < kMaxRivals) continue;
    ReplaceHeldFile();
    break;
  }
  draft_.clear();
  if (!internal::SyncFolder(internal::FolderOf(target_))) Fail();
}

void OutputFile::Commit() {
  OutputFile* const self = this;
  CommitTogether({&self, 1});
}

void OutputFile::CommitTogether(std::span<OutputFile* const> files) {
  // The long wait comes first, so that a kill during it leaves drafts that are still this user's.
  for (OutputFile* file : files) file->Flush();
  const auto keep_drafts = [&](const Error& error) {
    std::string message = error.what();
    for (OutputFile* file : files) {
      file->keep_draft_ = !file->draft_.empty() && access(file->draft_.c_str(), F_OK) == 0;
      if (file->keep_draft_) message += "; what was meant for " + file->name_ + " is in " + file->draft_;
    }
    return message;
  };
  try {
    // Place looks again, which is enough for the first.
    for (const OutputFile* file : files) {
      if (file != files.front() && !file->draft_.empty()) file->RequireNoKey(file->target_);
    }
    for (OutputFile* file : files) {
      if (!file->draft_.empty()) file->Place();
    }
  } catch (const WouldReplaceKey& error) {
    throw WouldReplaceKey(keep_drafts(error));
  } catch (const SystemError& error) {
    throw SystemError(keep_drafts(error));
  }
}

void WriteWholeFile(const std::string& path, std::string_view bytes, bool secret, bool overwrite) {
  WriteWholeFile(
      path, [bytes](const ByteSink& write) { write(bytes); }, secret, overwrite);
}

void WriteWholeFile(const std::string& path, const std::function<void(const ByteSink&)>& produce, bool secret,
                    bool overwrite) {
  try {
    OutputFile file(path == "-" ? "./-" : path, {.secret = secret, .overwrite = overwrite});
    produce([&](std::string_view bytes) { file.Write(bytes); });
    file.Commit();
  } catch (const ReaderLeft&) {
    throw SystemError("cannot write " + path + ": " + std::strerror(EPIPE));
  }
}

}  // namespace offcenter
