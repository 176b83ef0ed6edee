// A key's file as the library's parsers take it.
#pragma once

#include <string>

#include "offcenter/cli/input/input_file.h"

namespace offcenter::cli {

// It stops just past `limit` bytes, for the parser to refuse.
inline std::string ReadKeyFile(InputFile& file, size_t limit) { return std::string(file.Peek(limit + 1)); }

}  // namespace offcenter::cli
