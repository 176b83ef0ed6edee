// --count and --shard: which records of a run are made.
#pragma once

#include <cstdint>

#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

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

}  // namespace offcenter::cli
