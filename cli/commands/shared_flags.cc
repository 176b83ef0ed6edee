#include "offcenter/cli/commands/shared_flags.h"

#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <thread>
#include <vector>

#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/text_stream.h"
#include "offcenter/sampler/core/security.h"

namespace offcenter::cli {
namespace {

constexpr int64_t kMaxCount = 1'000'000'000'000'000;
constexpr int64_t kMaxShards = 1'000'000'000;
constexpr int kMaxThreads = 1024;

// The cores that this process may use, which under a batch scheduler are not all of the machine's.
int UsableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMaxThreads);
}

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
  return text.erase(0, text.find_first_not_of(" \t\n"));
}

std::filesystem::path Resolved(const std::string& path) {
  std::error_code error;  // writing will name it
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  return error ? std::filesystem::path(path) : resolved;
}

bool SameRegularFile(const std::string& input, const std::string& output) {
  struct stat in {};
  struct stat out {};
  return (input == "-" ? fstat(STDIN_FILENO, &in) : stat(input.c_str(), &in)) == 0 &&
         (output == "-" ? fstat(STDOUT_FILENO, &out) : stat(output.c_str(), &out)) == 0 &&
         S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

}  // namespace

FlagGroup WidthFlags() {
  return {"Width (a number is written like 3.19, 1e-3, 1/3, 0x1.8p+1 or 2^38.2)",
          {{"--sigma", "X", "The weight of x is exp(-(x-c)^2 / 2 sigma^2)"},
           {"--s", "X", "The same width as s = sigma sqrt(2 pi)"},
           FlagOf(catalogue::OptionNamed("security"))}};
}

std::optional<Width> ReadWidth(const Arguments& arguments, const std::string& prefix) {
  arguments.RequireAtMostOne({prefix + "sigma", prefix + "s"});
  const bool is_s = arguments.Has(prefix + "s");
  const std::string flag = prefix + (is_s ? "s" : "sigma");
  if (!arguments.Has(flag)) return std::nullopt;
  const Rational value = arguments.Number(flag);
  return About(flag, [&] { return is_s ? Width::S(value) : Width::Sigma(value); });
}

Width RequireWidth(const Arguments& arguments) {
  std::optional<Width> width = ReadWidth(arguments);
  if (!width) throw InvalidArgument("a width is required: --sigma X, or --s X for s = sigma sqrt(2 pi)");
  return *std::move(width);
}

int ReadSecurity(const Arguments& arguments) {
  return static_cast<int>(
      arguments.Whole("--security", kMinSecurity, kMaxSecurity).value_or(kDefaultSecurity));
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

FlagGroup OutputFlags() {
  return {"Output",
          {{"--output", "FILE", "Write here, whole or not at all, instead of to standard output"},
           {"--format", "text|npy", "Decimal text (the default), or a NumPy array of int64"},
           {"--threads", "T", "All usable cores by default; the output is the same"}}};
}

std::string OutputPath(const Arguments& arguments) {
  return arguments.Has("--output") ? arguments.Text("--output") : "-";
}

ResultOptions ReadResultOptions(const Arguments& arguments) {
  return {.path = OutputPath(arguments),
          .format = arguments.Choice("--format", {"text", "npy"}) == 1 ? Format::kNpy : Format::kText,
          .threads = static_cast<int>(arguments.Whole("--threads", 1, kMaxThreads).value_or(UsableCores()))};
}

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
  if (!arguments.Has("--seed") && !arguments.Has("--seed-file")) {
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

std::optional<size_t> ReadDegree(const Arguments& arguments, const std::string& flag) {
  const std::optional<size_t> degree = arguments.Whole(flag, 1, kMaxInputDegree);
  if (degree && !std::has_single_bit(*degree)) {
    throw InvalidArgument(flag + " must be a power of two, such as " +
                          std::to_string(std::bit_ceil(*degree)) + ", got " + std::to_string(*degree));
  }
  return degree;
}

void RequireDistinctFiles(const std::string& command, const Arguments& arguments) {
  std::vector<std::string> inputs;
  for (const char* flag :
       {"--seed-file", "--centers", "--g", "--basis", "--q-ary", "--q-ary-kernel", "--coset", "--cosets",
        "--covariance", "--tag", "--tag-matrix", "--extension", "--key", "--targets", "--from", "FILE"}) {
    if (arguments.Has(flag)) inputs.push_back(arguments.Text(flag));
  }
  // Only a lattice's center is a file.
  const bool lattice = command == "peikert" || arguments.Has("--covariance") || arguments.Has("--g") ||
                       arguments.Has("--basis") || arguments.Has("--key");
  if (lattice && arguments.Has("--center")) inputs.push_back(arguments.Text("--center"));
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) {
    throw InvalidArgument("only one input can come from standard input; give the others as files");
  }
  std::vector<std::string> outputs = {OutputPath(arguments)};
  for (const char* flag : {"--save-g", "--save-basis", "--public-key", "--csv", "--chart"}) {
    if (!arguments.Has(flag)) continue;
    for (const std::string& other : outputs) {
      if (Resolved(other) == Resolved(arguments.Text(flag)))
        throw InvalidArgument(std::string(flag) + " needs a file apart from the command's other output");
    }
    outputs.push_back(arguments.Text(flag));
  }
  for (const std::string& output : outputs) {
    for (const std::string& input : inputs) {
      if (SameRegularFile(input, output))
        throw InvalidArgument("the output would replace the input " + input + "; choose another file");
    }
  }
  for (const std::string& output : outputs) OutputFile::RequireWritable(output);
}

}  // namespace offcenter::cli
