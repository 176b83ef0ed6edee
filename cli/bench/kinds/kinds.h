// What `bench` can time.
#pragma once

#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

Command LatticeBench();
Command IntegerBench();
Command PreimageBench();

}  // namespace offcenter::cli
