#include "offcenter/formats/text.h"

#include <sodium.h>

#include <algorithm>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "offcenter/sampler/core/error.h"

// The C library's. In a Conda environment <iconv.h> is GNU libiconv's, which every program would have to
// link.
extern "C" {
void* iconv_open(const char* to, const char* from);
size_t iconv(void* converter, char** in, size_t* in_left, char** out, size_t* out_left);
int iconv_close(void* converter);
}

namespace offcenter {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  const char* name;  // none for UTF-8
};

// The first that fits counts, as one mark starts with another.
constexpr Encoding kEncodings[] = {
    {"\xff\xfe\0\0"sv, "UTF-32LE"}, {"\0\0\xfe\xff"sv, "UTF-32BE"}, {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},       {"\xef\xbb\xbf", nullptr},      {"", nullptr},
};

const Encoding& EncodingOf(std::string_view bytes) {
  return *std::ranges::find_if(kEncodings, [&](const Encoding& one) { return bytes.starts_with(one.mark); });
}

void* OpenConverter(const char* to, const char* from) {
  void* converter = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(converter) != -1) return converter;
  throw SystemError(std::string("cannot convert ") + from + " to " + to + ": " + std::strerror(errno));
}

bool IsPartOfMark(std::string_view bytes) {
  return std::ranges::any_of(kEncodings, [&](const Encoding& one) {
    return bytes.size() < one.mark.size() && one.mark.starts_with(bytes);
  });
}

}  // namespace

TextDecoder::~TextDecoder() {
  if (converter_ != nullptr) iconv_close(converter_);
}

void TextDecoder::Decode(std::string_view piece, bool is_last, std::string& text) {
  if (!held_.empty()) piece = held_.append(piece);
  if (!started_ && (is_last || !IsPartOfMark(piece))) piece = Start(piece);
  held_ = std::string(started_ ? Convert(piece, is_last, text) : piece);
}

std::string_view TextDecoder::Start(std::string_view bytes) {
  const Encoding& encoding = EncodingOf(bytes);
  if (encoding.name != nullptr) {
    converter_ = OpenConverter("UTF-8", encoding.name);
    unit_size_ = encoding.mark.size();
  }
  started_ = true;
  return bytes.substr(encoding.mark.size());
}

std::string_view TextDecoder::Convert(std::string_view bytes, bool is_last, std::string& text) {
  if (converter_ == nullptr) {
    text += bytes;
    return {};
  }
  while (!bytes.empty()) {
    char block[4096];
    char* in = const_cast<char*>(bytes.data());
    char* out = block;
    size_t left = std::min(bytes.size(), sizeof block / 2);  // so that the result fits
    size_t room = sizeof block;
    iconv(converter_, &in, &left, &out, &room);
    const bool is_cut = errno == EINVAL;
    text.append(block, out);
    size_t used = in - bytes.data();
    if (used == 0) {
      if (is_cut && !is_last) break;
      text += "\xef\xbf\xbd";
      used = std::min(unit_size_, bytes.size());
    }
    bytes.remove_prefix(used);
  }
  return bytes;
}

std::string_view DecodeText(std::string_view bytes, std::string& storage) {
  const Encoding& encoding = EncodingOf(bytes);
  if (encoding.name == nullptr) return bytes.substr(encoding.mark.size());
  storage.clear();
  storage.reserve(2 * bytes.size() + 3);  // so that no part of a key is left behind as it grows
  TextDecoder().Decode(bytes, true, storage);
  return storage;
}

size_t ValidUtf8Length(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; })) return bytes.size();
  void* converter = OpenConverter("UTF-16LE", "UTF-8");
  std::string room(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = room.data();
  size_t in_left = bytes.size();
  size_t out_left = room.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  return bytes.size() - in_left;
}

bool HasByteOrderMark(std::string_view bytes) { return !EncodingOf(bytes).mark.empty(); }

std::string ToHex(std::span<const uint8_t> bytes) {
  std::string text(2 * bytes.size(), '\0');
  sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
  return text;
}

std::string LineAndColumn(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
  return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
         std::to_string(std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1);
}

std::string internal::Printed(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text(std::vsnprintf(nullptr, 0, format, arguments), '\0');
  va_end(arguments);
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  return text;
}

}  // namespace offcenter
