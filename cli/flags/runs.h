// The two kinds of run: so many draws, or an answer to each row of a file. Both have shards, --resume and
// threads. Each thread calls its own copy of `answer`, which adds a record for each draw or row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "offcenter/cli/flags/run_name.h"
#include "offcenter/cli/input/cursor.h"
#include "offcenter/cli/output/results.h"
#include "offcenter/cli/parser/arguments.h"

namespace offcenter::cli {

struct Run {
  ResultOptions results;  // with the width of a record
  std::vector<std::string> notes = {};
  size_t piece_size = 1;
  std::string flag = {};  // which names the file of rows
  RowKind kind = {};
};

void AnswerCount(Range range, Run run, RunName& name,
                 const std::function<void(const Range&, Encoder&)>& answer);

// Whether the run's file can be read twice. If not, it refuses the flags that need that.
bool CanReadTwice(const Arguments& arguments, const Run& run);

// Refuses what AnswerRows would refuse at the file's start, for a command to call before slow work.
template <typename P>
void TryRows(const Arguments& arguments, const Run& run) {
  if (CanReadTwice(arguments, run)) Cursor<P>(arguments.Text(run.flag), run.kind).SkipTo(1);
}

// `name` has all but the file. A row that comes through a pipe is answered before the next is waited for.
template <typename P>
void AnswerRows(const Arguments& arguments, Run run, RunName& name,
                const std::function<void(const P&, Encoder&)>& answer) {
  const std::string& path = arguments.Text(run.flag);
  const bool is_regular = CanReadTwice(arguments, run);
  Cursor<P> rows(path, run.kind);
  const bool counted = arguments.Has("--shard");
  const uint64_t count = counted ? Cursor<P>(path, run.kind).SkipTo(UINT64_MAX) : UINT64_MAX;
  Range range = ReadShard(arguments, count);
  run.results.records = counted ? range.size() : rows.count();
  if (is_regular)
    name.AddFile(path).Finish(range.size() == count ? Range(0, UINT64_MAX) : range, run.results);

  Results results(run.results);
  results.Note(run.notes);
  results.Note(rows.file().TakeNotes());
  range = range.WithoutFirst(results.resumed());
  rows.SkipTo(range.first());
  results.Run([&] {
    const auto piece = std::make_shared<P>();
    const auto take = [&, piece](std::optional<double>& done) {
      if (!rows.Next(range.From(rows.position(), run.piece_size).size(), *piece)) return false;
      done = counted ? range.FractionBefore(rows.position()) : rows.file().FractionRead();
      return true;
    };
    return Worker{take, [answer, piece](Encoder& out) { answer(*piece, out); }};
  });
  results.Note(rows.file().TakeNotes());
  results.Finish();
}

}  // namespace offcenter::cli
