#include "offcenter/store/output_access.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace offcenter::internal {
namespace {

// Anyone may leave a file in a folder such as /tmp, and so become the owner of what replaces it.
bool MayBePlanted(const struct stat& file, const std::string& target) {
  struct stat folder {};
  return stat(FolderOf(target).c_str(), &folder) != 0 ||
         ((folder.st_mode & S_IWOTH) != 0 && file.st_uid != folder.st_uid);
}

// With an access list the mode's group bits are its mask, so the mode alone would let the whole group in.
void CopyAccessList([[maybe_unused]] int draft, [[maybe_unused]] const std::string& target) {
#ifdef __linux__
  const char* const name = "system.posix_acl_access";
  std::string list(size_t{1} << 16, '\0');
  const ssize_t size = getxattr(target.c_str(), name, list.data(), list.size());
  size > 0 ? fsetxattr(draft, name, list.data(), size, 0) : fremovexattr(draft, name);
#endif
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
