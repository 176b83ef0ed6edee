// Holds saved tables against freshly computed ones. Internal.
#pragma once

#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

// Throws ParseError if an entry is off by more than its fresh table's tolerance, and tells whether all are
// identical. A table that only one side has is never loaded, and so does not count.
bool CompareTables(const Tables& saved, const Tables& fresh);

}  // namespace offcenter::internal
