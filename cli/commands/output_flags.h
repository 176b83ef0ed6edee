// Where results go, in which format, and on how many threads.
#pragma once

#include <string>

#include "offcenter/cli/arguments.h"
#include "offcenter/cli/command.h"
#include "offcenter/cli/output/results.h"

namespace offcenter::cli {

FlagGroup OutputFlags();
ResultOptions ReadResultOptions(const Arguments& arguments);
std::string OutputPath(const Arguments& arguments);

}  // namespace offcenter::cli
