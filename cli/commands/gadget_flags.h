// What the commands share for gadget keys: each flag's declaration beside the function that reads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "offcenter/cli/arguments.h"
#include "offcenter/cli/command.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter::cli {

// The file of --key, read once, since it may be a pipe.
class KeyFile {
 public:
  // Refuses the flags of GadgetFlags() unless it holds a gadget key.
  explicit KeyFile(const Arguments& arguments);

  bool is_gadget() const { return is_gadget_; }
  bool has_trapdoor() const;
  // Each refuses an --n that is not the key's.
  NtruKey Ntru() const;
  GadgetKey Gadget() const;
  GadgetPublicKey GadgetPublic() const;

 private:
  void RequireDegree(size_t degree) const;

  const Arguments& arguments_;
  std::string name_;
  std::string bytes_;
  bool is_gadget_;
};

FlagGroup GadgetFlags();
void ForbidGadgetFlags(const Arguments& arguments);
// From --tag, --tag-matrix and --extension. It adds what the readers noted to `notes`.
GadgetVariant ReadVariant(const Arguments& arguments, const GadgetPublicKey& key,
                          std::vector<std::string>& notes);
// From --bottom-sigma or --bottom-s.
std::optional<Width> ReadBottomWidth(const Arguments& arguments);

// Any integers, as words with the same residues.
void CopyTarget(const IntegerVector& target, int64_t q, std::span<int64_t> out);

}  // namespace offcenter::cli
