// Each command has a file of its own, with its flags and what it does.
#pragma once

#include <string>

#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

Command SampleCommand();
Command QuantileCommand();
Command UniformCommand();
Command PeikertCommand();
Command KeygenCommand();
Command PreimageCommand();
Command DelegateCommand();
Command PrecomputeCommand();
Command InfoCommand();
Command CheckCommand();
Command BenchCommand();

// Refuses to read standard input twice, or to write over a secret key or a file that the command reads or
// writes. It also finds an output that cannot be written, and then an input that cannot be read.
void RequireUsableFiles(const std::string& command, const Arguments& arguments);

}  // namespace offcenter::cli
