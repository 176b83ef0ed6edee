#include "offcenter/store/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>
#include <cstring>
#include <optional>
#include <utility>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/store/output_access.h"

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

// Follows symbolic links, also one that dangles, so that the link is kept and its target is written.
std::string FollowLinks(std::string path) {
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

std::string RandomTag() {
  const Key random = Key::FromSystem();
  std::string tag;
  for (size_t i = 0; i < 12; ++i) tag += "0123456789abcdefghijklmnopqrstuv"[random.bytes()[i] % 32];
  return tag;
}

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

// EINVAL and the like mean that this kind of file has nothing to sync.
bool Sync(int descriptor) {
  return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

// A folder that may be written but not read cannot be synced.
bool SyncFolder(const std::string& path) {
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return true;
  const bool synced = Sync(folder);
  close(folder);
  return synced;
}

bool IsRegular(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

OutputFile::OutputFile(const std::string& path, const Options& options)
    : name_(path == "-" ? "standard output" : path), target_(FollowLinks(path)), secret_(options.secret) {
  try {
    struct stat status {};
    const bool named = NamedDescriptor(target_).has_value();
    const bool exists = !named && stat(path.c_str(), &status) == 0;
    if (!named && !exists && (errno != ENOENT || path.empty())) Fail();
    if (named || (exists && !S_ISREG(status.st_mode))) {
      OpenDirectly(path);
      return;
    }
    if (exists && access(path.c_str(), W_OK) != 0) Fail();
    if (options.tag.empty() || !OpenTaggedDraft(options.tag)) OpenRandomDraft(exists);
  } catch (...) {
    Discard();
    throw;
  }
}

OutputFile::~OutputFile() { Discard(); }

void OutputFile::RequireWritable(const std::string& path) {
  struct stat status {};
  // Opening a named pipe waits for its reader, and closing it again would end that reader's input.
  if (!NamedDescriptor(FollowLinks(path)) && stat(path.c_str(), &status) == 0 &&
      (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)) && access(path.c_str(), W_OK) == 0) {
    return;
  }
  const OutputFile probe(path, {});
  // In a folder such as /tmp, only the owner of a file or of the folder may replace it.
  struct stat folder {};
  if (!probe.draft_.empty() && geteuid() != 0 && stat(path.c_str(), &status) == 0 &&
      stat(internal::FolderOf(probe.target_).c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0 &&
      status.st_uid != geteuid() && folder.st_uid != geteuid()) {
    errno = EPERM;
    probe.Fail();
  }
}

std::string OutputFile::DraftPath(const std::string& path, const std::string& tag) {
  constexpr size_t kLongestStem = 200;
  const auto plain = [](char c) { return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); };
  if (!std::ranges::all_of(tag, plain))
    throw InvalidArgument("a draft's tag may hold only letters and digits");
  const std::string target = FollowLinks(path);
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

void OutputFile::Discard() {
  if (!draft_.empty() && !keep_draft_) unlink(draft_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::Fail() const {
  const int error = errno;
  if (error == EPIPE) throw ReaderLeft();
  throw SystemError("cannot write " + name_ + ": " + std::strerror(error));
}

void OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor_, bytes.data(), bytes.size());
    if (size >= 0) {
      bytes.remove_prefix(size);
    } else if (errno == EAGAIN) {
      pollfd request{descriptor_, POLLOUT, 0};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      Fail();
    }
  }
}

void OutputFile::Commit() {
  // Network file systems report a failed write only on closing. A copy is closed, so that the lock stays.
  if (close(fcntl(descriptor_, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) != 0) Fail();
  if (draft_.empty()) {
    if (secret_ && IsRegular(descriptor_) && !Sync(descriptor_)) Fail();
    return;
  }
  if (ftruncate(descriptor_, lseek(descriptor_, 0, SEEK_CUR)) != 0) Fail();
  // The long wait comes first, so that a kill during it leaves a draft that is still this user's.
  if (!Sync(descriptor_)) Fail();
  if (!internal::InheritAccess(descriptor_, target_, secret_) && draft_is_private_ && !secret_) {
    fchmod(descriptor_, DefaultMode(target_));
  }
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) Fail();
  draft_.clear();
  if (!SyncFolder(internal::FolderOf(target_))) Fail();
}

void WriteWholeFile(const std::string& path, std::string_view bytes, bool secret) {
  try {
    OutputFile file(path == "-" ? "./-" : path, {.secret = secret});
    file.Write(bytes);
    file.Commit();
  } catch (const ReaderLeft&) {
    throw SystemError("cannot write " + path + ": " + std::strerror(EPIPE));
  }
}

}  // namespace offcenter
