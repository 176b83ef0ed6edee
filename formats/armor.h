// A key's bytes as text. Internal.
#pragma once

#include <string>
#include <string_view>

namespace offcenter::internal {

// Reads PEM, the line "sk = …" of a NIST response file, hex or base64. Throws ParseError for any other text,
// and unless there is one secret key.
std::string WithoutArmor(std::string_view text);

}  // namespace offcenter::internal
