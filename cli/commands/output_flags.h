// Where results go, in which format, and on how many threads.
#pragma once

#include <string>

#include "offcenter/cli/output/results.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

FlagGroup OutputFlags();
ResultOptions ReadResultOptions(const Arguments& arguments);
std::string OutputPath(const Arguments& arguments);

}  // namespace offcenter::cli
