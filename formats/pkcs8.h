// A Falcon key in PKCS#8 (RFC 5958). Internal.
#pragma once

#include <optional>
#include <string_view>

#include "offcenter/formats/armor.h"

namespace offcenter::internal {

inline constexpr const char* kEncryptedKey = "the key is encrypted; decrypt it first, as with openssl pkey";

// Whether the bytes start as a secret key in DER does, be it encrypted or damaged further on.
bool StartsAsPkcs8(std::string_view bytes);

// What the field privateKey holds, or nothing if the bytes are no key in DER. Falcon's object identifiers are
// provisional and many, so that is left for the key's own equation to check. Throws ParseError for a key
// that is public, encrypted or malformed.
std::optional<SecretText> WithoutPkcs8(std::string_view bytes);

}  // namespace offcenter::internal
