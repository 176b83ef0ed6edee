#include "offcenter/store/saved_file.h"

#include <algorithm>
#include <cmath>

#include "offcenter/catalogue/adapter.h"
#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/formats/output_file.h"
#include "offcenter/formats/text.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/container.h"
#include "offcenter/store/parameters.h"

namespace offcenter {

using internal::NumberType;
using internal::Section;
using internal::Table;
using internal::Tables;
using internal::WipedBytes;
using std::to_string;

struct SavedFile::Content {
  explicit Content(WipedBytes given) : file(std::move(given)), sections(internal::Unpack(file.bytes)) {}

  std::span<const uint8_t> Find(std::string_view name) const {
    for (const Section& section : sections) {
      if (section.name == name && section.version == 1 && section.type == 0) return section.content;
    }
    return {};
  }

  std::string_view FindText(std::string_view name) const {
    return {reinterpret_cast<const char*>(Find(name).data()), Find(name).size()};
  }

  catalogue::Sampler Build(const Tables& tables) const {
    if (Find("parameters").empty())
      throw ParseError("the file has no parameters that this release reads; it may be newer");
    try {
      return internal::BuildSampler(
          {FindText("parameters"), Find("basis"), FindText("covariance"), FindText("key")}, tables);
    } catch (const ParseError&) {
      throw;
    } catch (const SystemError&) {
      throw;
    } catch (const Error& error) {
      throw ParseError(std::string("the file describes no valid sampler: ") + error.what());
    }
  }

  WipedBytes file;
  std::vector<Section> sections;
};

namespace {

WipedBytes BytesOf(const catalogue::Sampler& sampler) {
  const std::string parameters = internal::ParametersOf(sampler);
  const auto* lattice = sampler.As<LatticeSampler>();
  const WipedBytes basis = lattice == nullptr ? WipedBytes() : internal::BasisBytes(lattice->basis());
  const bool has_covariance = lattice != nullptr && lattice->covariance();
  const WipedBytes covariance =
      has_covariance ? internal::CovarianceText(*lattice->covariance()) : WipedBytes();
  Tables tables;
  sampler.adapter().SaveTables(tables);

  std::vector<Section> sections = {
      {"parameters", 1, 0, {reinterpret_cast<const uint8_t*>(parameters.data()), parameters.size()}}};
  // First, so that a writer sees at once that the file holds a key.
  const WipedBytes key =
      sampler.As<TrapdoorSampler>() == nullptr ? WipedBytes() : internal::KeyText(KeyOf(sampler));
  if (!key.bytes.empty()) sections.insert(sections.begin(), {"key", 1, 0, key.bytes});
  if (lattice != nullptr) sections.push_back({"basis", 1, 0, basis.bytes});
  if (has_covariance) sections.push_back({"covariance", 1, 0, covariance.bytes});
  for (const Table& table : tables.all()) sections.push_back(internal::SectionOf(table));
  return internal::Pack(sections);
}

bool IsClose(const Table& saved, const Table& fresh, size_t i) {
  const auto real = [](const Table& table, size_t at) { return std::bit_cast<double>(table.words[at]); };
  const double allowed = fresh.tolerance.absolute;
  switch (fresh.type) {
    case NumberType::kInteger:
      return abs(Integer(saved.IntegerAt(i)) - fresh.IntegerAt(i)) <= allowed;
    case NumberType::kLong:
      return abs(saved.LongAt(i) - fresh.LongAt(i)) <= allowed;
    case NumberType::kReal:
      return std::abs(real(saved, i) - real(fresh, i)) <=
             allowed + fresh.tolerance.relative * std::abs(real(fresh, i));
    case NumberType::kPair:
      // The difference of two high parts is exact if they are close.
      return std::abs((real(saved, 2 * i) - real(fresh, 2 * i)) +
                      (real(saved, 2 * i + 1) - real(fresh, 2 * i + 1))) <= allowed;
  }
  return false;
}

// Throws ParseError if an entry is off by more than the tolerance of the sampler's own table, and tells
// whether all are identical. A table that only one side has is never loaded, and so does not count.
bool Compare(const Tables& saved, const catalogue::Sampler& sampler) {
  Tables fresh;
  sampler.adapter().SaveTables(fresh);
  bool identical = true;
  for (const Table& expected : fresh.all()) {
    const Table* table = saved.Find(expected.id(), expected.size());
    if (table == nullptr || table->words == expected.words) continue;
    identical = false;
    const size_t step = WordsOf(expected.type);
    for (size_t i = 0; i < expected.size(); ++i) {
      const uint64_t* words = &expected.words[i * step];
      if (!std::equal(words, words + step, &table->words[i * step]) && !IsClose(*table, expected, i)) {
        table->Refuse("differs at entry " + std::to_string(i) + " from the one that its parameters give");
      }
    }
  }
  return identical;
}

}  // namespace

SavedFile::SavedFile(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

SavedFile::SavedFile(const catalogue::Sampler& sampler)
    : content_(std::make_shared<Content>(BytesOf(sampler))) {}

SavedFile SavedFile::FromBytes(std::span<const uint8_t> bytes) {
  return SavedFile(std::make_shared<Content>(std::vector(bytes.begin(), bytes.end())));
}

SavedFile SavedFile::Read(const ByteSource& read) {
  return SavedFile(std::make_shared<Content>(internal::ReadContainer(read)));
}

SavedFile SavedFile::Open(const std::string& path) {
  try {
    SavedFile saved = Read(OpenFile(path));
    saved.origin_ = path + ": ";
    return saved;
  } catch (const ParseError& error) {
    throw ParseError(path + ": " + error.what());
  }
}

std::span<const uint8_t> SavedFile::bytes() const { return content_->file.bytes; }

bool SavedFile::is_secret() const {
  return !content_->Find("basis").empty() || !content_->Find("key").empty();
}

void SavedFile::Write(const std::string& path, bool overwrite) const {
  WriteWholeFile(path, content_->file.text(), is_secret(), overwrite);
}

catalogue::Sampler SavedFile::Load() const try {
  Tables tables;
  internal::AddTables(content_->sections, tables);
  const catalogue::Sampler sampler = content_->Build(tables);
  if (sampler.adapter().derives_tables) Compare(tables, sampler);
  return sampler;
} catch (const ParseError& error) {
  throw ParseError(origin_ + error.what());
}

Agreement SavedFile::Verify() const {
  Load();
  try {
    Tables tables;
    internal::AddTables(content_->sections, tables);
    return Compare(tables, content_->Build({})) ? Agreement::kIdentical : Agreement::kUpToLastBits;
  } catch (const ParseError& error) {
    throw ParseError(origin_ + error.what());
  }
}

std::string SavedFile::Describe() const {
  std::string text = "format_version: " + to_string(internal::FormatVersionOf(bytes())) + "\n";
  text += "file_bytes: " + to_string(bytes().size()) + "\n";
  for (const Section& section : content_->sections) {
    text += "section " + std::string(section.name) + ": version " + to_string(section.version) + ", " +
            to_string(section.content.size()) + " bytes\n";
  }
  return text + "checksum: " + ToHex(bytes().last(sizeof(Digest))) + "\n";
}

}  // namespace offcenter
