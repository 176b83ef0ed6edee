// What algebra systems print beside their data.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "offcenter/cli/input/row.h"

namespace offcenter::cli {

// The length of PARI's "%12 =" or a notebook's "Out[12]:" at the start of the line, or 0.
size_t ResultLabelSize(std::string_view line);

// Whether `rest` goes on with the number that ends `word`, as in PARI's "1.0 E-5".
bool HasDetachedExponent(std::string_view word, std::string_view rest);

// Whether the row is a line such as [---+---] between the blocks of Sage's matrix.
bool IsRule(const Row& row);

// SymPy draws an empty row between any two rows of a matrix.
void DropSpacers(std::vector<Row>& rows);

// Whether the first line holds only the powers of the second, which would pass for a row of their own.
bool HasRaisedPowers(std::string_view text);

}  // namespace offcenter::cli
