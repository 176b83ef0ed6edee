#include "offcenter/formats/pkcs8.h"

#include <cstdint>
#include <vector>

#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

constexpr char kInteger = 0x02;
constexpr char kBits = 0x03;
constexpr char kOctets = 0x04;
constexpr char kIdentifier = 0x06;
constexpr char kSequence = 0x30;

struct Elements {
  bool Are(std::initializer_list<char> wanted) const { return tags == std::string(wanted); }
  bool StartWith(std::initializer_list<char> wanted) const { return tags.starts_with(std::string(wanted)); }

  std::string tags;
  std::vector<std::string_view> contents;
};

// None unless they fill the bytes exactly.
Elements Split(std::string_view bytes) {
  constexpr size_t kMost = 16;
  Elements elements;
  while (!bytes.empty()) {
    if (bytes.size() < 2 || elements.tags.size() == kMost) return {};
    size_t size = static_cast<uint8_t>(bytes[1]);
    size_t start = 2;
    if (size >= 0x80) {
      start += size - 0x80;
      if (start > 6 || start > bytes.size()) return {};
      size = 0;
      for (size_t i = 2; i < start; ++i) size = size << 8 | static_cast<uint8_t>(bytes[i]);
    }
    if (size > bytes.size() - start) return {};
    elements.tags += bytes[0];
    elements.contents.push_back(bytes.substr(start, size));
    bytes.remove_prefix(start + size);
  }
  return elements;
}

Elements InSequence(std::string_view bytes) {
  const Elements outer = Split(bytes);
  return outer.Are({kSequence}) ? Split(outer.contents[0]) : Elements();
}

}  // namespace

bool StartsAsPkcs8(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (InSequence(bytes).StartWith({kInteger, kSequence, kOctets})) return true;
  // A version and then an algorithm, or the algorithm PBES2.
  const auto has = [&](std::string_view part) { return bytes.substr(0, 20).find(part) != bytes.npos; };
  return bytes.starts_with(kSequence) &&
         (has("\2\1\0\x30"sv) || has("\2\1\1\x30") || has("\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d"));
}

std::optional<SecretText> WithoutPkcs8(std::string_view bytes) {
  const Elements info = InSequence(bytes);
  if (info.Are({kSequence, kBits}) || info.Are({kSequence, kSequence, kBits})) {
    throw ParseError("this is a public key or a certificate, and the secret key is needed");
  }
  if (info.Are({kSequence, kOctets}) && info.contents[0].starts_with(kIdentifier))
    throw ParseError(kEncryptedKey);
  if (!info.StartWith({kInteger, kSequence, kOctets})) {
    // A long sequence that starts with a version and an algorithm.
    if (bytes.size() > 7 && bytes.starts_with("\x30\x82") && bytes.substr(4, 2) == "\x02\x01" &&
        bytes[7] == kSequence) {
      throw ParseError("expected one key in PKCS#8, found " + std::to_string(bytes.size()) +
                       " bytes that start as one, but do not have the lengths and fields that it announces");
    }
    return std::nullopt;
  }
  // OpenSSL's oqs-provider wraps the key once more, and Bouncy Castle lists a version, f, g and F.
  const std::string_view key = info.contents[2];
  if (const Elements inner = Split(key); inner.Are({kOctets})) return SecretText(inner.contents[0]);
  if (const Elements parts = InSequence(key); parts.StartWith({kInteger, kOctets, kOctets, kOctets})) {
    return SecretText(parts.contents[1]).append(parts.contents[2]).append(parts.contents[3]);
  }
  return SecretText(key);
}

}  // namespace offcenter::internal
