// The sampler over Z that the flags ask for.
#pragma once

#include <optional>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/parser/arguments.h"

namespace offcenter::cli {

// Built from the flags, or loaded with --from. `center` is empty if each draw has its own.
catalogue::IntegerSampler ReadIntegerSampler(const Arguments& arguments,
                                             const std::optional<Rational>& center);

}  // namespace offcenter::cli
