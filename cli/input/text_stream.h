// A file as UTF-8 text, whatever its encoding and line ends.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/formats/text.h"

namespace offcenter::cli {

// Every line end becomes \n, a Unicode minus becomes -, and byte-order and direction marks vanish.
class TextStream {
 public:
  static constexpr int kEnd = -1;
  // Stands for the no-break and thin spaces, which also serve to group digits.
  static constexpr char kThinSpace = '\x1f';

  // Refuses files that are known not to be text.
  explicit TextStream(InputFile& file);

  // What lies ready; empty only at the end. Any other call but Skip and Step ends the view's life.
  std::string_view Available() {
    if (next_ == text_.size()) Extend();
    return {text_.data() + next_, text_.size() - next_};
  }
  int Peek() {
    const std::string_view text = Available();
    return text.empty() ? kEnd : static_cast<unsigned char>(text.front());
  }
  // The character so many places after Peek's.
  int PeekAt(size_t offset) {
    while (offset >= text_.size() - next_) {
      if (!Extend()) return kEnd;
    }
    return static_cast<unsigned char>(text_[next_ + offset]);
  }
  // Within a line.
  void Skip(size_t size) { next_ += size; }
  // Passes the character that Peek gave, which may end a line.
  void Step() {
    if (text_[next_++] != '\n') return;
    ++line_;
    line_start_ = dropped_ + next_;
  }
  Place place() const { return {line_, dropped_ + next_ - line_start_ + 1}; }

  // The rest of the line without its end, cut to `limit` bytes.
  std::string_view PeekLine(size_t limit);
  // Stops in front of the line end.
  void SkipLine();
  // Whether more than blank space can be had without waiting for a writer.
  bool Ready() const;

 private:
  // Appends at least one character, or returns false at the end.
  bool Extend();
  void Normalize(bool at_end);

  InputFile& file_;
  TextDecoder decoder_;
  std::string block_;
  std::string decoded_;  // not yet normalised
  std::string text_;
  size_t next_ = 0;
  uint64_t dropped_ = 0;  // from the front of text_
  uint64_t line_ = 1;
  uint64_t line_start_ = 0;
  bool after_return_ = false;
};

}  // namespace offcenter::cli
