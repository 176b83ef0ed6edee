#include "offcenter/cli/flags/run_flags.h"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/text_stream.h"
#include "offcenter/sampler/core/parallel.h"

namespace offcenter::cli {
namespace {

// The cores that this process may use, which under a batch scheduler are not all of the machine's.
int UsableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMaxThreads);
}

constexpr int64_t kMaxCount = 1'000'000'000'000'000;
constexpr int64_t kMaxShards = 1'000'000'000;

std::string ReadSeedFile(const std::string& path) {
  constexpr size_t kLongestFile = 4096;
  InputFile file(path);
  TextStream stream(file);
  std::string text;
  for (; stream.Peek() != TextStream::kEnd; stream.Skip(1)) {
    if (text.size() == kLongestFile)
      file.Refuse(0, "a seed file holds 1 to 64 hex digits, and this one is far longer");
    text += static_cast<char>(stream.Peek());
  }
  text.erase(text.find_last_not_of(" \t\n") + 1);
  text.erase(0, text.find_first_not_of(" \t\n"));
  // A line break elsewhere may part two seeds.
  constexpr size_t kXxdLine = 60;
  for (size_t end = kXxdLine; text.find_first_of(" \t\n") == end && text[end] == '\n'; end += kXxdLine)
    text.erase(end, 1);
  if (const size_t blank = text.find_first_of(" \t\n"); blank != std::string::npos) {
    throw ParseError("--seed-file " + path +
                     ": expected 1 to 64 hex digits, on one line or as xxd -p wraps them, " + "and found " +
                     (text[blank] == '\n' ? "a line break" : "a space") + " at character " +
                     std::to_string(blank + 1));
  }
  return text;
}

}  // namespace

FlagGroup OutputFlags() {
  return {"Output",
          {{"--output", "FILE", "Write here, whole or not at all, instead of to standard output"},
           {"--format", "text|npy", "Decimal text, or a NumPy array of int64; text unless FILE ends in .npy"},
           {"--threads", "T", "All usable cores by default; the output is the same"}}};
}

std::string OutputPath(const Arguments& arguments) {
  return arguments.Has("--output") ? arguments.Text("--output") : "-";
}

ResultOptions ReadResultOptions(const Arguments& arguments) {
  const std::string path = OutputPath(arguments);
  const std::optional<size_t> format = arguments.Choice("--format", {"text", "npy"});
  return {.path = path,
          .format = (format ? *format == 1 : path.ends_with(".npy")) ? Format::kNpy : Format::kText,
          .threads = static_cast<int>(arguments.Whole("--threads", 1, kMaxThreads).value_or(UsableCores()))};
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
  const auto start = [&](int64_t i) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(count) * i / shards);
  };
  return {start(index), start(index + 1)};
}

uint64_t ReadCount(const Arguments& arguments) {
  return arguments.Whole("--count", 0, kMaxCount).value_or(1);
}

FlagGroup SeedFlags() {
  return {"Seed (from the operating system by default)",
          {{"--seed", "HEX", "1 to 64 hex digits, which replay a run"},
           {"--seed-file", "FILE", "The same from a file, where other users cannot see them"}}};
}

Seed ReadSeed(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--seed", "--seed-file"});
  const bool in_file = arguments.Has("--seed-file");
  if (!in_file && !arguments.Has("--seed")) return {Key::FromSystem()};
  const std::string digits = in_file ? ReadSeedFile(arguments.Text("--seed-file")) : arguments.Text("--seed");
  const std::string subject = in_file ? "--seed-file " + arguments.Text("--seed-file") : "--seed";
  // Padding with zeros makes no secret, but a random seed may start with a few.
  const size_t prefix = digits.starts_with("0x") || digits.starts_with("0X") ? 2 : 0;
  const size_t significant = digits.size() - std::min(digits.find_first_not_of('0', prefix), digits.size());
  return {About(subject, [&] { return Key::FromHex(digits); }), true,
          digits.size() - prefix < 32 || significant < 24};
}

}  // namespace offcenter::cli
