// The frame of a saved sampler: a header, named sections and a checksum. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

inline constexpr uint32_t kFormatVersion = 1;

// Bytes that may hold a basis.
struct WipedBytes {
  WipedBytes(std::vector<uint8_t> given = {}) : bytes(std::move(given)) {}
  WipedBytes(WipedBytes&&) = default;
  ~WipedBytes() { Wipe(bytes.data(), bytes.size()); }

  std::string_view text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

  std::vector<uint8_t> bytes;
};

struct Section {
  std::string_view name;
  uint32_t version;
  uint32_t type;  // 0 for bytes, or a NumberType
  std::span<const uint8_t> content;
};

Section SectionOf(const Table& table);
std::vector<uint8_t> Pack(std::span<const Section> sections);

// Checks the header, the checksum and every length, and throws ParseError. The result points into `bytes`.
std::vector<Section> Unpack(std::span<const uint8_t> bytes);
// Of bytes that Unpack takes.
uint32_t FormatVersionOf(std::span<const uint8_t> bytes);
// Adds the sections that are tables of a known type.
void AddTables(std::span<const Section> sections, Tables& tables);

// The bytes of one file, for Unpack. `read` falls short only at the end. It stops at a header that is wrong,
// and memory follows the bytes that arrive, never a length that the file claims.
WipedBytes ReadContainer(const std::function<size_t(std::span<char>)>& read);

}  // namespace offcenter::internal
