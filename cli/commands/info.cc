#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/flags/sampler_source.h"

namespace offcenter::cli {
namespace {

std::string DescribeFile(const SavedFile& file) {
  const std::string verdict = file.Verify() == Agreement::kIdentical ? "identical" : "up to last bits";
  return file.Describe() + "verified: " + verdict + "\n";
}

void RunInfo(const Arguments& arguments) {
  if (!arguments.Has("FILE"))
    throw InvalidArgument("a FILE that precompute saved is required; - is standard input");
  InputFile file(arguments.Text("FILE"));
  const SavedFile saved = ReadSavedFile(file);
  const catalogue::Sampler sampler = About(file.name(), [&] { return saved.Load(); });
  // The least σ tells something of a basis or a key.
  WriteWhole(OutputPath(arguments),
             sampler.Describe() + About(file.name(), [&] { return DescribeFile(saved); }),
             {.secret = sampler.entry().domain != catalogue::Domain::kIntegers});
}

}  // namespace

Command InfoCommand() {
  return {"info",
          "Describe a saved sampler, and verify its tables against its parameters",
          "offcenter info ideal.sampler",
          {{"Files",
            {{"FILE", "FILE", "What precompute saved; - is standard input"},
             {"--output", "FILE", "The description; standard output by default"}}}},
          RunInfo};
}

}  // namespace offcenter::cli
