#include "offcenter/cli/output/scratch_file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

// Short enough that a rare large value widens few others.
constexpr size_t kLongestRun = 2048;

struct RunHeader {
  uint16_t count;
  uint16_t item_size;
};

// False if one does not fit. The loops have no branch, so that they become vector code.
template <typename Item>
bool Narrow(std::span<const int64_t> values, char* out) {
  constexpr uint64_t kHalf = uint64_t{1} << (8 * sizeof(Item) - 1);
  uint64_t biased = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    biased |= static_cast<uint64_t>(values[i]) + kHalf;
    const auto item = static_cast<Item>(values[i]);
    std::memcpy(out + i * sizeof item, &item, sizeof item);
  }
  return biased / 2 < kHalf;
}

template <typename Item>
void Restore(const char* items, std::span<int64_t> out) {
  for (size_t i = 0; i < out.size(); ++i) {
    Item item;
    std::memcpy(&item, items + i * sizeof item, sizeof item);
    out[i] = item;
  }
}

}  // namespace

size_t ScratchFile::PackedRoom(size_t count) {
  return count * sizeof(int64_t) + (count / kLongestRun + 1) * sizeof(RunHeader);
}

size_t ScratchFile::Pack(std::span<const int64_t> values, char* out) {
  size_t size = 0;
  for (size_t first = 0; first < values.size(); first += kLongestRun) {
    const std::span<const int64_t> run = values.subspan(first, std::min(kLongestRun, values.size() - first));
    char* const items = out + size + sizeof(RunHeader);
    // A look at the first spares most of the passes that would fail.
    const auto packs = [&]<typename Item>(Item start) { return start == run[0] && Narrow<Item>(run, items); };
    RunHeader header = {static_cast<uint16_t>(run.size()), 8};
    if (packs(static_cast<int16_t>(run[0]))) {
      header.item_size = 2;
    } else if (packs(static_cast<int32_t>(run[0]))) {
      header.item_size = 4;
    } else {
      std::memcpy(items, run.data(), run.size_bytes());
    }
    std::memcpy(out + size, &header, sizeof header);
    size += sizeof header + run.size() * header.item_size;
  }
  return size;
}

ScratchFile::ScratchFile() {
  const char* const folder = std::getenv("TMPDIR");
  name_ = std::string(folder != nullptr && *folder != 0 ? folder : "/tmp") + "/offcenter-XXXXXX";
  descriptor_ = mkstemp(name_.data());
  if (descriptor_ < 0) FailOn(name_);
  unlink(name_.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

void ScratchFile::Write(std::string_view packed) {
  while (!packed.empty()) {
    const ssize_t size = write(descriptor_, packed.data(), packed.size());
    if (size < 0 && errno != EINTR) FailOn(name_);
    if (size > 0) packed.remove_prefix(size);
  }
}

void ScratchFile::CopyTo(Destination& file) const {
  std::vector<char> block(size_t{1} << 17);
  std::vector<int64_t> values(size_t{1} << 15);
  size_t count = 0;
  const auto flush = [&] {
    file.Write({reinterpret_cast<const char*>(values.data()), std::exchange(count, 0) * sizeof(int64_t)});
  };
  // Each read starts with the run that the last one cut.
  for (off_t offset = 0;;) {
    const ssize_t size = pread(descriptor_, block.data(), block.size(), offset);
    if (size < 0) FailOn(name_);
    if (size == 0) return flush();
    std::span<const char> rest(block.data(), size);
    for (RunHeader header{}; rest.size() > sizeof header;) {
      std::memcpy(&header, rest.data(), sizeof header);
      const size_t bytes = sizeof header + size_t{header.count} * header.item_size;
      if (bytes > rest.size()) break;
      if (count + header.count > values.size()) flush();
      const auto restore = header.item_size == 2   ? Restore<int16_t>
                           : header.item_size == 4 ? Restore<int32_t>
                                                   : Restore<int64_t>;
      restore(&rest[sizeof header], std::span(values).subspan(count, header.count));
      count += header.count;
      rest = rest.subspan(bytes);
    }
    if (rest.data() == block.data()) throw SystemError(name_ + " was cut short");
    offset += rest.data() - block.data();
  }
}

}  // namespace offcenter::cli
