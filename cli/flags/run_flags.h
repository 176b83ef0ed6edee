// The flags of a run: its seed, which of its records are made, and where they go.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "offcenter/cli/output/results.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::cli {

FlagGroup OutputFlags();
ResultOptions ReadResultOptions(const Arguments& arguments);
std::string OutputPath(const Arguments& arguments);

// The records from `first` up to `end`.
class Range {
 public:
  Range(uint64_t first, uint64_t end) : first_(first), end_(end) {}

  uint64_t first() const { return first_; }
  uint64_t size() const { return end_ - first_; }
  Range WithoutFirst(uint64_t count) const { return {first_ + count, end_}; }
  // Up to `count` of them; none at the end.
  Range From(uint64_t next, uint64_t count) const { return {next, next + std::min(count, end_ - next)}; }
  double FractionBefore(uint64_t next) const {
    return static_cast<double>(next - first_) / static_cast<double>(size());
  }

 private:
  uint64_t first_, end_;
};

Flag ShardFlag();
// This shard's part of `count` records.
Range ReadShard(const Arguments& arguments, uint64_t count);
uint64_t ReadCount(const Arguments& arguments);

struct Seed {
  Key key;
  bool given = false;
  bool guessable = false;
};

FlagGroup SeedFlags();
Seed ReadSeed(const Arguments& arguments);
inline constexpr const char* kGuessableSeedWarning =
    "warning: this seed is too short to be secret; for real keys use 32 or more random hex digits";

}  // namespace offcenter::cli
