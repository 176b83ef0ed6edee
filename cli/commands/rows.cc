#include "offcenter/cli/commands/rows.h"

#include <sys/stat.h>

#include <memory>
#include <utility>

#include "offcenter/cli/input/messages.h"

namespace offcenter::cli {
namespace {

// Long numbers end a piece early, so that its size stays bounded.
constexpr size_t kLongBytesInPiece = size_t{1} << 20;
constexpr Range kAllRows(0, UINT64_MAX);

template <typename T>
auto ReaderOf(InputFile& file, const RowRun& run) {
  if constexpr (std::is_same_v<T, std::string>) {
    return MessageReader(file);
  } else {
    return VectorReader(file, run.shape, run.noun);
  }
}

// The rows that are still to be answered.
template <typename T>
struct Source {
  InputFile file;
  decltype(ReaderOf<T>(std::declval<InputFile&>(), std::declval<RowRun>())) reader;
  Range range = kAllRows;
  uint64_t rows_read = 0;

  Source(const std::string& path, const RowRun& run) : file(path), reader(ReaderOf<T>(file, run)) {}

  // Returns how many there were.
  uint64_t Skip(uint64_t count) {
    for (T row; rows_read < count && reader.Next(row);) ++rows_read;
    return rows_read;
  }
};

template <typename T>
class Answering : public Worker {
 public:
  using Answer = std::function<void(const Rows<T>&, Encoder&)>;

  Answering(Source<T>& source, size_t piece_size, bool counted, Answer answer)
      : source_(source), counted_(counted), answer_(std::move(answer)), piece_(piece_size) {}

  bool Take() override {
    first_ = source_.rows_read;
    lines_.clear();
    for (size_t bytes = 0; lines_.size() < piece_.size() && bytes < kLongBytesInPiece;
         bytes += source_.reader.long_bytes()) {
      if (!lines_.empty() && !source_.reader.Ready()) break;
      if (source_.range.Take(1).size() == 0 || !source_.reader.Next(piece_[lines_.size()])) break;
      lines_.push_back(source_.reader.line());
    }
    source_.rows_read += lines_.size();
    fraction_done = counted_ ? source_.range.FractionTaken() : source_.file.FractionRead();
    return !lines_.empty();
  }

  void Make(Encoder& out) override {
    answer_({first_, std::span(piece_).first(lines_.size()), source_.file, lines_}, out);
  }

 private:
  Source<T>& source_;
  const bool counted_;
  Answer answer_;
  std::vector<T> piece_;
  std::vector<uint64_t> lines_;
  uint64_t first_ = 0;
};

void ForbidRereading(const Arguments& arguments, const RowRun& run) {
  arguments.Forbid({"--shard", "--resume"},
                   "reads the " + run.flag.substr(2) + " twice, so they must be in a regular file");
}

}  // namespace

bool IsRegularFile(const Arguments& arguments, const std::string& flag) {
  const std::string& path = arguments.Text(flag);
  struct stat status {};
  return path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

template <typename T>
void TryRows(const Arguments& arguments, const RowRun& run) {
  if (!IsRegularFile(arguments, run.flag)) return ForbidRereading(arguments, run);
  Source<T>(arguments.Text(run.flag), run).Skip(1);
}

template void TryRows<IntegerVector>(const Arguments&, const RowRun&);
template void TryRows<Point>(const Arguments&, const RowRun&);
template void TryRows<std::string>(const Arguments&, const RowRun&);

template <typename T>
void AnswerRows(const Arguments& arguments, RowRun run, RunName& name,
                const std::function<void(const Rows<T>&, Encoder&)>& answer) {
  const std::string& path = arguments.Text(run.flag);
  Source<T> source(path, run);
  const bool regular = IsRegularFile(arguments, run.flag);
  if (!regular) ForbidRereading(arguments, run);
  const bool counted = arguments.Has("--shard");
  bool whole = true;
  run.results.records = source.reader.count();
  if (counted) {
    const uint64_t count = Source<T>(path, run).Skip(UINT64_MAX);
    source.range = ReadShard(arguments, count);
    run.results.records = source.range.size();
    whole = source.range.size() == count;
  }
  if (regular) name.AddFile(path).Finish(whole ? kAllRows : source.range, run.results);

  Results results(run.results);
  results.Note(run.notes);
  results.Note(source.file.TakeNotes());
  source.range = source.range.WithoutFirst(results.resumed());
  source.Skip(source.range.first());
  results.Run([&] { return std::make_unique<Answering<T>>(source, run.rows_in_piece, counted, answer); });
  results.Note(source.file.TakeNotes());
  results.Finish();
}

template void AnswerRows(const Arguments&, RowRun, RunName&,
                         const std::function<void(const Rows<IntegerVector>&, Encoder&)>&);
template void AnswerRows(const Arguments&, RowRun, RunName&,
                         const std::function<void(const Rows<Point>&, Encoder&)>&);
template void AnswerRows(const Arguments&, RowRun, RunName&,
                         const std::function<void(const Rows<std::string>&, Encoder&)>&);

}  // namespace offcenter::cli
