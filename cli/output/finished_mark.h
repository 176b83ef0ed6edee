// Tells --resume that a file is the finished output of its run. The mark holds the run's tag and the file's
// size and time, so it lapses when the file changes. A mark that is lost costs only the work.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace offcenter::cli {

// The mark is an extended attribute, so some file systems keep none.
void WriteFinishedMark(int descriptor, const std::string& tag, uint64_t records);

// The number of records, if this user's run `tag` left the file as it is.
std::optional<uint64_t> ReadFinishedMark(const std::string& path, const std::string& tag);

}  // namespace offcenter::cli
