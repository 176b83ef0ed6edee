// The driver of every kind of `bench`: it builds all samplers, times them in turns, and writes the report.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/bench/report.h"
#include "offcenter/cli/bench/timing.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/cli/output/stop_signals.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::cli {

struct Draws {
  std::function<void()> call;
  size_t count;  // of the vectors, integers or preimages in a call
};

class Comparison {
 public:
  // `groups`, and after them the driver's own.
  static std::vector<FlagGroup> WithFlags(std::vector<FlagGroup> groups);

  Comparison(const Arguments& arguments, BenchSubject subject);

  const Key& key() const { return key_; }
  BenchReport& report() { return report_; }
  // They are said once nothing can be refused any more.
  std::vector<std::string>& notes() { return notes_; }

  // Returns work(). The progress line shows what is being done, and a refusal names the subject.
  template <typename Work>
  auto Step(const std::string& doing, const std::string& subject, const Work& work) {
    const std::string step = doing + " " + subject;
    progress_.AnnounceStage(step);
    const ProgressObserver observer([&](std::string_view stage, size_t done, size_t total) {
      progress_.UpdateStage(step + ": " + std::string(stage), done, total);
    });
    return About(subject, work);
  }

  // Such a step that builds the row's sampler, and notes the time that it takes.
  template <typename Build>
  auto SetUp(BenchRow& row, const std::string& subject, const Build& build) {
    return Step("setting up", subject, [&] {
      const double start = ThreadNs();
      auto built = build();
      row.setup_ms = (ThreadNs() - start) / 1e6;
      return built;
    });
  }

  // The sampler of --from, with the time to load it as the row's set-up.
  catalogue::Sampler Load(BenchRow& row, catalogue::Domain domain);

  // A row for each mode, by increasing size. A baseline has only single draws.
  void Add(BenchRow row, const std::function<Draws(bool single)>& draws);
  void TimeAndWrite(bool is_secret = false);

 private:
  void Time();

  const Arguments& arguments_;
  BenchReport report_;
  Key key_;
  std::vector<Draws> draws_;  // of each row
  std::vector<std::string> notes_;
  ProgressBar progress_{true};
  std::optional<OnStop> farewell_;
};

}  // namespace offcenter::cli
