// A command as data, so that the one file that includes CLI11 never has to change with it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace offcenter::cli {

class Arguments;

struct Flag {
  std::string name;   // "--sigma", or a bare word for a positional argument
  std::string value;  // what the help calls its value; empty for a switch
  std::string help;
};

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<FlagGroup> groups;
  void (*run)(const Arguments&);
  // If there are any, the next word picks one of them, and this command has no flags or `run` of its own.
  std::vector<Command> kinds = {};
};

struct CommandLine {
  const Command* command = nullptr;  // null if there is only `text` to print
  std::map<std::string, std::string, std::less<>> values;
  std::string text;  // the help or the version
};

// Throws InvalidArgument for an unknown command or flag, a repeated flag, or a missing value.
CommandLine ParseCommandLine(std::span<const Command> commands, const std::string& version, int argc,
                             const char* const* argv);

}  // namespace offcenter::cli
