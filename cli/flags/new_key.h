// A key that is yet to be made: of a scheme, or of the kind and shape that the flags give.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "offcenter/catalogue/options.h"
#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::cli {

// Of both kinds of key, with --n first, and then of a gadget key.
std::vector<FlagGroup> KeyShapeFlags();

// The key records the width and the options.
using GenerateNewKey = std::function<TrapdoorKey(Rng&)>;
GenerateNewKey ReadNewKey(const Arguments& arguments, const std::optional<Width>& width,
                          const catalogue::Options& options);

}  // namespace offcenter::cli
