// The flags that several commands have: each declaration beside the function that reads it.
#pragma once

#include "offcenter/cli/commands/output_flags.h"
#include "offcenter/cli/commands/parameter_flags.h"
#include "offcenter/cli/commands/range_flags.h"
#include "offcenter/cli/commands/seed_flags.h"
