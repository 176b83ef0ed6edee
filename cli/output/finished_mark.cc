#include "offcenter/cli/output/finished_mark.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <charconv>
#include <string_view>

namespace offcenter::cli {
namespace {

const char* const kAttribute = "user.offcenter.finished";

// The mark up to the number of records.
std::string Stamp(const std::string& tag, const struct stat& status) {
  return tag + " " + std::to_string(status.st_size) + " " + std::to_string(status.st_mtim.tv_sec) + " " +
         std::to_string(status.st_mtim.tv_nsec) + " ";
}

}  // namespace

void WriteFinishedMark(int descriptor, const std::string& tag, uint64_t records) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) return;
  const std::string mark = Stamp(tag, status) + std::to_string(records) + "\n";
  fsetxattr(descriptor, kAttribute, mark.data(), mark.size(), 0);
}

std::optional<uint64_t> ReadFinishedMark(const std::string& path, const std::string& tag) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  char bytes[256];
  const ssize_t size = getxattr(path.c_str(), kAttribute, bytes, sizeof bytes);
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
