// Reads a saved sampler for a command.
#pragma once

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/store/saved_file.h"

namespace offcenter::cli {

SavedFile ReadSavedFile(InputFile& file);

Flag FromFlag();
// The sampler that --from names. Refuses one of the other domain, and the flags that the file has settled.
catalogue::Sampler ReadSavedSampler(const Arguments& arguments, catalogue::Domain domain);

}  // namespace offcenter::cli
