// A Falcon key in PKCS#8 (RFC 5958). Internal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace offcenter::internal {

inline constexpr const char* kEncryptedKey = "the key is encrypted; decrypt it first, as with openssl pkey";

// What the field privateKey holds, or nothing if the bytes are no key in DER. Falcon's object identifiers are
// provisional and many, so that is left for the key's own equation to check. Throws ParseError for a key
// that is public, encrypted or malformed.
std::optional<std::string> WithoutPkcs8(std::string_view bytes);

}  // namespace offcenter::internal
