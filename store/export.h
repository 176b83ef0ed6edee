// A sampler's tables for other programs. Nothing here reads these forms back.
#pragma once

#include <string>
#include <string_view>

#include "offcenter/store/store.h"

namespace offcenter {

// All that a saved file holds, a basis included, in decimal. docs/reference/saved-samplers.md says what each
// table means.
std::string ExportText(const AnySampler& sampler);
std::string ExportText(const catalogue::Sampler& sampler);

// A C99 header that defines the table `name` and the function `name`_sample, over ziggurat_core.h. Where C or
// C++ has another use for the name, as for `int`, the table is `name`_tables. Throws InvalidArgument unless
// `name` is a letter followed by letters, digits and underscores.
std::string ExportCHeader(const HardenedZiggurat& sampler, std::string_view name = "offcenter_gaussian");

}  // namespace offcenter
