// Tells the forms of a secret key apart.
#include "offcenter/peikert/ntru/key_format.h"

#include <algorithm>

#include "offcenter/peikert/ntru/key_falcon.h"
#include "offcenter/peikert/ntru/wrapping/armor.h"
#include "offcenter/peikert/ntru/wrapping/pkcs8.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

constexpr const char* kBlank = " \t\r\n";

bool IsText(std::string_view bytes) {
  return std::ranges::all_of(bytes,
                             [](unsigned char c) { return c >= ' ' || c == '\t' || c == '\r' || c == '\n'; });
}

std::string_view WithoutBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
}

NtruKey FromBinary(std::string_view bytes, const std::string& form) {
  const std::optional<std::string> inner = internal::WithoutPkcs8(bytes);
  if (inner) bytes = *inner;
  if (std::optional<NtruKey> key = internal::FromAnyFalcon(bytes)) return *std::move(key);
  throw ParseError("the key is not JSON, and the " + std::to_string(bytes.size()) + " bytes " +
                   (inner ? "in its PKCS#8 form" : form) +
                   " are no Falcon secret key, which has 1281 at N = 512 and 2305 at N = 1024");
}

}  // namespace

NtruKey ParseNtruKey(std::string_view bytes) {
  const std::string_view text = WithoutBlanks(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
  const bool is_object = text.starts_with('{') && WithoutBlanks(text.substr(1)).starts_with('"');
  // Base64 may start as a key does. Only a tiny key has a fair chance to hold no control character.
  const bool is_raw = internal::HasFalconSize(bytes) && (bytes.size() < 128 || !IsText(bytes));
  if (is_raw) return NtruKeyFromFalcon(bytes);
  if (is_object || bytes.size() > kMaxNtruKeyBytes) return NtruKeyFromJson(bytes);
  if (!IsText(bytes)) return FromBinary(bytes, "that it has");
  if (const std::optional<std::string> decoded = internal::WithoutArmor(text))
    return FromBinary(*decoded, "that its text spells");
  if (text.size() < 16 || text.find_first_of("{[") != std::string_view::npos) return NtruKeyFromJson(bytes);
  throw ParseError(
      "the key is not JSON, nor a Falcon key in hex, base64 or PEM; it may be damaged or cut short");
}

}  // namespace offcenter
