#include "offcenter/store/saved_file.h"

#include "offcenter/catalogue/adapter.h"
#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/compare.h"
#include "offcenter/store/container.h"
#include "offcenter/store/output_file.h"
#include "offcenter/store/parameters.h"

namespace offcenter {

using internal::Section;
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
  for (const internal::Table& table : tables.all()) sections.push_back(internal::SectionOf(table));
  return internal::Pack(sections);
}

bool Compare(const Tables& saved, const catalogue::Sampler& sampler) {
  Tables fresh;
  sampler.adapter().SaveTables(fresh);
  return internal::CompareTables(saved, fresh);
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
  text += "checksum: ";
  for (const uint8_t byte : bytes().last(sizeof(Digest))) {
    for (const int digit : {byte / 16, byte % 16}) text += "0123456789abcdef"[digit];
  }
  return text + "\n";
}

}  // namespace offcenter
