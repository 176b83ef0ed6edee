#include "offcenter/cli/input/text_stream.h"

#include <algorithm>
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
    {"\xff\xfe\0\0"sv, "UTF-32; save it as UTF-8"},
    {"\0\0\xfe\xff"sv, "UTF-32; save it as UTF-8"},
};

constexpr std::pair<std::string_view, std::string_view> kReplacements[] = {
    {"\u2212", "-"},
    {"\u2013", "-"},
    {"\ufeff", ""},
    {"\u200b", ""},
    {"\u200e", ""},
    {"\u200f", ""},
    {"\u00a0", "\x1f"},
    {"\u2009", "\x1f"},
    {"\u202f", "\x1f"},
    {"\u2007", "\x1f"},
    {"\u3000", " "},
    {"\u2028", "\n"},
    {"\u0085", "\n"},
    {"\u201c", "\""},
    {"\u201d", "\""},
    {"\u22c5", "*"},
    // The pieces that Sage and SymPy draw a matrix with.
    {"\u23a1", "["},
    {"\u23a2", "["},
    {"\u23a3", "["},
    {"\u23a4", "]"},
    {"\u23a5", "]"},
    {"\u23a6", "]"},
    {"\u239b", "["},
    {"\u239c", "["},
    {"\u239d", "["},
    {"\u239e", "]"},
    {"\u239f", "]"},
    {"\u23a0", "]"},
    {"\u2502", "|"},
    {"\u2500", "-"},
    {"\u253c", "+"},
};

bool IsPlain(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= c;
  return bits < 0x80 && text.find('\r') == std::string_view::npos;
}

}  // namespace

TextStream::TextStream(InputFile& file) : file_(file), block_(kBlockSize, '\0') {
  const std::string start(file.Peek(2));
  for (const auto& [magic, description] : kForeignFormats) {
    if (magic.substr(0, 2) == start && file.Peek(magic.size()) == magic) {
      file.Refuse(0, "this file is " + std::string(description));
    }
  }
  if (start.size() < 2) return;
  if (start == "\xff\xfe" || start == "\x12\x22" || (start[0] != 0 && start[1] == 0)) {
    encoding_ = Encoding::kUtf16Little;
  } else if (start == "\xfe\xff" || start == "\x22\x12" || (start[0] == 0 && start[1] != 0)) {
    encoding_ = Encoding::kUtf16Big;
  }
}

// Surrogates are encoded one by one: they can stand only in headers and comments, which are skipped.
void TextStream::DecodeUtf16(std::string_view bytes) {
  const std::string units = odd_byte_.append(bytes);
  const size_t low = encoding_ == Encoding::kUtf16Little ? 0 : 1;
  for (size_t i = 0; i + 1 < units.size(); i += 2) {
    const unsigned unit = static_cast<uint8_t>(units[i + low]) | static_cast<uint8_t>(units[i + 1 - low])
                                                                     << 8;
    if (unit < 0x80) {
      decoded_ += static_cast<char>(unit);
      continue;
    }
    if (unit < 0x800) {
      decoded_ += static_cast<char>(0xc0 | unit >> 6);
    } else {
      decoded_ += static_cast<char>(0xe0 | unit >> 12);
      decoded_ += static_cast<char>(0x80 | (unit >> 6 & 0x3f));
    }
    decoded_ += static_cast<char>(0x80 | (unit & 0x3f));
  }
  odd_byte_ = units.substr(units.size() / 2 * 2);
}

void TextStream::Normalize(bool at_end) {
  std::string_view rest = decoded_;
  if (!after_return_ && IsPlain(rest)) text_ += std::exchange(rest, {});
  while (!rest.empty()) {
    const char c = rest.front();
    size_t used = 1;
    if (static_cast<uint8_t>(c) < 0x80) {
      if (c != '\n' || !after_return_) text_ += c == '\r' ? '\n' : c;
    } else {
      const auto begun = [&](const auto& entry) {
        return entry.first.starts_with(rest.substr(0, entry.first.size()));
      };
      const auto* entry = std::find_if(std::begin(kReplacements), std::end(kReplacements), begun);
      if (entry != std::end(kReplacements) && rest.size() >= entry->first.size()) {
        text_ += entry->second;
        used = entry->first.size();
      } else if (entry != std::end(kReplacements) && !at_end) {
        break;  // the character may go on in the next block
      } else {
        text_ += c;
      }
    }
    after_return_ = c == '\r';
    rest.remove_prefix(used);
  }
  decoded_.erase(0, decoded_.size() - rest.size());
}

bool TextStream::Extend() {
  text_.erase(0, std::exchange(next_, 0));
  const size_t before = text_.size();
  while (text_.size() == before) {
    const std::string_view bytes(block_.data(), file_.ReadSome(block_));
    if (encoding_ == Encoding::kBytes) {
      decoded_ += bytes;
    } else {
      DecodeUtf16(bytes);
    }
    Normalize(bytes.empty());
    if (bytes.empty()) {
      if (!odd_byte_.empty()) file_.Refuse(0, "the UTF-16 text ends in the middle of a character");
      break;
    }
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
