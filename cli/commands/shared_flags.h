// The flags that several commands have: each declaration beside the function that reads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "offcenter/cli/arguments.h"
#include "offcenter/cli/command.h"
#include "offcenter/cli/output/results.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::cli {

FlagGroup WidthFlags();
// From the flag that is the prefix and then "sigma" or "s".
std::optional<Width> ReadWidth(const Arguments& arguments, const std::string& prefix = "--");
Width RequireWidth(const Arguments& arguments);
int ReadSecurity(const Arguments& arguments);

struct Seed {
  Key key;
  bool given = false;
  bool guessable = false;
};

FlagGroup SeedFlags();
Seed ReadSeed(const Arguments& arguments);
inline constexpr const char* kGuessableSeedWarning =
    "warning: this seed is too short to be secret; for real keys use 32 or more random hex digits";

FlagGroup OutputFlags();
ResultOptions ReadResultOptions(const Arguments& arguments);
std::string OutputPath(const Arguments& arguments);

// The records from `first` up to `end`, handed out in pieces.
class Range {
 public:
  constexpr Range(uint64_t first, uint64_t end) : first_(first), next_(first), end_(end) {}

  uint64_t first() const { return first_; }
  uint64_t size() const { return end_ - first_; }
  Range WithoutFirst(uint64_t count) const { return {first_ + count, end_}; }
  // Up to `count` records; none at the end.
  Range Take(uint64_t count);
  double FractionTaken() const { return static_cast<double>(next_ - first_) / static_cast<double>(size()); }

 private:
  uint64_t first_, next_, end_;
};

Flag ShardFlag();
// This shard's part of `count` records.
Range ReadShard(const Arguments& arguments, uint64_t count);
uint64_t ReadCount(const Arguments& arguments);

// --n, or another flag that gives N.
std::optional<size_t> ReadDegree(const Arguments& arguments, const std::string& flag = "--n");

// Refuses to read standard input twice, or to write over a file that the command reads or writes. It also
// finds an output that cannot be written, before any set-up.
void RequireDistinctFiles(const std::string& command, const Arguments& arguments);

}  // namespace offcenter::cli
