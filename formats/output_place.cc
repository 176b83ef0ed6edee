#include "offcenter/formats/output_place.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <thread>

namespace offcenter::internal {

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

bool IsMountPoint([[maybe_unused]] const std::string& path) {
#ifdef STATX_ATTR_MOUNT_ROOT
  struct statx status {};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
#else
  return false;
#endif
}

bool RenameToFreeName(const std::string& draft, const std::string& target) {
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno == EEXIST) return false;
  // Network file systems lack that flag, and some others lack links too.
  if (link(draft.c_str(), target.c_str()) == 0) {
    unlink(draft.c_str());
    return true;
  }
  if (errno != EEXIST && access(target.c_str(), F_OK) != 0)
    return std::rename(draft.c_str(), target.c_str()) == 0;
  errno = EEXIST;
  return false;
}

bool CopyInPlace(int draft, int target, bool secret) {
  struct stat from {};
  struct stat to {};
  if (fstat(draft, &from) != 0 || fstat(target, &to) != 0) return false;
  if (from.st_size > 0 && fallocate(target, FALLOC_FL_KEEP_SIZE, 0, from.st_size) != 0 &&
      (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
    return false;
  }
  // On a file of this user's, it fails only where files have no modes.
  if (secret && (to.st_mode & 077) != 0 && fchmod(target, 0600) != 0 && to.st_uid != geteuid()) return false;
  for (off_t done = 0; done < from.st_size;) {
    const ssize_t size = sendfile(target, draft, &done, from.st_size - done);
    if (size == 0) errno = EIO;
    if (size <= 0 && errno != EINTR) return false;
  }
  return ftruncate(target, from.st_size) == 0 && Sync(target);
}

HeldFile::HeldFile(const std::string& path)
    : descriptor_(open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) {
  if (descriptor_ < 0) return;
  // A writer holds it for a moment. Another program may do so for ever, so the wait has an end.
  constexpr int kTries = 1000;
  struct flock lock {};
  lock.l_type = F_WRLCK;
  for (int i = 0; i < kTries && fcntl(descriptor_, F_OFD_SETLK, &lock) != 0 && errno == EAGAIN; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  struct stat held {};
  struct stat named {};
  is_current_ =
      fstat(descriptor_, &held) != 0 || (stat(path.c_str(), &named) == 0 && named.st_ino == held.st_ino);
}

HeldFile::~HeldFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

namespace {

// Anyone may leave a file in a folder such as /tmp, and so become the owner of what replaces it.
bool MayBePlanted(const struct stat& file, const std::string& target) {
  struct stat folder {};
  return stat(FolderOf(target).c_str(), &folder) != 0 ||
         ((folder.st_mode & S_IWOTH) != 0 && file.st_uid != folder.st_uid);
}

// With an access list the mode's group bits are its mask, so the mode alone would let the whole group in.
void CopyAccessList(int draft, const std::string& target) {
  const char* const name = "system.posix_acl_access";
  std::string list(size_t{1} << 16, '\0');
  const ssize_t size = getxattr(target.c_str(), name, list.data(), list.size());
  size > 0 ? fsetxattr(draft, name, list.data(), size, 0) : fremovexattr(draft, name);
}

}  // namespace

std::string FolderOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, slash + 1);
}

bool InheritAccess(int draft, const std::string& target, bool secret) {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  struct stat old {};
  if (stat(target.c_str(), &old) != 0) return false;
  const uid_t owner = secret && MayBePlanted(old, target) ? kSameOwner : old.st_uid;
  const bool same_group = fchown(draft, owner, old.st_gid) == 0 || fchown(draft, kSameOwner, old.st_gid) == 0;
  mode_t mode = secret ? 0600 : old.st_mode & 0777;
  if (!same_group) mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;  // the new group were others before
  if (!secret && same_group) CopyAccessList(draft, target);
  fchmod(draft, mode);  // fails only where files have no modes
  return true;
}

}  // namespace offcenter::internal
