// The width, the security and the ring's degree.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::cli {

FlagGroup WidthFlags();
// From the flag that is the prefix and then "sigma" or "s".
std::optional<Width> ReadWidth(const Arguments& arguments, const std::string& prefix = "--");
Width RequireWidth(const Arguments& arguments);

// --n, or another flag that gives N.
std::optional<size_t> ReadDegree(const Arguments& arguments, const std::string& flag = "--n");

}  // namespace offcenter::cli
