#include "offcenter/cli/commands/run_name.h"

#include <algorithm>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/input/input_file.h"

namespace offcenter::cli {
namespace {

constexpr size_t kBlockWords = size_t{1} << 12;

std::string Exactly(const Width& width) {
  return (width.is_s() ? "s " : "sigma ") + width.value().ToString();
}
std::string Exactly(const Rational& number) { return number.ToString(); }
std::string Exactly(const std::string& choice) { return choice; }

std::string Tag(const Seed& seed, const Digest& run) {
  const Key key = seed.key.Derive("draft name", run, 0);
  std::string tag;
  for (size_t i = 0; i < 16; ++i) tag += "0123456789abcdef"[key.bytes()[i] % 16];
  return tag;
}

bool IsFlagOfRelease1(std::string_view flag) {
  constexpr std::string_view kFlags =
      " --g --basis --table1 --save-g --n --sigma --s --security --count --center --coset --from --shard"
      " --resume --sampler --rounding --r --seed --seed-file --output --format --threads --tables"
      " --lookup-bytes --taylor-degree --key --targets ";
  return kFlags.find(" " + std::string(flag) + " ") != kFlags.npos;
}

}  // namespace

Flag ResumeFlag() { return {"--resume", "", "Go on with a seeded run to -o FILE that was killed"}; }

RunName::RunName(const Arguments& arguments, const Seed& seed, std::string_view command)
    : arguments_(arguments),
      seed_(seed),
      needed_(seed.given && (OutputPath(arguments) != "-" || arguments.Has("--resume"))) {
  if (!seed.given) arguments.Forbid({"--resume"}, "needs the --seed or --seed-file of the killed run");
  Add("command", command);
}

RunName& RunName::Add(std::string_view name, std::string_view value) {
  hasher_.Text(name).Text(value);
  return *this;
}

RunName& RunName::Add(std::string_view name, const Digest& digest) {
  hasher_.Text(name).Bytes(digest);
  return *this;
}

RunName& RunName::Add(const LatticeSampler& sampler) {
  const catalogue::Sampler listed(sampler);
  Add("basis", sampler.basis().digest())
      .Add("sampler", listed.entry().name)
      .Add("width", Exactly(sampler.width()));
  if (sampler.covariance()) Add("covariance", sampler.covariance()->digest());
  for (const auto& [name, value] : listed.options().values()) {
    if (catalogue::OptionNamed(name).changes_output)
      Add(name, std::visit([](const auto& one) { return Exactly(one); }, value));
  }
  return *this;
}

// BLAKE2b of the targets would take a third of the time of their preimages. So each block first goes through
// NH (Black, Halevi, Krawczyk, Krovetz and Rogaway, "UMAC") under a key from the seed: two different blocks
// of one length then agree with a chance of 2^-64, as two tags do anyway.
RunName& RunName::AddFile(const std::string& path) {
  if (!needed_) return *this;
  std::vector<uint64_t> key(kBlockWords);
  Rng rng(seed_.key.Derive("draft inputs", {}, 0));
  for (uint64_t& word : key) word = rng();
  InputFile file(path);
  std::vector<uint64_t> block(kBlockWords);
  const std::span<char> bytes(reinterpret_cast<char*>(block.data()), kBlockWords * sizeof(uint64_t));
  while (const size_t size = file.Read(bytes)) {
    std::ranges::fill(bytes.subspan(size), 0);
    __uint128_t sum = 0;
    for (size_t i = 0; i < kBlockWords; i += 2)
      sum += static_cast<__uint128_t>(block[i] + key[i]) * (block[i + 1] + key[i + 1]);
    hasher_.Word(size).Word(static_cast<uint64_t>(sum)).Word(static_cast<uint64_t>(sum >> 64));
  }
  hasher_.Word(0);
  return *this;
}

void RunName::AddFormer(const LatticeSampler& sampler, const std::function<Digest()>& inputs) {
  const auto is_old = [](const auto& entry) { return IsFlagOfRelease1(entry.first); };
  if (!arguments_.Has("--resume") || !HasRounding(sampler.algorithm()) || sampler.options().smoothing ||
      sampler.covariance() || sampler.options().constant_time ||
      !std::ranges::all_of(arguments_.values(), is_old)) {
    return;
  }
  internal::Hasher hasher;
  hasher.Bytes(sampler.basis().digest()).Bytes(inputs()).Word(static_cast<uint64_t>(sampler.algorithm()));
  hasher.Text(Exactly(sampler.width())).Text(Exactly(sampler.r())).Word(sampler.security());
  for (const char* flag : {"--count", "--shard", "--format", "--n"})
    hasher.Text(arguments_.Has(flag) ? arguments_.Text(flag) : "");
  former_tag_ = Tag(seed_, hasher.Finish());
}

void RunName::Finish(const Range& range, ResultOptions& options) {
  if (!needed_) return;
  hasher_.Word(range.first()).Word(range.size()).Word(options.format == Format::kNpy ? 1 : 0);
  options.file.run_tag = Tag(seed_, hasher_.Finish());
  options.file.former_tag = former_tag_;
  options.file.resume = arguments_.Has("--resume");
}

Digest HashFile(const std::string& path) {
  InputFile file(path);
  internal::Hasher hasher;
  std::string block(size_t{1} << 16, '\0');
  while (const size_t size = file.Read(block))
    hasher.Bytes({reinterpret_cast<const uint8_t*>(block.data()), size});
  return hasher.Finish();
}

}  // namespace offcenter::cli
