#include "offcenter/store/container.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

static_assert(std::endian::native == std::endian::little,
              "words are copied to and from the file as they are");

using Bytes = std::span<const uint8_t>;
using std::to_string;

// As in PNG, a transfer in text mode damages it.
constexpr std::array<uint8_t, 8> kMagic = {0x89, 'O', 'F', 'C', '\r', '\n', 0x1a, '\n'};
constexpr size_t kHeaderBytes = 24;
constexpr size_t kNameBytes = 32;
constexpr size_t kSectionHeaderBytes = kNameBytes + 16;
constexpr size_t kChecksumBytes = sizeof(Digest);
constexpr uint32_t kMaxSections = 256;
constexpr uint64_t kMaxFileBytes = uint64_t{1} << 36;

template <typename Word>
Word WordAt(Bytes bytes, size_t offset) {
  Word word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

template <typename Word>
void Append(Word word, std::vector<uint8_t>& out) {
  for (size_t i = 0; i < sizeof word; ++i) out.push_back(static_cast<uint8_t>(word >> (8 * i)));
}

[[noreturn]] void RefuseMalformed(const std::string& cause) {
  throw ParseError("the file is malformed: " + cause);
}

// Checks the header, which is all that `bytes` needs to hold.
uint64_t ClaimedSize(Bytes bytes) {
  if (bytes.empty()) throw ParseError("the file is empty, and not a saved sampler");
  if (std::memcmp(bytes.data(), kMagic.data(), std::min(bytes.size(), kMagic.size())) != 0) {
    if (bytes.size() >= 4 && std::memcmp(bytes.data(), kMagic.data(), 4) == 0) {
      throw ParseError("the file is damaged, as by a transfer in text mode; copy it as binary");
    }
    throw ParseError("the file is not a saved sampler; `offcenter precompute` and Save write those");
  }
  if (bytes.size() < kHeaderBytes) throw ParseError("the file is truncated: it ends inside its header");
  const auto version = FormatVersionOf(bytes);
  if (version == 0) RefuseMalformed("its format version is 0");
  if (version > kFormatVersion) {
    throw ParseError("the file has format version " + to_string(version) +
                     ", which is newer than this release's " + to_string(kFormatVersion) +
                     "; upgrade offcenter");
  }
  const auto size = WordAt<uint64_t>(bytes, 16);
  if (size < kHeaderBytes + kChecksumBytes || size > kMaxFileBytes) {
    throw ParseError("the file is damaged: it claims " + to_string(size) +
                     " bytes, and a saved sampler has 56 to 2^36");
  }
  return size;
}

std::string_view NameAt(Bytes bytes) {
  const std::string_view field(reinterpret_cast<const char*>(bytes.data()), kNameBytes);
  const std::string_view name = field.substr(0, field.find_last_not_of('\0') + 1);
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._") != name.npos) {
    RefuseMalformed("a section has no proper name");
  }
  return name;
}

}  // namespace

Section SectionOf(const Table& table) {
  return {table.name,
          table.version,
          static_cast<uint32_t>(table.type),
          {reinterpret_cast<const uint8_t*>(table.words.data()), table.words.size() * sizeof(uint64_t)}};
}

std::vector<uint8_t> Pack(std::span<const Section> sections) {
  uint64_t size = kHeaderBytes + kChecksumBytes;
  for (const Section& section : sections) size += kSectionHeaderBytes + section.content.size();
  if (size > kMaxFileBytes || sections.size() > kMaxSections)
    throw OutOfRange("the sampler is too large to save: a file has at most 2^36 bytes in 256 sections");
  std::vector<uint8_t> out(kMagic.begin(), kMagic.end());
  out.reserve(size);  // so that no stray copy of a basis is left behind
  Append(kFormatVersion, out);
  Append(static_cast<uint32_t>(sections.size()), out);
  Append(size, out);
  for (const Section& section : sections) {
    for (size_t i = 0; i < kNameBytes; ++i) out.push_back(i < section.name.size() ? section.name[i] : 0);
    Append(section.version, out);
    Append(section.type, out);
    Append<uint64_t>(section.content.size(), out);
    out.insert(out.end(), section.content.begin(), section.content.end());
  }
  for (const uint8_t byte : Hasher().Bytes(out).Finish()) out.push_back(byte);
  return out;
}

std::vector<Section> Unpack(Bytes bytes) {
  const uint64_t size = ClaimedSize(bytes);
  if (bytes.size() < size) {
    throw ParseError("the file is truncated: it has " + to_string(bytes.size()) + " of its " +
                     to_string(size) + " bytes");
  }
  if (bytes.size() > size)
    throw ParseError("the file is altered: it goes on past its " + to_string(size) + " bytes");
  const Bytes body = bytes.first(size - kChecksumBytes);
  const Digest checksum = Hasher().Bytes(body).Finish();
  if (std::memcmp(checksum.data(), &bytes[body.size()], kChecksumBytes) != 0) {
    throw ParseError("the file is altered or damaged: its checksum does not match");
  }

  const auto count = WordAt<uint32_t>(body, 12);
  if (count > kMaxSections) RefuseMalformed("it has more than " + to_string(kMaxSections) + " sections");
  std::vector<Section> sections;
  Bytes rest = body.subspan(kHeaderBytes);
  while (sections.size() < count) {
    if (rest.size() < kSectionHeaderBytes) RefuseMalformed("it has fewer sections than it claims");
    Section section = {
        NameAt(rest), WordAt<uint32_t>(rest, kNameBytes), WordAt<uint32_t>(rest, kNameBytes + 4), {}};
    const auto length = WordAt<uint64_t>(rest, kNameBytes + 8);
    rest = rest.subspan(kSectionHeaderBytes);
    if (length > rest.size())
      RefuseMalformed("the section " + std::string(section.name) + " runs past the end");
    section.content = rest.first(length);
    rest = rest.subspan(length);
    for (const Section& earlier : sections) {
      if (earlier.name == section.name && earlier.version == section.version) {
        RefuseMalformed("the section " + std::string(section.name) + " comes twice");
      }
    }
    sections.push_back(section);
  }
  if (!rest.empty()) RefuseMalformed("bytes follow its last section");
  return sections;
}

uint32_t FormatVersionOf(Bytes bytes) { return WordAt<uint32_t>(bytes, 8); }

void AddTables(std::span<const Section> sections, Tables& tables) {
  for (const Section& section : sections) {
    const auto type = static_cast<NumberType>(section.type);
    if (type < NumberType::kInteger || type > NumberType::kPair) continue;
    Table& table = tables.Add({section.name, section.version, type}, 0);
    if (section.content.size() % (WordsOf(type) * sizeof(uint64_t)) != 0)
      table.Refuse("ends inside a number");
    table.words.resize(section.content.size() / sizeof(uint64_t));
    if (!table.words.empty()) std::memcpy(table.words.data(), section.content.data(), section.content.size());
  }
}

WipedBytes ReadContainer(const std::function<size_t(std::span<char>)>& read) {
  WipedBytes file;
  // Grows the file to `size` bytes, and tells whether it had that many.
  const auto grow = [&](size_t size) {
    WipedBytes larger{std::vector<uint8_t>(size)};
    std::copy(file.bytes.begin(), file.bytes.end(), larger.bytes.begin());
    const size_t had = file.bytes.size();
    larger.bytes.resize(had + read({reinterpret_cast<char*>(larger.bytes.data()) + had, size - had}));
    file.bytes.swap(larger.bytes);
    return file.bytes.size() == size;
  };
  grow(kHeaderBytes);
  // One byte more shows a file that goes on past its end.
  const size_t wanted = ClaimedSize(file.bytes) + 1;
  size_t size = size_t{1} << 21;
  while (grow(std::min(size, wanted)) && size < wanted) size *= 4;
  return file;
}

}  // namespace offcenter::internal
