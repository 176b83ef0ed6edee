#include "offcenter/cli/input/key_file.h"

#include <algorithm>

#include "offcenter/cli/input/text_stream.h"

namespace offcenter::cli {
namespace {

// The text reader also replaces quotation marks inside strings, so only a file that needs it goes through.
// It refuses archives by name.
bool NeedsTextReader(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 32);
  const bool wide = start.size() == 32 && std::ranges::count(start, '\0') >= 14;
  return wide || start.starts_with("PK\3\4") || start.starts_with("\x1f\x8b\x08") ||
         (bytes.find("\u2212") != std::string_view::npos && bytes.find("\"q\"") != std::string_view::npos);
}

}  // namespace

std::string ReadKeyFile(InputFile& file, size_t limit) {
  const std::string_view bytes = file.Peek(limit + 1);
  if (bytes.size() > limit || !NeedsTextReader(bytes)) return std::string(bytes);
  std::string decoded;
  TextStream text(file);
  for (std::string_view part; !(part = text.Available()).empty(); text.Skip(part.size())) decoded += part;
  return decoded;
}

}  // namespace offcenter::cli
