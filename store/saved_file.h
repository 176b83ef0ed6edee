// The file of any sampler in the catalogue. docs/reference/saved-samplers.md has the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/formats/input.h"

namespace offcenter {

enum class Agreement {
  kIdentical,
  kUpToLastBits,  // as between two versions of FLINT
};

// Its bytes, in memory. Those of a lattice sampler hold its basis, and those of a trapdoor its key. They are
// wiped with the last copy.
class SavedFile {
 public:
  // Throws InvalidArgument for a sampler that has nothing to save.
  explicit SavedFile(const catalogue::Sampler& sampler);
  // These throw ParseError, with the reason, for bytes that are truncated, damaged, foreign or from a newer
  // format. They are safe on any bytes.
  static SavedFile FromBytes(std::span<const uint8_t> bytes);
  static SavedFile Read(const ByteSource& read);
  // Also throws SystemError.
  static SavedFile Open(const std::string& path);
  // A move is a copy, so that none is ever empty.
  SavedFile(const SavedFile&) = default;
  SavedFile& operator=(const SavedFile&) = default;

  std::span<const uint8_t> bytes() const;
  // Whether it holds a basis or a key.
  bool is_secret() const;
  void Write(const std::string& path, bool overwrite = false) const;

  // It believes the tables: call Verify on a file from someone else.
  catalogue::Sampler Load() const;
  // Builds the sampler afresh from the saved parameters, and compares the tables. Throws ParseError, naming
  // the table and the entry, if they disagree.
  Agreement Verify() const;
  // Lines of "name: value" on the format, the sections and the checksum.
  std::string Describe() const;

 private:
  struct Content;
  explicit SavedFile(std::shared_ptr<const Content> content);

  std::shared_ptr<const Content> content_;
  std::string origin_;  // how its refusals start
};

}  // namespace offcenter
