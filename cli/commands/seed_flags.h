// --seed and --seed-file.
#pragma once

#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::cli {

struct Seed {
  Key key;
  bool given = false;
  bool guessable = false;
};

FlagGroup SeedFlags();
Seed ReadSeed(const Arguments& arguments);
inline constexpr const char* kGuessableSeedWarning =
    "warning: this seed is too short to be secret; for real keys use 32 or more random hex digits";

}  // namespace offcenter::cli
