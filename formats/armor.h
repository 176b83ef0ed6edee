// A key's bytes as text. Internal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "offcenter/sampler/core/secret_array.h"

namespace offcenter::internal {

using SecretText = std::basic_string<char, std::char_traits<char>, SecretAllocator<char>>;

inline constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

inline bool Has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// What the start of a text spells, up to the first character that has no place in it.
struct Spelled {
  SecretText bytes;
  size_t used = 0;      // characters
  bool is_cut = false;  // the digits end within a byte
};

// Also as 59:0a:… and 0x59, 0x0a, …. Both pass over blank space.
Spelled FromHex(std::string_view text);
// In either alphabet.
Spelled FromBase64(std::string_view text);

// Reads PEM, the line "sk = …" of a NIST response file, hex or base64. Throws ParseError for any other text,
// and unless there is one secret key.
SecretText WithoutArmor(std::string_view text);

}  // namespace offcenter::internal
