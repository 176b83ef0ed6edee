#include "offcenter/peikert/ntru/wrapping/armor.h"

#include <sodium.h>

#include <algorithm>
#include <vector>

#include "offcenter/peikert/ntru/wrapping/pkcs8.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr const char* kBlank = " \t\r\n";

std::string_view Trimmed(std::string_view text, const char* junk = kBlank) {
  text.remove_prefix(std::min(text.find_first_not_of(junk), text.size()));
  return text.substr(0, text.find_last_not_of(junk) + 1);
}

bool Has(std::string_view text, std::string_view part) { return text.find(part) != kNone; }

uint8_t* Room(std::string& bytes) { return reinterpret_cast<uint8_t*>(bytes.data()); }

// Also as 59:0a:… and 0x59, 0x0a, ….
std::optional<std::string> FromHex(std::string_view text) {
  std::string digits;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "0x" || text.substr(i, 2) == "0X") {
      ++i;
    } else if (!Has(" \t\r\n:,", text.substr(i, 1))) {
      digits += text[i];
    }
  }
  if (digits.find_first_not_of("0123456789abcdefABCDEF") != kNone) return std::nullopt;
  std::string bytes(digits.size() / 2, '\0');
  if (sodium_hex2bin(Room(bytes), bytes.size(), digits.data(), digits.size(), nullptr, nullptr, nullptr) !=
      0) {
    throw ParseError("the key has an odd number of hex digits; it may be cut short");
  }
  return bytes;
}

std::optional<std::string> FromBase64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  std::string bytes(text.size(), '\0');
  size_t size = 0;
  for (const int variant :
       {sodium_base64_VARIANT_ORIGINAL_NO_PADDING, sodium_base64_VARIANT_URLSAFE_NO_PADDING}) {
    if (sodium_base642bin(Room(bytes), bytes.size(), text.data(), text.size(), kBlank, &size, nullptr,
                          variant) == 0) {
      bytes.resize(size);
      return bytes;
    }
  }
  return std::nullopt;
}

std::string_view TheOnly(const std::vector<std::string_view>& keys, const std::string& kind) {
  if (keys.size() == 1) return keys[0];
  throw ParseError("the file holds " + std::to_string(keys.size()) + " secret keys; keep the " + kind +
                   " of one");
}

constexpr std::string_view kBegin = "-----BEGIN ";

std::string FromPem(std::string_view text) {
  std::vector<std::string_view> keys;
  for (size_t begin = text.find(kBegin); begin != kNone; begin = text.find(kBegin, begin)) {
    const size_t label_end = text.find("-----", begin += kBegin.size());
    const size_t end = label_end == kNone ? kNone : text.find("-----END ", label_end + 5);
    if (end == kNone) throw ParseError("the key's PEM block has no END line; it may be cut short");
    const std::string_view label = text.substr(begin, label_end - begin);
    const std::string_view body = text.substr(label_end + 5, end - label_end - 5);
    if (Has(label, "ENCRYPTED") || Has(body, "4,ENCRYPTED")) throw ParseError(kEncryptedKey);
    if (Has(label, "PRIVATE") || Has(label, "SECRET")) keys.push_back(body);
    begin = end;
  }
  if (keys.empty())
    throw ParseError("this PEM file holds only a public key or a certificate, and the secret key is needed");
  std::optional<std::string> bytes = FromBase64(TheOnly(keys, "PEM block"));
  if (!bytes) throw ParseError("the key's PEM block is damaged: it is not base64");
  return *std::move(bytes);
}

// The values of the lines "name = value".
std::vector<std::string_view> Values(std::string_view text, std::string_view name) {
  std::vector<std::string_view> values;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = text.substr(start, end - start);
    const size_t sign = line.find('=');
    if (sign != kNone && Trimmed(line.substr(0, sign)) == name) values.push_back(line.substr(sign + 1));
    start = end + 1;
  }
  return values;
}

}  // namespace

std::optional<std::string> WithoutArmor(std::string_view text) {
  if (Has(text, kBegin)) return FromPem(text);
  if (const std::vector<std::string_view> keys = Values(text, "sk"); !keys.empty()) {
    text = TheOnly(keys, "line 'sk = ...'");
  } else if (Has(text, "pk = ")) {
    throw ParseError("this file holds only a public key, and the secret key is needed: the line 'sk = ...'");
  }
  // Anything shorter than the least key is rather a mistake in JSON.
  constexpr size_t kLeastSize = 10;
  text = Trimmed(text, " \t\r\n\"'");
  if (text.size() < kLeastSize) return std::nullopt;
  std::optional<std::string> bytes = FromHex(text);
  return bytes ? std::move(bytes) : FromBase64(text);
}

}  // namespace offcenter::internal
