// Tells titles, headers, labels and comments from data. In doubt a line is data, so that it is read or
// refused.
#pragma once

#include <cstdint>
#include <string_view>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/row.h"
#include "offcenter/cli/input/text_stream.h"

namespace offcenter::cli {

struct Preamble {
  bool labelled = false;           // the data follows something like "g ="
  uint64_t empty_quotes_line = 0;  // of a "" between the last header and the data
};

// Moves to the start of the data, and notes each header that it passes.
Preamble SkipPreamble(InputFile& file, TextStream& text, Content content);

bool IsComment(std::string_view line);
// Refuses a spreadsheet's error values, which look like comments.
void SkipComment(const InputFile& file, TextStream& text);

// The length of a label such as PARI's "%12 =" that data follows, or 0. Each line may have one.
size_t NumberedLabelSize(std::string_view line, Content content);

}  // namespace offcenter::cli
