// --key, the options of a sampler under it, and the targets that it answers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/cli/input/messages.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"

namespace offcenter::cli {

// Refuses an --n that is not the key's, and the flags of another kind of key. The two readers call it.
void RequireFlagsFit(const Arguments& arguments, const TrapdoorKey& key);
TrapdoorKey ReadKeyFlag(const Arguments& arguments);
TrapdoorKey ReadSecretKeyFlag(const Arguments& arguments);

// With the words "published" and "least" for --sigma.
FlagGroup TrapdoorWidthFlags();
catalogue::Sampler BuildUnder(const Arguments& arguments, const TrapdoorKey& key,
                              const catalogue::Options& options);

// For a key of this kind that has these parameters of its own.
catalogue::Options ReadTrapdoorOptions(const Arguments& arguments, std::string_view kind,
                                       const PreimageParameters& own = {});

// Any integers, as words with the same residues.
void CopyTarget(const IntegerVector& target, int64_t q, std::span<int64_t> out);

// The target of each preimage in turn, from --targets or --messages.
class EachTarget {
 public:
  EachTarget(const Arguments& arguments, const TrapdoorKey& key, GadgetVariant variant);

  // Residues. Both refuse a file with another number of rows than there are preimages.
  std::span<const int64_t> Next();
  void Finish();

 private:
  bool Read();

  const TrapdoorKey key_;
  const GadgetVariant variant_;
  const std::string noun_;
  InputFile file_;
  std::optional<MessageReader> messages_;
  std::optional<VectorReader> targets_;
  IntegerVector integers_;
  std::vector<int64_t> target_;
};

}  // namespace offcenter::cli
