#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/key_files.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

void RunDelegate(const Arguments& arguments) {
  const std::string& identity = arguments.Text("--identity");
  const TrapdoorKey given = ReadKeyFlag(arguments);
  const TrapdoorKey parent = About(arguments.Text("--key"), [&] { return given.Expect("gadget"); });
  std::vector<std::string> notes;
  const std::optional<GadgetExtension> extension = ReadExtension(arguments, parent, notes);
  SayAll(notes);
  KeyFiles files(arguments, parent.is_secret());
  files.Write(WithProgress([&] { return catalogue::Delegate(parent, identity, extension); }));
}

}  // namespace

Command DelegateCommand() {
  return {"delegate",
          "Make an identity's gadget key from its parent's: secret or public, as the parent's is",
          "offcenter delegate --key key.json --identity sales -o sales.json",
          {{"Parent and identity (which always give the same child)",
            {{"--key", "FILE", "A gadget key"},
             {"--identity", "TEXT", "The child's name, which is hashed to its new columns"},
             {"--extension", "FILE", "A matrix B of d rows, which the child's matrix has after its parent's"},
             {"--n", "N", "The key's N; B's polynomials may then leave trailing zeros off"}}},
           KeyFiles::Flags()},
          RunDelegate};
}

}  // namespace offcenter::cli
