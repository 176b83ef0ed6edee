#include "offcenter/cli/output/finished_mark.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <charconv>
#include <string_view>

namespace offcenter::cli {
namespace {

const char* const kAttribute = "user.offcenter.finished";

// Hidden, so that a pattern such as part.* still matches the results alone.
std::string MarkPath(const std::string& path) {
  const size_t name = path.rfind('/') + 1;
  return path.substr(0, name) + "." + path.substr(name) + ".finished";
}

// The mark up to the number of records.
std::string Stamp(const std::string& tag, const struct stat& status) {
  return tag + " " + std::to_string(status.st_size) + " " + std::to_string(status.st_mtim.tv_sec) + " " +
         std::to_string(status.st_mtim.tv_nsec) + " ";
}

// -1 unless it is a plain file of this user's.
int OpenOwn(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (descriptor < 0) return -1;
  struct stat status {};
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid())
    return descriptor;
  close(descriptor);
  return -1;
}

}  // namespace

void WriteFinishedMark(int descriptor, const std::string& path, const std::string& tag, uint64_t records,
                       bool may_add_file) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) return;
  const std::string mark = Stamp(tag, status) + std::to_string(records) + "\n";
  if (fsetxattr(descriptor, kAttribute, mark.data(), mark.size(), 0) == 0 || !may_add_file) return;
  const std::string mark_path = MarkPath(path);
  unlink(mark_path.c_str());
  const int file = OpenOwn(mark_path, O_WRONLY | O_CREAT | O_EXCL);
  if (file < 0) return;
  if (write(file, mark.data(), mark.size()) < 0) unlink(mark_path.c_str());
  close(file);
}

std::optional<uint64_t> ReadFinishedMark(const std::string& path, const std::string& tag) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  char bytes[256];
  ssize_t size = getxattr(path.c_str(), kAttribute, bytes, sizeof bytes);
  if (const int file = size < 0 ? OpenOwn(MarkPath(path), O_RDONLY) : -1; file >= 0) {
    size = read(file, bytes, sizeof bytes);
    close(file);
  }
  if (size <= 0) return std::nullopt;
  const std::string_view mark(bytes, size);
  const std::string stamp = Stamp(tag, status);
  uint64_t records = 0;
  if (!mark.starts_with(stamp) || !mark.ends_with('\n') ||
      std::from_chars(bytes + stamp.size(), bytes + size, records).ec != std::errc()) {
    return std::nullopt;
  }
  return records;
}

}  // namespace offcenter::cli
