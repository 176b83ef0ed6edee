// The short cut through a list of plain integers, from text straight to words. Targets and cosets mostly are
// such lists, and only one thread reads them at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "offcenter/cli/input/text_stream.h"

namespace offcenter::cli {

// Fills `out` if the text goes on with as many integers that fit, each after `gap` and with no leading zero.
// Returns the length of those, and passes nothing. The gap is a space, a tab, a comma, or a comma and a
// space.
std::optional<size_t> PeekPlainRun(TextStream& text, std::string_view gap, std::span<int64_t> out);

}  // namespace offcenter::cli
