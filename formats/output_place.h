// The steps by which a finished draft takes a file's place. Those that return false set errno. Internal.
#pragma once

#include <string>

namespace offcenter::internal {

// True too for a kind of file that has nothing to sync.
bool Sync(int descriptor);
bool SyncFolder(const std::string& path);

// As a file that is handed into a container is. No rename can replace it.
bool IsMountPoint(const std::string& path);

// Fails with EEXIST if `target` exists, however lately it came.
bool RenameToFreeName(const std::string& draft, const std::string& target);

// Gives the open `target` the draft's bytes, on the disk. It first reserves the room, where the file system
// can, so that a full disk leaves the old bytes.
bool CopyInPlace(int draft, int target, bool secret);

// The file that a path names, opened and locked against the library's other writers. So none of them replaces
// it between a look at its content and a rename.
class HeldFile {
 public:
  explicit HeldFile(const std::string& path);
  HeldFile(const HeldFile&) = delete;
  HeldFile& operator=(const HeldFile&) = delete;
  ~HeldFile();

  // False if another writer was first, and the path names its file by now.
  bool is_current() const { return is_current_; }

 private:
  int descriptor_;
  bool is_current_ = true;
};

// "." for a bare name.
std::string FolderOf(const std::string& path);

// Gives the open `draft` the owner, group and permissions of the file `target`, as far as this user may. It
// never lets in a group that was shut out. Returns false if there is no such file.
bool InheritAccess(int draft, const std::string& target, bool secret);

}  // namespace offcenter::internal
