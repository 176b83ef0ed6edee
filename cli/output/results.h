// A run's output: records that several threads make, written in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "offcenter/cli/output/encoder.h"
#include "offcenter/cli/output/output_file.h"

namespace offcenter::cli {

// One thread's share of a run.
class Worker {
 public:
  virtual ~Worker() = default;
  // Claims the next piece of the run, or returns false. Only one worker is in here at a time.
  virtual bool Take() = 0;
  // Makes that piece's records, while other workers make theirs.
  virtual void Make(Encoder& out) = 0;

  // Take sets it to the share of the run that is done with this piece, if that is known.
  std::optional<double> fraction_done;
};

struct ResultOptions {
  std::string path = "-";
  Format format = Format::kText;
  int threads = 1;
  size_t width = 0;                                // of a vector; 0 if the records are integers
  std::optional<uint64_t> records = std::nullopt;  // if known beforehand
  OutputOptions file = {};
};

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
  void Run(const std::function<std::unique_ptr<Worker>()>& make_worker);
  void Finish();

 private:
  class Crew;

  struct Extent {
    uint64_t records = 0;
    uint64_t bytes = 0;
  };

  // The whole records that an earlier run has left in the draft.
  Extent MeasureDraft() const;
  void Resume();
  void PrintNotes();
  void Write(std::string_view bytes);

  const ResultOptions options_;
  OutputFile file_;
  std::optional<ScratchFile> scratch_;
  std::vector<std::string> notes_;
  bool header_is_due_;
  bool finished_before_ = false;
  uint64_t resumed_ = 0;
  uint64_t written_ = 0;
};

}  // namespace offcenter::cli
