// Numbers that may be about a list and not part of it: a header of column numbers, an index, a length.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/cli/input/row.h"

namespace offcenter::cli {

inline constexpr const char* kSaveBare =
    "save without header and index (in pandas: header=False, index=False)";

// Whether the row has no brackets, and this plain integer in that column.
bool Holds(const Row& row, size_t column, uint64_t value);
// Whether the row is 0, 1, 2, … or just 0, as pandas heads unnamed columns.
bool MayBeColumnNumbers(const Row& row);

// Whether the row starts with a count, and has two spaces in front of field `wide` and one in front of
// others.
bool SpacedLikeFlint(const Row& row, size_t wide);
// Whether all fields take the same width, as printf("%3d") leaves them.
bool IsAligned(const Row& row);
// Whether the row is like FLINT's "3  1 0 -2", or its "3 17  1 0 15" with a modulus.
bool MayBeFlintPolynomial(const Row& row);
[[noreturn]] void RefuseFlintPolynomial(const InputFile& file, const Row& row);

}  // namespace offcenter::cli
