#include "offcenter/cli/bench/kinds/kinds.h"
#include "offcenter/cli/commands/commands.h"

namespace offcenter::cli {

Command BenchCommand() {
  const Command lattices = LatticeBench();
  return {"bench", "Time and compare samplers on this machine", lattices.example, {},
          nullptr, {lattices, IntegerBench(), PreimageBench()}};
}

}  // namespace offcenter::cli
