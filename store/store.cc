#include "offcenter/store/store.h"

namespace offcenter {

std::vector<uint8_t> Serialize(const AnySampler& sampler) {
  const SavedFile file{catalogue::Sampler(sampler)};
  return {file.bytes().begin(), file.bytes().end()};
}

AnySampler Deserialize(std::span<const uint8_t> bytes) { return SavedFile::FromBytes(bytes).Load().ToAny(); }

void Save(const AnySampler& sampler, const std::string& path, bool overwrite) {
  SavedFile(catalogue::Sampler(sampler)).Write(path, overwrite);
}

AnySampler Load(const std::string& path) { return SavedFile::Open(path).Load().ToAny(); }

Agreement Verify(std::span<const uint8_t> bytes) { return SavedFile::FromBytes(bytes).Verify(); }

}  // namespace offcenter
