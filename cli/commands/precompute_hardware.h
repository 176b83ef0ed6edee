// `precompute hardware`, which exports the tables of an FPGA core.
#pragma once

#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

Command HardwareKind();

}  // namespace offcenter::cli
