// --key, which holds an NTRU key or a gadget key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "offcenter/cli/arguments.h"
#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/peikert/ntru/ntru_key.h"
#include "offcenter/sampler/core/integer_vector.h"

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

// Any integers, as words with the same residues.
void CopyTarget(const IntegerVector& target, int64_t q, std::span<int64_t> out);

}  // namespace offcenter::cli
