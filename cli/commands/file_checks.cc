// What can be told of a command's files before any is read.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <vector>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/run_flags.h"

namespace offcenter::cli {
namespace {

std::filesystem::path Resolved(const std::string& path) {
  std::error_code error;  // writing will name it
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(OutputFile::TargetOf(path)), error);
  return error ? std::filesystem::path(path) : resolved;
}

bool SameRegularFile(const std::string& input, const std::string& output) {
  struct stat in {};
  struct stat out {};
  return (input == "-" ? fstat(STDIN_FILENO, &in) : stat(input.c_str(), &in)) == 0 &&
         (output == "-" ? fstat(STDOUT_FILENO, &out) : stat(output.c_str(), &out)) == 0 &&
         S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

// It opens nothing, since a pipe can be read only once.
void RequireReadable(const std::string& path) {
  struct stat status {};
  if (path == "-") return;
  if (stat(path.c_str(), &status) == 0 && access(path.c_str(), R_OK) == 0) {
    if (!S_ISDIR(status.st_mode)) return;
    errno = EISDIR;
  }
  throw InvalidArgument("cannot read " + path + ": " + std::strerror(errno));
}

}  // namespace

void RequireUsableFiles(const std::string& command, const Arguments& arguments) {
  std::vector<std::string> inputs;
  for (const char* flag : {"--seed-file", "--centers", "--g", "--basis", "--gram", "--q-ary",
                           "--q-ary-kernel", "--coset", "--cosets", "--covariance", "--tag", "--tag-matrix",
                           "--extension", "--key", "--targets", "--messages", "--from", "FILE"}) {
    if (arguments.Has(flag)) inputs.push_back(arguments.Text(flag));
  }
  // Only a lattice's center is a file. What a saved sampler holds is not known yet.
  if (arguments.Has("--center") && command != "sample") {
    const std::string& center = arguments.Text("--center");
    const auto given = [&](const char* flag) { return arguments.Has(flag); };
    if (command == "peikert" ||
        std::ranges::any_of(
            std::array{"--g", "--basis", "--gram", "--covariance", "--q-ary", "--q-ary-kernel", "--key"},
            given) ||
        (given("--from") && (center == "-" || access(center.c_str(), F_OK) == 0))) {
      inputs.push_back(center);
    }
  }
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) {
    throw InvalidArgument("only one input can come from standard input; give the others as files");
  }
  for (const char* ending : {".pdf", ".png", ".eps", ".jpg"}) {
    if (arguments.Has("--chart") && arguments.Text("--chart").ends_with(ending))
      throw InvalidArgument(std::string("--chart writes SVG, and not ") + ending +
                            "; name the file .svg, and convert it");
  }
  std::vector<std::string> outputs = {OutputPath(arguments)};
  for (const char* flag : {"--save-g", "--save-basis", "--public-key", "--csv", "--chart"}) {
    if (!arguments.Has(flag)) continue;
    for (const std::string& other : outputs) {
      const std::string& path = arguments.Text(flag);
      if (Resolved(other) == Resolved(path) || (path != "-" && SameRegularFile(path, other)))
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
  for (const std::string& output : outputs) RequireWritable(output);
  for (const std::string& input : inputs) RequireReadable(input);
}

}  // namespace offcenter::cli
