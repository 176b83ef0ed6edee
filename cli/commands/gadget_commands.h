// What `preimage` and `check` do with a gadget key.
#pragma once

#include "offcenter/check/report.h"
#include "offcenter/cli/commands/gadget_flags.h"
#include "offcenter/cli/commands/key_flag.h"
#include "offcenter/cli/commands/preimage_run.h"
#include "offcenter/cli/input/input_file.h"

namespace offcenter::cli {

void RunGadgetPreimage(PreimageRun& run, const KeyFile& key_file);
CheckReport CheckGadgetPreimages(const Arguments& arguments, const KeyFile& key_file, const Width& width,
                                 InputFile& file, double rate);

}  // namespace offcenter::cli
