// Falcon's secret key in the forms that its implementations hand out. Internal.
#pragma once

#include <string_view>

#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter::internal {

// Whether the first byte announces a secret or a public key of this very length.
bool HasFalconSize(std::string_view bytes);
// Whether the length is that of a key without its first byte, at N = 512 or 1024.
bool HasHeadlessFalconSize(std::string_view bytes);

// The encoded key, also without that byte or followed by its public key. A refusal says `where` the bytes
// were.
NtruKey FromAnyFalcon(std::string_view bytes, std::string_view where);

}  // namespace offcenter::internal
