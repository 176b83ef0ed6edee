#include "offcenter/cli/input/text_stream.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace offcenter::cli {
namespace {

using namespace std::string_view_literals;

constexpr size_t kBlockSize = 1 << 16;

constexpr std::pair<std::string_view, std::string_view> kForeignFormats[] = {
    {"PK\3\4", "a workbook or a zip archive; save it as CSV, or with numpy.save"},
    {"\xd0\xcf\x11\xe0", "a workbook; save it as CSV"},
    {"\x1f\x8b", "compressed; pipe it through zcat, and name the file -"},
};

// Any character on the left stands for the text on the right. Sage and SymPy draw a matrix with the last
// five.
constexpr std::pair<std::string_view, std::string_view> kReplacements[] = {
    {"\u2212\u2013", "-"},
    {"\ufeff\u200b\u200e\u200f", ""},
    {"\u00a0\u2009\u202f\u2007", "\x1f"},
    {"\u3000", " "},
    {"\u2028\u0085", "\n"},
    {"\u201c\u201d", "\""},
    {"\u22c5", "*"},
    {"⎡⎢⎣⎛⎜⎝", "["},
    {"⎤⎥⎦⎞⎟⎠", "]"},
    {"│", "|"},
    {"─", "-"},
    {"┼", "+"}};

bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= c;
  return bits < 0x80;
}

}  // namespace

TextStream::TextStream(InputFile& file) : file_(file), block_(kBlockSize, '\0') {
  const std::string start(file.Peek(2));
  for (const auto& [magic, description] : kForeignFormats) {
    if (magic.substr(0, 2) == start && file.Peek(magic.size()) == magic) {
      file.Refuse(0, "this file is " + std::string(description));
    }
  }
}

void TextStream::Normalize(bool at_end) {
  std::string_view rest = decoded_;
  const bool is_ascii = IsAscii(rest);
  while (!rest.empty()) {
    if (is_ascii && !after_return_ && rest.front() != '\r') {
      const std::string_view run = rest.substr(0, rest.find('\r'));
      text_ += run;
      rest.remove_prefix(run.size());
      continue;
    }
    const char c = rest.front();
    size_t used = std::max(1, std::countl_one(static_cast<uint8_t>(c)));  // the size of a character in UTF-8
    if (used > rest.size() && !at_end) break;
    const auto holds = [&](const auto& entry) { return entry.first.find(rest.substr(0, used)) != rest.npos; };
    const auto* entry = used == 1 || used > rest.size() ? std::end(kReplacements)
                                                        : std::ranges::find_if(kReplacements, holds);
    if (entry != std::end(kReplacements)) {
      text_ += entry->second;
    } else {
      if (c != '\n' || !after_return_) text_ += c == '\r' ? '\n' : c;
      used = 1;
    }
    after_return_ = c == '\r';
    rest.remove_prefix(used);
  }
  decoded_.erase(0, decoded_.size() - rest.size());
}

bool TextStream::Extend() {
  dropped_ += next_;
  text_.erase(0, std::exchange(next_, 0));
  const size_t before = text_.size();
  while (text_.size() == before) {
    const std::string_view bytes(block_.data(), file_.ReadSome(block_));
    decoder_.Decode(bytes, bytes.empty(), decoded_);
    Normalize(bytes.empty());
    if (bytes.empty()) break;
  }
  return text_.size() > before;
}

std::string_view TextStream::PeekLine(size_t limit) {
  for (bool more = true;; more = Extend()) {
    const std::string_view text = std::string_view(text_).substr(next_, limit);
    const size_t end = text.find('\n');
    if (end != std::string_view::npos || text.size() == limit || !more) return text.substr(0, end);
  }
}

void TextStream::SkipLine() {
  for (std::string_view text = Available(); !text.empty(); text = Available()) {
    const size_t end = text.find_first_of("\n\0"sv);  // a NUL is left for the caller to refuse
    Skip(std::min(end, text.size()));
    if (end != std::string_view::npos) return;
  }
}

bool TextStream::Ready() const {
  for (size_t i = next_; i < text_.size(); ++i) {
    if (text_[i] != ' ' && text_[i] != '\n') return true;
  }
  return file_.Ready();
}

}  // namespace offcenter::cli
