#include "offcenter/formats/armor.h"

#include <sodium.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "offcenter/formats/pkcs8.h"
#include "offcenter/formats/text.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

constexpr const char* kBlank = " \t\r\n";
constexpr const char* kInBase64 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+/-_ \t\r\n";

std::string_view Trimmed(std::string_view text, const char* junk = kBlank) {
  text.remove_prefix(std::min(text.find_first_not_of(junk), text.size()));
  return text.substr(0, text.find_last_not_of(junk) + 1);
}

uint8_t* Room(SecretText& bytes) { return reinterpret_cast<uint8_t*>(bytes.data()); }

std::optional<SecretText> WholeBase64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  Spelled spelled = FromBase64(text);
  if (spelled.used < text.size() || spelled.is_cut) return std::nullopt;
  return std::move(spelled.bytes);
}

std::string_view TheOnly(const std::vector<std::string_view>& keys, const std::string& kind) {
  if (keys.size() == 1) return keys[0];
  throw ParseError("the file holds " + std::to_string(keys.size()) + " secret keys; keep the " + kind +
                   " of one");
}

constexpr std::string_view kBegin = "-----BEGIN ";

SecretText FromPem(std::string_view text) {
  std::vector<std::string_view> keys;
  for (size_t begin = text.find(kBegin); begin != std::string_view::npos; begin = text.find(kBegin, begin)) {
    const size_t label_end = text.find("-----", begin += kBegin.size());
    const size_t end =
        label_end == std::string_view::npos ? std::string_view::npos : text.find("-----END ", label_end + 5);
    if (end == std::string_view::npos) throw ParseError("the key's PEM block has no END line");
    const std::string_view label = text.substr(begin, label_end - begin);
    const std::string_view body = text.substr(label_end + 5, end - label_end - 5);
    if (Has(label, "ENCRYPTED") || Has(body, "4,ENCRYPTED")) throw ParseError(kEncryptedKey);
    if (Has(label, "PRIVATE") || Has(label, "SECRET")) keys.push_back(body);
    begin = end;
  }
  if (keys.empty())
    throw ParseError(
        "expected a PEM block of a PRIVATE or SECRET key, found only others, as of a public key");
  std::optional<SecretText> bytes = WholeBase64(TheOnly(keys, "PEM block"));
  if (!bytes) throw ParseError("the key's PEM block is not base64");
  return *std::move(bytes);
}

// The values of the lines "name = value".
std::vector<std::string_view> Values(std::string_view text, std::string_view name) {
  std::vector<std::string_view> values;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = text.substr(start, end - start);
    const size_t sign = line.find('=');
    if (sign != std::string_view::npos && Trimmed(line.substr(0, sign)) == name)
      values.push_back(line.substr(sign + 1));
    start = end + 1;
  }
  return values;
}

// It quotes no letter or digit, as those may be secret. `part` lies in `text`.
std::string FirstStray(std::string_view text, std::string_view part) {
  const size_t stray = part.find_first_not_of(std::string(kInBase64) + "=:,");
  if (stray == std::string_view::npos) return part.empty() ? "nothing" : "text that is none of them";
  const char c = part[stray];
  return (c > ' ' && c <= '~' ? std::string{'\'', c, '\''} : "another character") +
         (c == '{' ? " without a quoted name" : "") + " at " +
         LineAndColumn(text, &part[stray] - text.data());
}

}  // namespace

Spelled FromHex(std::string_view text) {
  SecretText digits;
  size_t i = 0;
  for (; i < text.size(); ++i) {
    if (text.substr(i, 2) == "0x" || text.substr(i, 2) == "0X") {
      ++i;
    } else if (Has(kHexDigits, text.substr(i, 1))) {
      digits += text[i];
    } else if (!Has(" \t\r\n:,", text.substr(i, 1))) {
      break;
    }
  }
  SecretText bytes(digits.size() / 2, '\0');
  sodium_hex2bin(Room(bytes), bytes.size(), digits.data(), 2 * bytes.size(), nullptr, nullptr, nullptr);
  return {std::move(bytes), i, digits.size() % 2 != 0};
}

Spelled FromBase64(std::string_view text) {
  text = text.substr(0, text.find_first_not_of(kInBase64));
  SecretText digits;
  for (const char c : text) {
    if (c > ' ') digits += c == '-' ? '+' : c == '_' ? '/' : c;
  }
  const size_t count = digits.size();
  digits.append(-count % 4, 'A');
  SecretText bytes(digits.size(), '\0');
  sodium_base642bin(Room(bytes), bytes.size(), digits.data(), digits.size(), nullptr, nullptr, nullptr,
                    sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
  const bool is_cut = count % 4 == 1 || bytes[count * 3 / 4] != 0;
  bytes.resize(count * 3 / 4);
  return {std::move(bytes), text.size(), is_cut};
}

SecretText WithoutArmor(std::string_view text) {
  if (Has(text, kBegin)) return FromPem(text);
  std::string_view key = text;
  if (const std::vector<std::string_view> keys = Values(text, "sk"); !keys.empty()) {
    key = TheOnly(keys, "line 'sk = ...'");
  } else if (!Values(text, "pk").empty()) {
    throw ParseError("expected a line 'sk = ...', found only that of a public key");
  }
  key = Trimmed(key, " \t\r\n\"'");
  Spelled hex = FromHex(key);
  if (hex.used == key.size() && hex.is_cut)
    throw ParseError("expected two hex digits for each byte of the key, found an odd number of them");
  std::optional<SecretText> bytes = hex.used == key.size() ? std::move(hex.bytes) : WholeBase64(key);
  if (bytes && !bytes->empty()) return *std::move(bytes);
  throw ParseError(
      "expected a JSON object, or a Falcon key in hex, base64 or PEM and nothing around it, found " +
      FirstStray(text, key));
}

}  // namespace offcenter::internal
