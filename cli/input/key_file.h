// A key's file as the library's parsers take it.
#pragma once

#include <string>

#include "offcenter/cli/input/input_file.h"

namespace offcenter::cli {

// Text comes as UTF-8, and anything else as it is. It stops just past `limit` bytes, for the parser to
// refuse.
std::string ReadKeyFile(InputFile& file, size_t limit);

}  // namespace offcenter::cli
