// Each of these has a file of its own, with its flags and what it does.
#pragma once

#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

Command SampleCommand();
Command QuantileCommand();
Command PeikertCommand();
Command KeygenCommand();
Command PreimageCommand();
Command PrecomputeCommand();
Command InfoCommand();
Command CheckCommand();
Command BenchCommand();

}  // namespace offcenter::cli
