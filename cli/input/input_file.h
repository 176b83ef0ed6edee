// A file or standard input, read once from front to back, and the messages that point into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {

using internal::Quoted;
// Such as "1 row" and "2 rows".
std::string Counted(uint64_t count, const std::string& noun);

// Both count from 1. A 0 stands for the whole file, or the whole line.
struct Place {
  uint64_t line = 0;
  uint64_t column = 0;
};

class InputFile {
 public:
  // "-" is standard input. Throws InvalidArgument if the file cannot be read.
  explicit InputFile(const std::string& path);
  // For content that is already in memory.
  InputFile(std::string name, std::string content);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }

  // The next `size` bytes, or all that are left, without using them up.
  std::string_view Peek(size_t size);
  // Returns as soon as there are any bytes; 0 at the end.
  size_t ReadSome(std::span<char> out);
  // Falls short only at the end.
  size_t Read(std::span<char> out);
  // Whether a read would return without waiting for a writer.
  bool Ready() const;
  // The share that has been read, if the size is known.
  std::optional<double> FractionRead() const;

  // Throws ParseError as "FILE:LINE: cause". Line 0 stands for the whole file.
  [[noreturn]] void Refuse(uint64_t line, const std::string& cause) const { Refuse(Place{line}, cause); }
  // The same as "FILE:LINE:COLUMN: cause".
  [[noreturn]] void Refuse(Place place, const std::string& cause) const;
  // The refusal that guesses at no cause.
  [[noreturn]] void Unexpected(Place place, const std::string& expected, const std::string& found) const {
    Refuse(place, "expected " + expected + ", found " + found);
  }
  // Records a reading that the user should know was made.
  void Note(uint64_t line, const std::string& text);
  const std::vector<std::string>& notes() const { return notes_; }
  void AppendNotes(std::vector<std::string>& all) const {
    all.insert(all.end(), notes_.begin(), notes_.end());
  }
  std::vector<std::string> TakeNotes();

 private:
  std::string Locate(Place place, const std::string& text) const;
  size_t ReadDescriptor(std::span<char> out);

  std::string name_;
  int descriptor_ = -1;
  bool ended_ = false;
  uint64_t size_ = 0;
  uint64_t bytes_read_ = 0;
  std::string peeked_;
  size_t peeked_used_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace offcenter::cli
