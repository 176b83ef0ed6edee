// What the commands share for gadget keys: each flag's declaration beside the function that reads it.
#pragma once

#include <string>
#include <vector>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/peikert/gadget/preimage.h"

namespace offcenter::cli {

FlagGroup GadgetFlags();
void ForbidGadgetFlags(const Arguments& arguments);
// From --tag, --tag-matrix and --extension. It adds what the readers noted to `notes`.
GadgetVariant ReadVariant(const Arguments& arguments, const TrapdoorKey& key,
                          std::vector<std::string>& notes);

}  // namespace offcenter::cli
