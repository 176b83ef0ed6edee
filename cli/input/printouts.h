// What algebra systems print beside their data, and the printouts that cannot be read and are named.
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

// Why the text that starts here cannot be read, if it is a known printout. Otherwise empty.
std::string_view UnreadablePrintout(std::string_view text);

// OpenFHE ends each polynomial with this word and its modulus.
inline constexpr std::string_view kOpenFheWord = "modulus:";
inline constexpr std::string_view kOpenFheCause =
    "this is OpenFHE's printout, whose residues may stand for positive or negative integers; print the "
    "coefficients (COEF, not EVAL) as the signed integers that you mean";

}  // namespace offcenter::cli
