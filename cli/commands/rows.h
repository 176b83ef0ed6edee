// A run that answers each row of a file: a message, a target, a center or a coset. It has shards, --resume
// and threads, and answers a row that comes through a pipe before it waits for the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "offcenter/cli/commands/run_name.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/cli/output/results.h"
#include "offcenter/cli/parser/arguments.h"

namespace offcenter::cli {

// Successive rows. T is IntegerVector, Point, or std::string for messages.
template <typename T>
struct Rows {
  uint64_t first;  // counted from 0 in the whole file
  std::span<T> values;
  const InputFile& file;
  std::span<const uint64_t> lines;
};

struct RowRun {
  std::string flag;  // which names the file
  std::string noun;  // what messages call a row
  VectorShape shape;
  size_t rows_in_piece = 1;
  ResultOptions results = {};  // with the width of an answer
  std::vector<std::string> notes = {};
};

// Whether the file that `flag` names can be read twice, as shards and --resume need.
bool IsRegularFile(const Arguments& arguments, const std::string& flag);

// Refuses what AnswerRows would refuse at the file's start, for a command to call before slow work. It reads
// only a regular file.
template <typename T>
void TryRows(const Arguments& arguments, const RowRun& run);

// `name` has all but the file. Each thread calls its own copy of `answer`, which adds a record for each row.
template <typename T>
void AnswerRows(const Arguments& arguments, RowRun run, RunName& name,
                const std::function<void(const Rows<T>&, Encoder&)>& answer);

}  // namespace offcenter::cli
