// Names a seeded run after all that its bytes depend on. Then a draft or a finished file of another run is
// never taken up, and equal parameters find the same one however they are spelled.
#pragma once

#include <string>
#include <string_view>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

Flag ResumeFlag();

class RunName {
 public:
  RunName(const Arguments& arguments, const Seed& seed, std::string_view command);

  // Values, and never the text of a flag.
  RunName& Add(std::string_view name, std::string_view value);
  RunName& Add(std::string_view name, const Digest& digest);
  RunName& Add(const catalogue::Sampler& sampler);
  // A regular file, which it reads if the name is needed.
  RunName& AddFile(const std::string& path);

  // For a run whose draws come only in order, and so cannot be resumed.
  void Drop() { needed_ = false; }

  // Adds the range and the format, and sets the tag of options.file.
  void Finish(const Range& range, ResultOptions& options);

 private:
  const Arguments& arguments_;
  const Seed& seed_;
  bool needed_;
  internal::Hasher hasher_;
};

}  // namespace offcenter::cli
