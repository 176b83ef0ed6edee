// Tells --resume how much of a draft is whole. A crash of the machine may leave any part of a draft zeroed or
// stale, so a hidden file beside it has a checksum for each piece, and only pieces that match are taken up.
// Neither file need be on the disk: whatever is lost costs only the work.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/cli/output/destination.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::cli {

class DraftLog {
 public:
  using Checksum = std::array<uint8_t, 16>;

  DraftLog(const std::string& draft, const std::string& tag);
  DraftLog(const DraftLog&) = delete;
  DraftLog& operator=(const DraftLog&) = delete;
  // The log lasts as long as its draft.
  ~DraftLog();

  const std::string& path() const { return path_; }
  // False if something else has taken the path.
  bool is_open() const { return descriptor_ >= 0; }

  // Returns where the pieces that match, from `start` on, end. `take` sees each of their bytes once, in
  // order.
  uint64_t Verify(const Destination& draft, uint64_t start,
                  const std::function<void(std::string_view)>& take);

  // Any thread may call this.
  Checksum ChecksumOf(std::span<const std::string_view> parts) const;
  Checksum ChecksumOf(std::string_view piece) const { return ChecksumOf({&piece, 1}); }
  // After Verify, for a piece that has been written.
  void Add(uint64_t start, uint64_t size, const Checksum& checksum);

 private:
  const std::string draft_;
  const std::string path_;
  const Digest key_;
  int descriptor_;
  uint64_t entries_ = 0;
  uint64_t whole_ = 0;
};

// The mark that tells --resume that a file is the finished output of its run. It holds the run's tag and the
// file's size and time, so it lapses when the file changes. It is an extended attribute, so some file systems
// keep none.
void WriteFinishedMark(int descriptor, const std::string& tag, uint64_t records);

// The number of records, if this user's run `tag` left the file as it is.
std::optional<uint64_t> ReadFinishedMark(const std::string& path, const std::string& tag);

}  // namespace offcenter::cli
