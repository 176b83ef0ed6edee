// A key's bytes as text. Internal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace offcenter::internal {

// Reads PEM, the line "sk = …" of a NIST response file, hex or base64. Empty if the text is none of them.
// Throws ParseError if it is one, but is damaged or holds no single secret key.
std::optional<std::string> WithoutArmor(std::string_view text);

}  // namespace offcenter::internal
