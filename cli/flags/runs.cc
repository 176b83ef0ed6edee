#include "offcenter/cli/flags/runs.h"

#include <sys/stat.h>

namespace offcenter::cli {

void AnswerCount(Range range, Run run, RunName& name,
                 const std::function<void(const Range&, Encoder&)>& answer) {
  name.Finish(range, run.results);
  run.results.records = range.size();
  Results results(run.results);
  results.Note(run.notes);
  range = range.WithoutFirst(results.resumed());
  // A short run still has a piece for each thread.
  const uint64_t share = std::min<uint64_t>(run.piece_size, range.size() / run.results.threads + 1);
  uint64_t next = range.first();
  results.Run([&] {
    const auto piece = std::make_shared<Range>(0, 0);
    const auto take = [&, piece](std::optional<double>& done) {
      *piece = range.From(next, share);
      if (piece->size() == 0) return false;
      done = range.FractionBefore(next += piece->size());
      return true;
    };
    return Worker{take, [answer, piece](Encoder& out) { answer(*piece, out); }};
  });
  results.Finish();
}

bool CanReadTwice(const Arguments& arguments, const Run& run) {
  const std::string& path = arguments.Text(run.flag);
  struct stat status {};
  if (path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) return true;
  arguments.Forbid({"--shard", "--resume"},
                   "reads each " + run.kind.noun + " twice, so they must be in a regular file");
  return false;
}

}  // namespace offcenter::cli
