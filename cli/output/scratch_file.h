// Where an array waits whose length, and so whose start, is known only at its end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/cli/output/destination.h"

namespace offcenter::cli {

// A file with no name, in $TMPDIR. Its bytes cost more than small draws do, so it holds runs of integers in
// 2, 4 or 8 bytes each.
class ScratchFile {
 public:
  // How many bytes Pack may write.
  static size_t PackedRoom(size_t count);
  // Returns how many it wrote.
  static size_t Pack(std::span<const int64_t> values, char* out);

  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void Write(std::string_view packed);
  // As int64.
  void CopyTo(Destination& file) const;

 private:
  std::string name_;
  int descriptor_;
};

}  // namespace offcenter::cli
