// One identity or message on each line, as its UTF-8 bytes without the line's end. Nothing else is changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "offcenter/cli/input/cursor.h"
#include "offcenter/formats/text.h"

namespace offcenter::cli {

class MessageReader {
 public:
  MessageReader(InputFile& file, const RowKind& /*kind*/) : file_(file) {}

  // False at the end.
  bool Next(std::string& out);

  bool Ready() const { return text_.find('\n', next_) != std::string::npos || file_.Ready(); }
  size_t long_bytes() const { return last_size_; }
  uint64_t line() const { return line_; }

 private:
  InputFile& file_;
  TextDecoder decoder_;
  std::string text_;
  size_t next_ = 0;
  bool ended_ = false;
  size_t last_size_ = 0;
  uint64_t line_ = 0;
  bool noted_ = false;
};

using Messages = Rows<MessageReader, std::string>;

}  // namespace offcenter::cli
