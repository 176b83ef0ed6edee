// A modulus as it is written in a flag.
#pragma once

#include <string_view>

#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

// Such as 12289, 2^32 or 2^64-2^32+1. Throws InvalidArgument unless it is a positive integer.
Integer ParseModulus(std::string_view text);

}  // namespace offcenter::cli
