// Flags that take a list, such as --n 512,1024. Each item is read by the reader of the plain flag.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "offcenter/cli/parser/arguments.h"

namespace offcenter::cli {

Arguments With(const Arguments& arguments, const std::string& flag, const std::string& value);
Arguments Without(const Arguments& arguments, Arguments::Names flags);

// The arguments once for each item, with that as the flag's value. None if the flag is not given.
std::vector<Arguments> ForEachItem(const Arguments& arguments, const std::string& flag);
// Each once, in the order given.
std::vector<std::string> ReadNames(const Arguments& arguments, const std::string& flag,
                                   const std::vector<std::string>& choices);
// Of --n, each once, in increasing order.
std::vector<size_t> ReadDegrees(const Arguments& arguments);

}  // namespace offcenter::cli
