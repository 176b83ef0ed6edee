#include "offcenter/cli/flags/key_files.h"

#include <vector>

#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {

FlagGroup KeyFiles::Flags() {
  return {"Output",
          {{"--output", "FILE", "The key. A secret one is readable by its owner only"},
           {"--public-key", "FILE", "Also write q and h = g/f mod q, or a gadget key without R"},
           {"--json", "", "Write JSON also for a large gadget key, which is binary by default"}}};
}

KeyFiles::KeyFiles(const Arguments& arguments, bool is_secret)
    : main_(OutputPath(arguments), {.secret = is_secret}), json_(arguments.Has("--json")) {
  if (arguments.Has("--public-key")) public_.emplace(arguments.Text("--public-key"), OutputOptions{});
}

void KeyFiles::Write(const TrapdoorKey& key) {
  std::vector<Destination*> files = {&main_};
  if (public_) files.push_back(&*public_);
  if (!json_ && key.is_large() && std::ranges::any_of(files, &Destination::is_terminal))
    throw InvalidArgument("a key this large is binary, so it needs a file: give -o FILE");
  WithProgress([&] {
    if (public_) {
      WriteKey(key, [&](std::string_view bytes) { public_->WriteIfRead(bytes); },
               {.public_part = true, .json = json_});
    }
    WriteKey(key, [&](std::string_view bytes) { main_.Write(bytes); }, {.json = json_});
  });
  Destination::Finish(files);
}

}  // namespace offcenter::cli
