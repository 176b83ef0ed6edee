// Loads any bytes, with their length and checksum repaired, and samples from whatever loads.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/store/container.h"
#include "offcenter/store/store.h"
#include "offcenter/tests/fuzz/require.h"
#include "offcenter/tests/store/samplers.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace offcenter {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes Repaired(const uint8_t* data, size_t size) {
  Bytes file(data, data + size);
  if (size < 56) return file;
  const uint64_t length = size;
  std::memcpy(&file[16], &length, sizeof length);
  const Digest checksum = internal::Hasher().Bytes({file.data(), size - sizeof(Digest)}).Finish();
  std::memcpy(&file[size - sizeof(Digest)], checksum.data(), sizeof(Digest));
  return file;
}

// As from a file or a pipe.
std::optional<AnySampler> TryToLoad(std::span<const uint8_t> rest) {
  try {
    const SavedFile file = SavedFile::Read([&](std::span<char> out) {
      const size_t size = std::min(out.size(), rest.size());
      std::copy_n(rest.begin(), size, out.begin());
      rest = rest.subspan(size);
      return size;
    });
    test::Require(!file.Describe().empty());
    const catalogue::Sampler sampler = file.Load();
    test::Require(!sampler.Describe().empty());
    return sampler.ToAny();
  } catch (const ParseError& error) {
    test::RequireOneLine(error);
    return std::nullopt;
  }
}

// Changes or drops one section, and keeps the frame around it valid. Empty if there is no frame.
Bytes WithSectionMutated(const Bytes& file, unsigned choice) {
  std::vector<internal::Section> sections;
  try {
    sections = internal::Unpack(file);
  } catch (const ParseError&) {
    return {};
  }
  if (sections.empty()) return {};
  const auto section = sections.begin() + static_cast<ptrdiff_t>(choice / 8 % sections.size());
  Bytes content(section->content.begin(), section->content.end());
  const size_t size = content.size();
  if (choice % 8 == 0 || size == 0) {
    sections.erase(section);
  } else {
    content.resize(size + 40);
    const size_t mutated = LLVMFuzzerMutate(content.data(), size, content.size());
    // A table of another size is refused at once, so most keep theirs.
    content.resize(section->type != 0 && choice % 8 > 1 ? size : mutated);
    section->content = content;
  }
  return internal::Pack(sections);
}

}  // namespace
}  // namespace offcenter

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  using namespace offcenter;
  const Bytes file = seed % 4 == 0 ? Bytes() : WithSectionMutated(Repaired(data, size), seed / 4);
  if (file.empty() || file.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy(file.begin(), file.end(), data);
  return file.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace offcenter;
  const Bytes file = Repaired(data, size);
  const std::optional<AnySampler> sampler = TryToLoad(file);
  if (!sampler) {
    TryToLoad({data, size});
    return 0;
  }
  try {
    test::Draws(*sampler, 40);
    if (file.back() % 8 == 0) Verify(file);
  } catch (const Error&) {
    return 0;  // false tables may show only now
  }
  return 0;
}
