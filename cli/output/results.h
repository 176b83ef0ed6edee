// A run's output: records that several threads make, written in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "offcenter/cli/output/destination.h"
#include "offcenter/cli/output/draft_log.h"
#include "offcenter/cli/output/encoder.h"
#include "offcenter/cli/output/scratch_file.h"

namespace offcenter::cli {

// One thread's share of a run.
struct Worker {
  // Claims the next piece of the run, or returns false. Only one worker is in here at a time. It sets the
  // share of the run that is done with this piece, if that is known.
  std::function<bool(std::optional<double>& fraction_done)> take;
  // Makes that piece's records, while other workers make theirs.
  std::function<void(Encoder& out)> make;
};

struct ResultOptions {
  std::string path = "-";
  Format format = Format::kText;
  int threads = 1;
  size_t width = 0;                                // of a vector; 0 if the records are integers
  std::optional<uint64_t> records = std::nullopt;  // if known beforehand
  OutputOptions file = {};
  std::vector<SideOutput> sides = {};
};

// Refuses to print an array on a terminal.
void RequirePrintable(const ResultOptions& options);

class Results {
 public:
  explicit Results(const ResultOptions& options);

  // How many records an earlier run has left: all, if it finished. The workers must start after them.
  uint64_t resumed() const { return resumed_; }

  // Notes wait for the first output, so that a refusal is the only line of a run that writes nothing.
  void Note(std::string note) { notes_.push_back(std::move(note)); }
  void Note(const std::vector<std::string>& notes) {
    notes_.insert(notes_.end(), notes.begin(), notes.end());
  }

  // If a worker throws, the pieces before its own are still written, and then this throws the same.
  void Run(const std::function<Worker()>& make_worker);
  void Finish();

 private:
  class Pipeline;

  struct Extent {
    uint64_t records = 0;
    uint64_t bytes = 0;
  };

  Encoder MakeEncoder() const { return {options_.format, scratch_.has_value()}; }
  size_t header_size() const { return options_.format == Format::kNpy ? kNpyHeaderSize : 0; }
  // The whole records at the start of these bytes.
  Extent RecordsIn(std::string_view bytes) const;
  // Those that an earlier run has left in the draft, as far as its log vouches for them.
  Extent MeasureDraft();
  void Resume();
  void PrintNotes();
  void WriteHeader();
  void Write(std::span<const std::string_view> parts, const DraftLog::Checksum& checksum);

  const ResultOptions options_;
  std::optional<DraftLog> log_;  // which ends after the file, to see whether its draft stayed
  Destination file_;
  SideFiles side_files_;
  std::optional<ScratchFile> scratch_;
  std::vector<std::string> notes_;
  bool header_is_due_;
  bool finished_before_ = false;
  uint64_t resumed_ = 0;
  uint64_t written_ = 0;
  uint64_t position_ = header_size();  // of the next record
};

}  // namespace offcenter::cli
