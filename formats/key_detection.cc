#include "offcenter/formats/key_detection.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string_view>
#include <system_error>

#include "offcenter/formats/armor.h"
#include "offcenter/formats/falcon.h"
#include "offcenter/formats/pkcs8.h"

namespace offcenter::internal {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kBlockSize = size_t{1} << 16;

bool IsIn(char c, std::string_view set) { return set.find(c) != kNone; }

bool ReadBlock(int descriptor, off_t offset, SecretText& block) {
  block.resize(kBlockSize);
  ssize_t size = 0;
  while ((size = pread(descriptor, block.data(), block.size(), offset)) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
  block.resize(size);
  return size > 0;
}

// Visible ASCII but for quotes, which is the same in UTF-8, UTF-16 and UTF-32, and in any layout.
void AppendVisible(std::string_view bytes, SecretText& text) {
  for (const char c : bytes) {
    if (c > ' ' && c <= '~' && c != '"' && c != '\'') text += c;
  }
}

// One of JSON's lists f, g, F, G and R, or one whose name is an escaped letter.
bool HasSecretField(std::string_view text) {
  for (size_t i = text.find(":[", 2); i != kNone && i + 2 < text.size(); i = text.find(":[", i + 1)) {
    const bool named = (IsIn(text[i - 2], "{,") && IsIn(text[i - 1], "fgFGR")) ||
                       (i > 6 && text.substr(i - 6, 4) == "\\u00");
    if (named && IsIn(text[i + 2], "[+-.0123456789")) return true;
  }
  return false;
}

// R follows A, which may fill gigabytes.
bool HasLateSecretField(int descriptor) {
  constexpr size_t kOverlap = 4;
  SecretText block;
  SecretText visible;
  for (off_t offset = 0; ReadBlock(descriptor, offset, block); offset += std::ssize(block)) {
    visible.erase(0, visible.size() - std::min(visible.size(), kOverlap));
    AppendVisible(block, visible);
    if (HasSecretField(visible)) return true;
  }
  return false;
}

// Whether the first byte and the length are just those of a key.
bool HasFalconShape(std::string_view bytes) {
  const std::optional<size_t> announced = falcon::LogDegree(bytes, falcon::kSecretKeyTag);
  return (announced && falcon::Fits(bytes.substr(1), *announced)) || falcon::Fits(bytes, 9) ||
         falcon::Fits(bytes, 10);
}

// Either of the two is enough here, as the key may be damaged.
bool LooksLikeKey(std::string_view bytes) {
  constexpr size_t kShortest = 48;  // less is rather a seed or a digest
  constexpr size_t kLongest = 16384;
  if (HasFalconShape(bytes) || StartsAsPkcs8(bytes)) return true;
  const size_t size = bytes.size();
  if (size < kShortest || size > kLongest) return false;
  for (const size_t log_degree : {9, 10}) {
    const size_t secret = 1 + falcon::SecretSize(log_degree);
    const size_t pair = secret + 1 + falcon::PublicSize(log_degree);
    if (size == secret || size == pair || size + 1 == pair) return true;
    // A hybrid key ends with Falcon's.
    if (size > secret && falcon::LogDegree(bytes.substr(size - secret), falcon::kSecretKeyTag) == log_degree)
      return true;
  }
  return falcon::LogDegree(bytes, falcon::kSecretKeyTag).has_value();
}

// The bytes of a list in source code, whatever stands around and between them.
SecretText ListedBytes(std::string_view text) {
  SecretText digits;
  for (size_t i = text.find("0x"); i != kNone; i = text.find("0x", i + 2)) {
    if (std::min(text.find_first_not_of(kHexDigits, i + 2), text.size()) == i + 4)
      digits += text.substr(i + 2, 2);
  }
  return digits;
}

// Decimal numbers pass for hex or base64, and words for base64, so they need more.
bool SpellsKey(std::string_view text, bool is_prose) {
  const Spelled hex = FromHex(text);
  if (text.find_first_of("abcdefABCDEFxX") < hex.used && LooksLikeKey(hex.bytes)) return true;
  const Spelled base64 = FromBase64(text);
  if (text.find_first_not_of("+-0123456789abcdefABCDEF") >= base64.used) return false;
  return is_prose ? HasFalconShape(base64.bytes) || StartsAsPkcs8(base64.bytes) : LooksLikeKey(base64.bytes);
}

// PEM, and the line "sk = …" of a NIST response file.
bool HasSecretLabel(std::string_view text) {
  if (Has(text, "-----") && (Has(text, "PRIVATE") || Has(text, "SECRET"))) return true;
  for (size_t line = text.find("sk="); line != kNone; line = text.find("sk=", line + 3)) {
    const std::string_view value = text.substr(line + 3);
    if (FromHex(value).bytes.size() >= 8 || SpellsKey(value, false)) return true;
  }
  return false;
}

}  // namespace

bool HoldsSecretKey(int descriptor) {
  SecretText head;
  // The numbers of an array or of a saved sampler may spell anything.
  if (!ReadBlock(descriptor, 0, head) || head.starts_with("\x93NUMPY")) return false;
  constexpr size_t kFirstSection = 24;
  if (head.starts_with("\x89OFC")) return head.find("key", kFirstSection, 4) == kFirstSection;
  if (head.starts_with(kBinaryKeyMagic)) return head[kBinaryKeyMagic.size()] != 'p';
  SecretText text;
  AppendVisible(head, text);
  if (HasSecretField(text) || HasSecretLabel(text)) return true;
  const bool may_be_json = text.empty() || text.starts_with('{') || Has(text, "],[");
  if (may_be_json && HasLateSecretField(descriptor)) return true;
  const auto is_control = [](char c) { return c > 0 && c < ' ' && !IsIn(c, "\t\r\n"); };
  if (std::ranges::count_if(head, is_control) > std::ssize(head) / 100) return LooksLikeKey(head);
  // A tiny key may well have no control character.
  const auto is_foreign = [](unsigned char c) { return c == 0 || c > '~'; };
  if (StartsAsPkcs8(head) ||
      (head.size() < 128 && std::ranges::any_of(head, is_foreign) && HasFalconShape(head)))
    return true;
  return SpellsKey(text, std::ranges::count(head, ' ') > std::ssize(text) / 20) ||
         LooksLikeKey(FromHex(ListedBytes(text)).bytes);
}

}  // namespace offcenter::internal
