#include "offcenter/cli/commands/range_flags.h"

#include <algorithm>

#include "offcenter/cli/input/input_file.h"

namespace offcenter::cli {
namespace {

constexpr int64_t kMaxCount = 1'000'000'000'000'000;
constexpr int64_t kMaxShards = 1'000'000'000;

}  // namespace

Range Range::Take(uint64_t count) {
  const uint64_t first = next_;
  next_ += std::min(count, end_ - next_);
  return {first, next_};
}

Flag ShardFlag() {
  return {"--shard", "I/M", "Only the I-th of M consecutive parts of a seeded run, I from 0"};
}

Range ReadShard(const Arguments& arguments, uint64_t count) {
  if (!arguments.Has("--shard")) return {0, count};
  const std::string& text = arguments.Text("--shard");
  const size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw InvalidArgument("--shard must be I/M, such as 0/8, got " + Quoted(text));
  const Arguments parts(
      {{"--shard I/M: I", text.substr(0, slash)}, {"--shard I/M: M", text.substr(slash + 1)}});
  const int64_t shards = parts.Whole("--shard I/M: M", 1, kMaxShards).value_or(1);
  const int64_t index = parts.Whole("--shard I/M: I", 0, shards - 1).value_or(0);
  const bool has_keys_seed = arguments.Has("--messages") || arguments.Has("--targets");
  if (!arguments.Has("--seed") && !arguments.Has("--seed-file") && !has_keys_seed) {
    throw InvalidArgument("--shard needs --seed or --seed-file, so that all shards belong to one run");
  }
  const auto start = [&](int64_t i) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(count) * i / shards);
  };
  return {start(index), start(index + 1)};
}

uint64_t ReadCount(const Arguments& arguments) {
  return arguments.Whole("--count", 0, kMaxCount).value_or(1);
}

}  // namespace offcenter::cli
