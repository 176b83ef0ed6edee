#include "offcenter/cli/input/messages.h"

#include <algorithm>
#include <array>
#include <utility>

namespace offcenter::cli {
namespace {

constexpr size_t kMaxMessageBytes = size_t{1} << 24;

}  // namespace

bool MessageReader::Next(std::string& out) {
  size_t end = text_.find('\n', next_);
  while (end == std::string::npos && !ended_ && text_.size() - next_ <= kMaxMessageBytes) {
    text_.erase(0, std::exchange(next_, 0));
    const size_t searched = text_.size();
    std::array<char, 1 << 16> block;
    const size_t size = file_.ReadSome(block);
    ended_ = size == 0;
    decoder_.Decode({block.data(), size}, ended_, text_);
    end = text_.find('\n', searched);
  }
  if (next_ == text_.size()) {
    if (line_ == 0 && !std::exchange(noted_, true)) file_.Note(0, "there are no messages");
    return false;
  }
  end = std::min(end, text_.size());
  out.assign(text_, next_, end - next_);
  next_ = std::min(end + 1, text_.size());
  ++line_;
  if (out.ends_with('\r')) out.pop_back();
  if (out.size() > kMaxMessageBytes) file_.Refuse(line_, "a message has at most 16 MiB; give its hash");
  // Other bytes would name another identity than the same text does in a program.
  const size_t sound = std::min(ValidUtf8Length(out), out.find_first_of(std::string_view("\0\r", 2)));
  if (sound < out.size()) {
    file_.Unexpected({line_, sound + 1}, "a line of UTF-8, or text with a byte-order mark",
                     "the byte " + std::to_string(static_cast<uint8_t>(out[sound])));
  }
  if ((out.empty() || out.front() == ' ' || out.back() == ' ') && !std::exchange(noted_, true))
    file_.Note(line_,
               out.empty() ? "an empty line is a message too" : "spaces at a message's ends are part of it");
  last_size_ = out.size();
  return true;
}

}  // namespace offcenter::cli
