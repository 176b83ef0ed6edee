// Where a command writes the key that it makes: -o, --public-key and --json.
#pragma once

#include <optional>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/cli/output/destination.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

// Both files are opened and written before either replaces an old one.
class KeyFiles {
 public:
  static FlagGroup Flags();

  KeyFiles(const Arguments& arguments, bool is_secret);
  void Write(const TrapdoorKey& key);

 private:
  Destination main_;
  std::optional<Destination> public_;
  bool json_;
};

}  // namespace offcenter::cli
