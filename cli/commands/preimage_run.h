// `preimage`, apart from the kind of key: the flags that all kinds have, and the way from the targets to the
// output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offcenter/cli/commands/lattice_flags.h"
#include "offcenter/cli/commands/run_name.h"

namespace offcenter::cli {

// A sampler under any kind of key.
struct Trapdoor {
  int64_t q;
  size_t rank;  // of a target
  size_t degree;
  size_t preimage_size;
  Width width;
  double expected_norm;
  bool fits_int64;
  // Any thread may call it, with one target for each preimage.
  std::function<void(std::span<const int64_t>, std::span<IntegerVector>)> draw;
  // What to give in place of a default width that depends on the secret key. Empty if it does not.
  std::string advice = {};
};

struct PreimageRun {
  // Each flag is read once, since the seed may come from a pipe.
  explicit PreimageRun(const Arguments& given);

  // Writes the text in place of any preimage.
  void Report(const std::string& text) const;
  // `name` has all but the targets.
  void Answer(const Trapdoor& trapdoor, RunName& name) const;

  const Arguments& arguments;
  const LatticeMethod method;
  const ResultOptions results;
  const std::optional<Width> width;
  const Seed seed;
  std::vector<std::string> notes;
};

}  // namespace offcenter::cli
