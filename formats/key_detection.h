// Tells whether a file that is about to be replaced holds a secret key. Internal.
#pragma once

#include <string_view>

namespace offcenter::internal {

// What a gadget key's binary file starts with. Then comes 's' for a secret key, or 'p'.
inline constexpr std::string_view kBinaryKeyMagic = "\x89OFK";

// For a regular file that is open for reading. It goes by the form alone: it knows what the key readers take,
// and what is left of such a key after damage, so it may take another file for one. Throws std::system_error
// if a read fails.
bool HoldsSecretKey(int descriptor);

}  // namespace offcenter::internal
