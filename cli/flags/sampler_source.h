// The sampler that a command asks for: saved, or over Z from its flags.
#pragma once

#include <optional>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/store/saved_file.h"

namespace offcenter::cli {

SavedFile ReadSavedFile(InputFile& file);

Flag FromFlag();
// The sampler that --from names. Refuses one of another domain, and the flags that the file has settled.
catalogue::Sampler ReadSavedSampler(const Arguments& arguments, std::optional<catalogue::Domain> domain);

// Built from the flags, or loaded with --from. `center` is empty if each draw has its own.
catalogue::IntegerSampler ReadIntegerSampler(const Arguments& arguments,
                                             const std::optional<Rational>& center);

}  // namespace offcenter::cli
