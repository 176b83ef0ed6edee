// Numbers that may label the data and not belong to it: an index, a header of column numbers, a length. A
// refusal names them, since advice that made the rest fit would turn them into data. Only text without
// brackets can hold them.
#pragma once

#include <span>
#include <string>

#include "offcenter/cli/input/row.h"

namespace offcenter::cli {

inline constexpr const char* kSaveBare =
    "save without header and index (in pandas: header=False, index=False)";

// Whether the row is 0, 1, 2, …, as pandas heads unnamed columns.
bool MayBeColumnNumbers(const Row& row);
// Whether the rows start with 0, 1, 2, … or with 1, 2, 3, ….
bool MayHaveIndex(std::span<const Row> rows);

// What the start of a row or a column may be instead of a value, such as "the first number may be an index".
// Empty if there is no doubt.
std::string DoubtAboutList(std::span<const Row> rows);
// The same for the first row or column of a table.
std::string DoubtAboutTable(std::span<const Row> rows);

}  // namespace offcenter::cli
