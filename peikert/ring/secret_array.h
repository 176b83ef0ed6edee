// The path under which programs know SecretArray.
#pragma once

#include "offcenter/sampler/core/secret_array.h"  // IWYU pragma: export
