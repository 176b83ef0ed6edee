#include "offcenter/cli/output/results.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "offcenter/cli/output/console.h"
#include "offcenter/cli/output/draft_log.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

const char* const kBinaryOnTerminal = "--format npy is binary; give -o FILE, or redirect the output";

}  // namespace

// Each thread takes a piece and makes it. A piece that is early is left for the thread that writes the one
// before it, so that a slow thread does not hold up the rest. A run holds at most three pieces per thread.
// The library's ParallelFor would not do, as a run's length is not known and its order matters.
class Results::Pipeline {
 public:
  Pipeline(Results& results, const std::function<Worker()>& make_worker)
      : results_(results),
        make_worker_(make_worker),
        early_(size_t{2} * results.options_.threads, {{results.MakeEncoder()}}),
        progress_(!results.file_.is_terminal()) {}

  void Run() {
    Work();
    std::unique_lock lock(take_mutex_);  // Work has seen the end, so no thread starts after this
    const std::vector<std::jthread> helpers = std::move(helpers_);
    lock.unlock();
  }

  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Made {
    Encoder encoder;
    std::optional<double> fraction_done = std::nullopt;
    std::exception_ptr failure = nullptr;
    DraftLog::Checksum checksum = {};
  };

  struct Slot {
    Made piece;
    bool is_full = false;
  };

  Slot& SlotOf(uint64_t turn) { return early_[turn % early_.size()]; }

  void Work() {
    Worker worker;
    Made piece{results_.MakeEncoder()};
    for (;;) {
      std::unique_lock lock(take_mutex_);
      if (ended_) return;
      const uint64_t turn = taken_++;
      try {
        if (!worker.take) worker = make_worker_();
        if (!worker.take(piece.fraction_done)) {
          ended_ = true;
          return;
        }
        AddThread();
        lock.unlock();
        piece.encoder.Clear();
        worker.make(piece.encoder);
        if (results_.log_) piece.checksum = results_.log_->ChecksumOf(piece.encoder.Parts());
      } catch (...) {
        piece.failure = std::current_exception();
        ended_ = true;
      }
      if (lock) lock.unlock();
      Deliver(turn, piece);
    }
  }

  // Threads start one for each piece, so that a short run starts few.
  void AddThread() {
    if (static_cast<int>(helpers_.size()) + 1 >= results_.options_.threads) return;
    try {
      helpers_.emplace_back([this] { Work(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same output
    }
  }

  // Leaves `piece` free for the next one.
  void Deliver(uint64_t turn, Made& piece) {
    std::unique_lock lock(write_mutex_);
    turn_changed_.wait(lock, [&] { return turn - delivered_ < early_.size(); });
    if (turn != delivered_) {
      std::swap(SlotOf(turn).piece, piece);
      SlotOf(turn).is_full = true;
      return;
    }
    Write(piece);
    while (std::exchange(SlotOf(++delivered_).is_full, false)) Write(SlotOf(delivered_).piece);
    turn_changed_.notify_all();
  }

  void Write(const Made& piece) {
    if (!failure_) failure_ = piece.failure;
    if (failure_) return;
    try {
      results_.PrintNotes();
      results_.Write(piece.encoder.Parts(), piece.checksum);
      results_.written_ += piece.encoder.records();
      progress_.Update(results_.written_, piece.fraction_done);
    } catch (...) {
      failure_ = std::current_exception();
      ended_ = true;
    }
  }

  Results& results_;
  const std::function<Worker()>& make_worker_;
  std::atomic<bool> ended_ = false;

  std::mutex take_mutex_;
  uint64_t taken_ = 0;
  std::vector<std::jthread> helpers_;

  std::mutex write_mutex_;
  std::condition_variable turn_changed_;
  uint64_t delivered_ = 0;
  std::vector<Slot> early_;
  std::exception_ptr failure_;
  ProgressBar progress_;
};

void RequirePrintable(const ResultOptions& options) {
  if (options.format == Format::kNpy && options.path == "-" && isatty(STDOUT_FILENO) != 0)
    throw InvalidArgument(kBinaryOnTerminal);
}

Results::Results(const ResultOptions& options)
    : options_(options),
      file_(options.path, options.file),
      side_files_(options.sides),
      header_is_due_(options.format == Format::kNpy) {
  if (options.format == Format::kNpy && file_.is_terminal()) throw InvalidArgument(kBinaryOnTerminal);
  // The header states the length, and only a draft can go back to put it in.
  if (header_is_due_ && !options.records && !file_.is_draft()) scratch_.emplace();
  std::string obstacle = file_.obstacle();
  if (file_.is_resumable() && !log_.emplace(file_.draft(), options.file.run_tag).is_open()) {
    obstacle = log_->path();
    log_.reset();
  }
  if (!obstacle.empty()) {
    Note(obstacle +
         " is not a draft of yours, so it is left alone; until it is gone, this run cannot be resumed");
  }
  if (options.file.resume) {
    Resume();
  } else if (const uint64_t records = MeasureDraft().records) {
    Note("starting anew, though " + file_.draft() + " holds " + std::to_string(records) +
         " results of this run; they are kept meanwhile, so you can stop and add --resume");
  }
}

Results::Extent Results::RecordsIn(std::string_view bytes) const {
  if (options_.format == Format::kText)
    return {static_cast<uint64_t>(std::ranges::count(bytes, '\n')), bytes.rfind('\n') + 1};
  const uint64_t record_size = sizeof(int64_t) * std::max<size_t>(options_.width, 1);
  return {bytes.size() / record_size, bytes.size() - bytes.size() % record_size};
}

Results::Extent Results::MeasureDraft() {
  uint64_t records = 0;
  const auto count = [&](std::string_view bytes) { records += RecordsIn(bytes).records; };
  const uint64_t end = log_ ? log_->Verify(file_, header_size(), count) : 0;
  return {records, records > 0 ? end : 0};
}

void Results::Resume() {
  if (const auto records = ReadFinishedMark(file_.target(), options_.file.run_tag);
      records && *records == options_.records.value_or(*records)) {
    resumed_ = *records;
    finished_before_ = true;
    file_.KeepDraft(false);
    return Note(options_.path + " is finished already, with " + std::to_string(resumed_) + " results");
  }
  const Extent extent = MeasureDraft();
  if (extent.records > options_.records.value_or(extent.records)) {
    throw InvalidArgument("--resume: the draft of " + options_.path +
                          " is longer than the run; leave --resume off");
  }
  file_.Truncate(extent.bytes);
  if (extent.bytes > 0) {
    header_is_due_ = false;
    position_ = extent.bytes;
  }
  written_ = resumed_ = extent.records;
  Note(resumed_ == 0 ? "found nothing of this run to resume, so it starts from the beginning"
                     : "resuming after " + std::to_string(resumed_) + " results");
}

void Results::PrintNotes() {
  SayAll(notes_);
  notes_.clear();
}

void Results::WriteHeader() {
  if (std::exchange(header_is_due_, false))
    file_.Write(NpyHeader(options_.records.value_or(0), options_.width));
}

void Results::Write(std::span<const std::string_view> parts, const DraftLog::Checksum& checksum) {
  if (scratch_) {
    for (const std::string_view part : parts) scratch_->Write(part);
    return;
  }
  WriteHeader();
  if (!log_) return file_.WriteParts(parts);
  try {
    file_.WriteParts(parts);
  } catch (const SystemError&) {
    // A full disk has taken a part of the piece.
    std::string bytes;
    for (const std::string_view part : parts) bytes += part;
    bytes.resize(RecordsIn(std::string_view(bytes).substr(0, file_.Position() - position_)).bytes);
    log_->Add(position_, bytes.size(), log_->ChecksumOf(bytes));
    throw;
  }
  uint64_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  log_->Add(position_, size, checksum);
  position_ += size;
}

void Results::Run(const std::function<Worker()>& make_worker) try {
  if (finished_before_) return;
  Pipeline pipeline(*this, make_worker);
  pipeline.Run();
  pipeline.Rethrow();
} catch (const ReaderLeft&) {
  side_files_.FinishWith(nullptr);  // the reader has all that it wants, so the run has succeeded
  throw;
}

void Results::Finish() try {
  PrintNotes();
  if (finished_before_) return side_files_.FinishWith(nullptr);
  if (scratch_) {
    file_.Write(NpyHeader(written_, options_.width));
    scratch_->CopyTo(file_);
  } else {
    WriteHeader();
  }
  // The log does not vouch for a draft's header, and the length may be known only now.
  if (options_.format == Format::kNpy && file_.is_draft())
    file_.WriteAtStart(NpyHeader(written_, options_.width));
  const bool marked = file_.is_draft() && !options_.file.run_tag.empty();
  side_files_.FinishWith(&file_);
  if (marked) WriteFinishedMark(file_.descriptor(), options_.file.run_tag, written_);
} catch (const ReaderLeft&) {
  side_files_.FinishWith(nullptr);
  throw;
}

}  // namespace offcenter::cli
