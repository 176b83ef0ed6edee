// Bytes as text: UTF-8, or the UTF-16 or UTF-32 that a byte-order mark announces. Nothing is guessed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace offcenter {

// Gives UTF-8 without the mark. UTF-8 is not checked, and a broken character of another encoding becomes
// U+FFFD, so that a parser meets either at its place. Throws SystemError if iconv lacks the encoding.
class TextDecoder {
 public:
  TextDecoder() = default;
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;
  ~TextDecoder();

  // Appends to `text`. The pieces may be cut anywhere.
  void Decode(std::string_view piece, bool is_last, std::string& text);

 private:
  // Both return the bytes that they have not used.
  std::string_view Start(std::string_view bytes);
  std::string_view Convert(std::string_view bytes, bool is_last, std::string& text);

  bool started_ = false;
  void* converter_ = nullptr;  // none for UTF-8
  size_t unit_size_ = 1;
  std::string held_;  // the start of a mark or of a character
};

// The same for a whole file. The result points into `bytes` if they are UTF-8, and else into `storage`.
std::string_view DecodeText(std::string_view bytes, std::string& storage);

bool HasByteOrderMark(std::string_view bytes);
// How many bytes at the start are valid UTF-8.
size_t ValidUtf8Length(std::string_view bytes);

// Two lowercase digits for each byte.
std::string ToHex(std::span<const uint8_t> bytes);

// Such as "line 3, column 2".
std::string LineAndColumn(std::string_view text, size_t offset);

namespace internal {

[[gnu::format(printf, 1, 2)]] std::string Printed(const char* format, ...);

}  // namespace internal
}  // namespace offcenter
