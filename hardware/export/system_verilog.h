// Writes a design as a module. Internal.
#pragma once

#include <string>

#include "offcenter/hardware/export/design.h"

namespace offcenter::internal::hardware {

// Throws InvalidArgument unless `name` is an identifier that neither the language nor a core has taken.
void RequireModuleName(const std::string& name);

std::string ModuleText(const Design& design, const std::string& name);

}  // namespace offcenter::internal::hardware
