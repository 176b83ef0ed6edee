// --modulus: residues in place of the integers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "offcenter/cli/output/encoder.h"
#include "offcenter/cli/parser/arguments.h"
#include "offcenter/cli/parser/command.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::cli {

Flag ModulusFlag();

// The list Q1,Q2,… in a flag that is given. It adds a note if that looks like one number with separators.
std::vector<Integer> ReadModuli(const Arguments& arguments, const std::string& flag,
                                std::vector<std::string>& notes);

// None, one or several. It has room to work in, so each thread needs a copy.
class OutputModuli {
 public:
  // Refuses one whose residues `format` cannot hold.
  OutputModuli(const Arguments& arguments, Format format);

  bool empty() const { return moduli_.empty(); }
  // How many integers stand for one.
  size_t factor() const { return empty() ? 1 : moduli_.size(); }
  // The same for every spelling.
  std::string ToString() const;
  const std::vector<std::string>& notes() const { return notes_; }

  // Adds a record for each `width` of the values, which it may change. A record has all residues by the first
  // modulus, then all by the second, and so on.
  void Write(IntegerVector& values, size_t width, Encoder& out);

 private:
  std::vector<Integer> moduli_;
  std::vector<uint64_t> words_;  // the same, if each is at most 2^63
  std::vector<std::string> notes_;
  IntegerVector by_modulus_;
};

}  // namespace offcenter::cli
