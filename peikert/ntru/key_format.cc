// Tells the forms of a secret key apart.
#include "offcenter/peikert/ntru/key_format.h"

#include <algorithm>

#include "offcenter/formats/armor.h"
#include "offcenter/formats/pkcs8.h"
#include "offcenter/formats/text.h"
#include "offcenter/peikert/ntru/key_falcon.h"
#include "offcenter/peikert/trapdoor/key_fields.h"

namespace offcenter {
namespace {

bool IsBinary(std::string_view bytes) {
  // A key without its first byte may start as a mark does, but does not go on in ASCII.
  if (HasByteOrderMark(bytes)) {
    return internal::HasHeadlessFalconSize(bytes) &&
           std::ranges::any_of(bytes.substr(4, 32), [](unsigned char c) { return c >= 0x80; });
  }
  // Only a tiny key has a fair chance to hold no control character.
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\r' && c != '\n'; };
  return std::ranges::any_of(bytes.substr(0, 256), is_control) ||
         (bytes.size() < 128 && internal::HasFalconSize(bytes));
}

NtruKey FromBinary(std::string_view bytes, std::string_view where) {
  const std::optional<internal::SecretText> inner = internal::WithoutPkcs8(bytes);
  return inner ? internal::FromAnyFalcon(*inner, "inside PKCS#8") : internal::FromAnyFalcon(bytes, where);
}

}  // namespace

NtruKey ParseNtruKey(std::string_view bytes) {
  if (std::optional<NtruKey> key = internal::RawFalconKey(bytes)) return *key;
  // That reader names the limit too.
  if (bytes.size() > kMaxNtruKeyBytes || internal::StartsAsJson(bytes)) return NtruKeyFromJson(bytes);
  if (IsBinary(bytes)) return FromBinary(bytes, "that are not text in UTF-8 or with a byte-order mark");
  internal::WipedString storage;
  return FromBinary(internal::WithoutArmor(DecodeText(bytes, storage)), "in hex or base64");
}

}  // namespace offcenter
