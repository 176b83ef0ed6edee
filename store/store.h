// Saves a sampler with its tables, and loads it again. A loaded sampler gives the same output as the one that
// was saved, on any machine and in any later release. docs/reference/saved-samplers.md has the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/formats/output_file.h"
#include "offcenter/store/saved_file.h"

namespace offcenter {

// The bytes of a lattice sampler hold its basis, and those of a trapdoor its key. They are as secret.
std::vector<uint8_t> Serialize(const AnySampler& sampler);

// Throws ParseError, with the reason, for bytes that are truncated, damaged, foreign or from a newer format.
// It is safe on any bytes, but it believes their tables: call Verify on a file from someone else.
AnySampler Deserialize(std::span<const uint8_t> bytes);

// Writes the file whole or not at all, and for its owner alone if it holds a basis or a key. These two throw
// SystemError if the file cannot be written or read. Without `overwrite`, Save throws WouldReplaceKey for a
// file that holds a secret key.
void Save(const AnySampler& sampler, const std::string& path, bool overwrite = false);
AnySampler Load(const std::string& path);

// Builds the sampler afresh from the saved parameters, and compares the tables. Throws ParseError, naming the
// table and the entry, if they disagree.
Agreement Verify(std::span<const uint8_t> bytes);

}  // namespace offcenter
