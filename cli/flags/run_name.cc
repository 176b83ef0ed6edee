#include "offcenter/cli/flags/run_name.h"

#include <sodium.h>

#include <array>
#include <vector>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/formats/text.h"

namespace offcenter::cli {
namespace {

std::string Exactly(const Width& width) { return width.name() + ' ' + width.value().ToString(); }
std::string Exactly(const Rational& number) { return number.ToString(); }
std::string Exactly(const std::string& choice) { return choice; }

}  // namespace

Flag ResumeFlag() { return {"--resume", "", "Go on with a seeded run to -o FILE that was killed"}; }

RunName::RunName(const Arguments& arguments, const Seed& seed, std::string_view command)
    : arguments_(arguments),
      seed_(seed),
      needed_(seed.given && OutputFile::GetsDraft(OutputPath(arguments))) {
  if (!seed.given)
    arguments.Forbid({"--shard"}, "needs --seed or --seed-file, so that all shards belong to one run");
  if (!seed.given) arguments.Forbid({"--resume"}, "needs the --seed or --seed-file of the killed run");
  if (!needed_) arguments.Forbid({"--resume"}, "needs -o with a regular file");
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

RunName& RunName::Add(const catalogue::Sampler& sampler) {
  if (const auto* lattice = sampler.As<LatticeSampler>()) return Add("sampler", lattice->digest());
  if (const auto* trapdoor = sampler.As<TrapdoorSampler>()) return Add("sampler", trapdoor->digest());
  Add("sampler", sampler.entry().name).Add("width", Exactly(sampler.width()));
  const catalogue::Options options = sampler.options();
  for (const auto& [name, value] : options.values()) {
    if (catalogue::OptionNamed(name).changes_output)
      Add(name, std::visit([](const auto& one) { return Exactly(one); }, value));
  }
  return *this;
}

// BLAKE2b of the targets would take a third of the time of their preimages, so they first go through
// Poly1305. Its key is from the seed, and its result is never shown.
RunName& RunName::AddFile(const std::string& path) {
  if (!needed_) return *this;
  crypto_onetimeauth_state state;
  crypto_onetimeauth_init(&state, seed_.key.Derive("draft inputs", {}, 0).bytes().data());
  InputFile file(path);
  std::vector<char> block(size_t{1} << 16);
  while (const size_t size = file.Read(block))
    crypto_onetimeauth_update(&state, reinterpret_cast<const uint8_t*>(block.data()), size);
  std::array<uint8_t, crypto_onetimeauth_BYTES> sum;
  crypto_onetimeauth_final(&state, sum.data());
  hasher_.Bytes(sum);
  return *this;
}

void RunName::Finish(const Range& range, ResultOptions& options) {
  if (!needed_) return;
  hasher_.Word(range.first()).Word(range.size()).Word(options.format == Format::kNpy ? 1 : 0);
  options.file.run_tag =
      ToHex(std::span(seed_.key.Derive("draft name", hasher_.Finish(), 0).bytes()).first(8));
  options.file.resume = arguments_.Has("--resume");
}

}  // namespace offcenter::cli
