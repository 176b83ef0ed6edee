// Falcon's secret key in the forms that its implementations hand out. Internal.
#pragma once

#include <optional>
#include <string_view>

#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter::internal {

// Whether the first byte announces a secret or a public key of this very length.
bool HasFalconSize(std::string_view bytes);

// The encoded key, also followed by its public key or, at N = 512 and 1024, without its first byte. Empty
// if neither the first byte nor the length is that of a key.
std::optional<NtruKey> FromAnyFalcon(std::string_view bytes);

}  // namespace offcenter::internal
