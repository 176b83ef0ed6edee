// --key, and the options and variants of a sampler under it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "offcenter/catalogue/schemes.h"
#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/cli/input/cursor.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/peikert/gadget/preimage.h"

namespace offcenter::cli {

// Refuses an --n that is not the key's, and the flags of another kind of key. The two readers call it.
void RequireFlagsFit(const Arguments& arguments, const TrapdoorKey& key);
TrapdoorKey ReadKeyFlag(const Arguments& arguments);
TrapdoorKey ReadSecretKeyFlag(const Arguments& arguments);

// With the words "published" and "least" for --sigma.
FlagGroup TrapdoorWidthFlags();
// Nothing for the key's own.
std::optional<Width> ReadTrapdoorWidth(const Arguments& arguments, const TrapdoorKey& key,
                                       const catalogue::Options& options);
catalogue::Sampler BuildUnder(const Arguments& arguments, const TrapdoorKey& key,
                              const catalogue::Options& options);

// For a key of this kind that has these parameters of its own.
catalogue::Options ReadTrapdoorOptions(const Arguments& arguments, std::string_view kind,
                                       const PreimageParameters& own = {});
// Null without --scheme.
const catalogue::Scheme* ReadScheme(const Arguments& arguments);

// The rows of --targets or --messages.
RowKind TargetKind(const Arguments& arguments, const TrapdoorKey& key);

FlagGroup GadgetFlags();
void ForbidGadgetFlags(const Arguments& arguments);
// From --tag, --tag-matrix and --extension. It adds what the readers noted to `notes`.
GadgetVariant ReadVariant(const Arguments& arguments, const TrapdoorKey& key,
                          std::vector<std::string>& notes);
std::optional<GadgetExtension> ReadExtension(const Arguments& arguments, const TrapdoorKey& key,
                                             std::vector<std::string>& notes);

// The residues of a row of --targets.
void ReduceTarget(const IntegerVector& row, const Moduli& moduli, std::span<int64_t> target);

}  // namespace offcenter::cli
