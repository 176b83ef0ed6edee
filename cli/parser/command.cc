#include "offcenter/cli/parser/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

// A command that has --output has --force beside it.
std::vector<Flag> FlagsOf(const FlagGroup& group) {
  std::vector<Flag> flags = group.flags;
  if (std::ranges::find(flags, "--output", &Flag::name) != flags.end())
    flags.push_back({"--force", "", "Also replace a file that holds a secret key"});
  return flags;
}

std::string NamesOf(const Flag& flag) {
  if (flag.name == "--algorithm" || flag.name == "--sampler") return "--algorithm,--sampler";
  return flag.name == "--output" ? "-o,--output" : flag.name;
}

void Declare(const Command& command, CLI::App& app) {
  CLI::App* sub = app.add_subcommand(command.name, command.summary);
  sub->footer("Example:\n  " + command.example);
  sub->require_subcommand(0, 1);
  for (const Command& kind : command.kinds) Declare(kind, *sub);
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : FlagsOf(group)) {
      const std::string names = NamesOf(flag);
      CLI::Option* option = flag.value.empty()
                                ? sub->add_flag(names, flag.help)->disable_flag_override()
                                : sub->add_option(names, CLI::callback_t(), flag.help)->type_name(flag.value);
      option->group(group.title);
    }
  }
}

CommandLine Collect(const Command& command, const CLI::App& sub) {
  CommandLine line;
  line.command = &command;
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : FlagsOf(group)) {
      const std::vector<std::string>& given = sub.get_option(flag.name)->results();
      if (given.size() > 1) throw InvalidArgument(flag.name + " is given more than once");
      if (!given.empty()) line.values[flag.name] = given.front();
    }
  }
  return line;
}

[[noreturn]] void RefuseWord(const std::string& command, const std::string& word) {
  throw InvalidArgument(command + " does not take '" + word + "'; see 'offcenter " + command + " --help'");
}

// `words` have led to these commands, and `unknown` holds the words that nothing took.
CommandLine Choose(std::span<const Command> commands, const CLI::App& app, const std::string& words,
                   const std::vector<std::string>& unknown) {
  std::string names;
  for (const Command& command : commands) {
    names += (names.empty() ? "" : ", ") + command.name;
    const CLI::App* sub = app.get_subcommand(command.name);
    if (!sub->parsed()) continue;
    const std::string name = words.empty() ? command.name : words + " " + command.name;
    if (!command.kinds.empty()) return Choose(command.kinds, *sub, name, unknown);
    const auto word = std::find_if(unknown.begin(), unknown.end(), [](const auto& w) { return w != "--"; });
    if (word != unknown.end()) RefuseWord(name, *word);
    return Collect(command, *sub);
  }
  if (!words.empty()) throw InvalidArgument(words + " must be followed by one of " + names + ", or --help");
  throw InvalidArgument(
      (unknown.empty() ? "no command is given" : "'" + unknown.front() + "' is not a command") +
      "; use one of " + names + ", or --help");
}

}  // namespace

CommandLine ParseCommandLine(std::span<const Command> commands, const std::string& version, int argc,
                             const char* const* argv) {
  CLI::App app("Exact, reproducible discrete Gaussian sampling over the integers and over lattices.",
               "offcenter");
  app.set_version_flag("--version", version, "Print the version and exit");
  app.require_subcommand(0, 1);
  app.allow_extras();
  std::string examples = "Examples:\n";
  for (const Command& command : commands) {
    Declare(command, app);
    examples += "  " + command.example + "\n";
  }
  app.footer(examples + "\n'offcenter COMMAND --help' lists a command's options.");

  CommandLine line;
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    line.text = app.help();
    return line;
  } catch (const CLI::CallForVersion&) {
    line.text = version + "\n";
    return line;
  } catch (const CLI::Error& error) {
    throw InvalidArgument(error.what());
  }

  return Choose(commands, app, "", app.remaining(true));
}

}  // namespace offcenter::cli
