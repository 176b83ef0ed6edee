#include "offcenter/cli/output/draft_log.h"

#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <charconv>
#include <string_view>

namespace offcenter::cli {
namespace {

struct Entry {
  uint64_t start;
  uint64_t size;
  DraftLog::Checksum checksum;
};

// Hidden, so that a pattern such as part.* does not match it.
std::string LogPath(const std::string& draft) {
  const size_t name = draft.rfind('/') + 1;
  return draft.substr(0, name) + "." + draft.substr(name) + ".sums";
}

// -1 unless it is a plain file of this user's.
int OpenOwn(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (descriptor < 0) return -1;
  struct stat status {};
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1 &&
      status.st_uid == geteuid()) {
    return descriptor;
  }
  close(descriptor);
  return -1;
}

off_t PlaceOf(uint64_t index) { return static_cast<off_t>(index * sizeof(Entry)); }

const char* const kAttribute = "user.offcenter.finished";

// The mark up to the number of records.
std::string Stamp(const std::string& tag, const struct stat& status) {
  return tag + " " + std::to_string(status.st_size) + " " + std::to_string(status.st_mtim.tv_sec) + " " +
         std::to_string(status.st_mtim.tv_nsec) + " ";
}

}  // namespace

DraftLog::DraftLog(const std::string& draft, const std::string& tag)
    : draft_(draft),
      path_(LogPath(draft)),
      key_(internal::Hasher().Text(tag).Finish()),
      descriptor_(OpenOwn(path_)) {}

DraftLog::~DraftLog() {
  if (!is_open()) return;
  if (access(draft_.c_str(), F_OK) != 0) unlink(path_.c_str());
  close(descriptor_);
}

// Poly1305 is several times as fast as BLAKE2b, and a crash does not know its key.
DraftLog::Checksum DraftLog::ChecksumOf(std::span<const std::string_view> parts) const {
  crypto_onetimeauth_state state;
  crypto_onetimeauth_init(&state, key_.data());
  for (const std::string_view part : parts)
    crypto_onetimeauth_update(&state, reinterpret_cast<const uint8_t*>(part.data()), part.size());
  Checksum checksum;
  crypto_onetimeauth_final(&state, checksum.data());
  return checksum;
}

uint64_t DraftLog::Verify(const Destination& draft, uint64_t start,
                          const std::function<void(std::string_view)>& take) {
  constexpr uint64_t kLongestPiece = uint64_t{1} << 30;  // a damaged entry may claim any size
  const uint64_t draft_size = draft.Size();
  whole_ = start;
  std::string piece;
  // Pieces may overlap, where a run started anew with other threads.
  for (Entry entry{}; pread(descriptor_, &entry, sizeof entry, PlaceOf(entries_)) == sizeof entry;
       ++entries_) {
    const uint64_t end = entry.start + entry.size;
    if (entry.start > whole_ || entry.size > kLongestPiece || end <= whole_ || end > draft_size) break;
    piece.resize(entry.size);
    if (draft.ReadAt(entry.start, piece) != piece.size() || ChecksumOf(piece) != entry.checksum) break;
    take(std::string_view(piece).substr(whole_ - entry.start));
    whole_ = end;
  }
  return whole_;
}

void DraftLog::Add(uint64_t start, uint64_t size, const Checksum& checksum) {
  if (start > whole_ || start + size <= whole_) return;
  const Entry entry = {start, size, checksum};
  if (pwrite(descriptor_, &entry, sizeof entry, PlaceOf(entries_)) != sizeof entry) return;
  ++entries_;
  whole_ = start + size;
}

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
