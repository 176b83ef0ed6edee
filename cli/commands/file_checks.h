// What can be told of a command's files before any is read.
#pragma once

#include <string>

#include "offcenter/cli/parser/arguments.h"

namespace offcenter::cli {

// Refuses to read standard input twice, or to write over a secret key or a file that the command reads or
// writes. It also finds an output that cannot be written, and then an input that cannot be read.
void RequireUsableFiles(const std::string& command, const Arguments& arguments);

}  // namespace offcenter::cli
