// What `check` does with a gadget key.
#pragma once

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/check/report.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/parser/arguments.h"

namespace offcenter::cli {

CheckReport CheckGadgetPreimages(const Arguments& arguments, const TrapdoorKey& key, const Width& width,
                                 InputFile& file, double rate);

}  // namespace offcenter::cli
