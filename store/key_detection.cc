#include "offcenter/store/key_detection.h"

#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>

#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::internal {
namespace {

using namespace std::string_view_literals;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kBlockSize = size_t{1} << 16;
constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

// Room for a block, or for what is made of one.
class Buffer {
 public:
  Buffer() { text.reserve(2 * kBlockSize); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    text.resize(text.capacity());
    Wipe(text.data(), text.size());
  }

  std::string text;
};

bool Has(std::string_view text, std::string_view part) { return text.find(part) != kNone; }
bool IsIn(char c, std::string_view set) { return set.find(c) != kNone; }

bool ReadBlock(int descriptor, off_t offset, std::string& block) {
  block.resize(kBlockSize);
  ssize_t size = 0;
  while ((size = pread(descriptor, block.data(), block.size(), offset)) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
  block.resize(size);
  return size > 0;
}

// Visible ASCII but for quotes, which is the same in UTF-8, UTF-16 and UTF-32, and in any layout.
void AppendVisible(std::string_view bytes, std::string& text) {
  for (const char c : bytes) {
    if (c > ' ' && c <= '~' && c != '"' && c != '\'') text += c;
  }
}

// One of JSON's lists f, g, F, G and R.
bool HasSecretField(std::string_view text) {
  for (size_t i = text.find(":[", 2); i != kNone && i + 2 < text.size(); i = text.find(":[", i + 1)) {
    if (IsIn(text[i - 2], "{,") && IsIn(text[i - 1], "fgFGR") && IsIn(text[i + 2], "[-0123456789"))
      return true;
  }
  return false;
}

// R follows A, which may fill gigabytes.
bool HasLateSecretField(int descriptor) {
  constexpr size_t kOverlap = 4;
  Buffer block;
  Buffer visible;
  for (off_t offset = 0; ReadBlock(descriptor, offset, block.text); offset += std::ssize(block.text)) {
    visible.text.erase(0, visible.text.size() - std::min(visible.text.size(), kOverlap));
    AppendVisible(block.text, visible.text);
    if (HasSecretField(visible.text)) return true;
  }
  return false;
}

// PEM, and the line "sk = …" of a NIST response file.
bool HasSecretLabel(std::string_view text) {
  if (Has(text, "-----") && (Has(text, "PRIVATE") || Has(text, "SECRET"))) return true;
  const size_t line = text.find("sk=");
  return line != kNone && text.size() > line + 19 && text.find_first_not_of(kHexDigits, line + 3) > line + 19;
}

bool LooksLikeKeyBytes(std::string_view bytes) {
  constexpr size_t kShortest = 48;  // less is rather a seed or a digest
  constexpr size_t kLongest = 16384;
  if (bytes.size() < kShortest || bytes.size() > kLongest) return false;
  // PKCS#8 starts with a version and an algorithm, or with the algorithm PBES2 if it is encrypted.
  const std::string_view start = bytes.substr(0, 20);
  if (start[0] == 0x30 && (Has(start, "\2\1\0\x30"sv) || Has(start, "\2\1\1\x30") ||
                           Has(start, "\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d"))) {
    return true;
  }
  if (start[0] >= 0x51 && start[0] <= 0x5a) return true;
  struct Falcon {
    char first_byte;
    size_t secret_size, public_size;
  };
  return std::ranges::any_of(
      std::initializer_list<Falcon>{{0x59, 1281, 897}, {0x5a, 2305, 1793}}, [&](const Falcon& falcon) {
        const size_t size = bytes.size();
        const size_t pair = falcon.secret_size + falcon.public_size;
        // Either key may lack its first byte, and a hybrid key ends with Falcon's.
        return size == falcon.secret_size || size + 1 == falcon.secret_size ||
               (size <= pair && size + 2 >= pair) ||
               (size > falcon.secret_size && bytes[size - falcon.secret_size] == falcon.first_byte);
      });
}

// Each decodes as far as the text is sound.
bool SpellsKeyInHex(std::string_view text) {
  Buffer digits;
  if (Has(text, "0x")) {  // a list of bytes, as in C
    for (size_t i = text.find("0x"); i != kNone; i = text.find("0x", i + 2)) {
      if (std::min(text.find_first_not_of(kHexDigits, i + 2), text.size()) == i + 4)
        digits.text += text.substr(i + 2, 2);
    }
  }
  if (digits.text.empty()) digits.text = text.substr(text.starts_with("0x") ? 2 : 0);
  Buffer bytes;
  bytes.text.resize(kBlockSize);
  size_t size = 0;
  const char* end = nullptr;
  const size_t sound = std::min(digits.text.find_first_not_of("0123456789abcdefABCDEF:"), digits.text.size());
  const std::string_view run = std::string_view(digits.text).substr(0, sound);
  if (run.find_first_of(kHexDigits.substr(10)) == kNone) return false;  // decimal numbers
  const size_t odd = (run.size() - std::ranges::count(run, ':')) % 2;
  return sodium_hex2bin(reinterpret_cast<uint8_t*>(bytes.text.data()), bytes.text.size(), run.data(),
                        run.size() - odd, ":", &size, &end) == 0 &&
         LooksLikeKeyBytes({bytes.text.data(), size});
}

bool SpellsKeyInBase64(std::string_view text) {
  Buffer digits;
  for (const char c : text) {
    if (!IsIn(c, "+/-_0123456789") && ((c | 32) < 'a' || (c | 32) > 'z')) break;
    digits.text += c == '-' ? '+' : c == '_' ? '/' : c;
  }
  if (digits.text.find_first_not_of("+0123456789abcdefABCDEF") == kNone) return false;  // numbers
  Buffer bytes;
  bytes.text.resize(kBlockSize);
  const size_t size = digits.text.size() * 3 / 4;
  digits.text.append(-digits.text.size() % 4, 'A');
  return sodium_base642bin(reinterpret_cast<uint8_t*>(bytes.text.data()), bytes.text.size(),
                           digits.text.data(), digits.text.size(), nullptr, nullptr, nullptr,
                           sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 &&
         LooksLikeKeyBytes({bytes.text.data(), size});
}

bool IsNtruKey(std::string_view bytes) {
  try {
    ParseNtruKey(bytes);
    return true;
  } catch (const InvalidArgument&) {
    return false;
  }
}

}  // namespace

bool HoldsSecretKey(int descriptor) {
  Buffer block;
  const std::string& head = block.text;
  // The numbers of an array or of a saved sampler may spell anything.
  if (!ReadBlock(descriptor, 0, block.text) || head.starts_with("\x93NUMPY")) return false;
  constexpr size_t kFirstSection = 24;
  if (head.starts_with("\x89OFC")) return head.find("key\0"sv, kFirstSection) == kFirstSection;
  Buffer visible;
  AppendVisible(head, visible.text);
  const std::string& text = visible.text;
  if (HasSecretField(text) || HasSecretLabel(text)) return true;
  const bool may_be_json = text.empty() || text.starts_with('{') || Has(text, "],[");
  if (may_be_json && HasLateSecretField(descriptor)) return true;
  if (IsNtruKey(head)) return true;
  const auto is_control = [](char c) { return c > 0 && c < ' ' && !IsIn(c, "\t\r\n"); };
  if (std::ranges::count_if(head, is_control) > std::ssize(head) / 100) return LooksLikeKeyBytes(head);
  const bool is_prose = std::ranges::count(head, ' ') > std::ssize(text) / 20;
  return IsNtruKey(text) || SpellsKeyInHex(text) || (!is_prose && SpellsKeyInBase64(text));
}

}  // namespace offcenter::internal
