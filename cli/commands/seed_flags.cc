#include "offcenter/cli/commands/seed_flags.h"

#include <algorithm>

#include "offcenter/cli/input/text_stream.h"

namespace offcenter::cli {
namespace {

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
