// Any bytes as a key of any kind. They are refused in one line, or give a key that survives being written and
// read again. A file that holds a secret one is known for that, and so is not replaced.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/formats/key_detection.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace offcenter;
  static const int file = memfd_create("key", 0);
  test::Require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  const bool is_protected = internal::HoldsSecretKey(file);

  // A binary key gets a sound checksum, or nothing behind that would be read.
  std::string bytes(data, data + size);
  if (bytes.starts_with(internal::kBinaryKeyMagic) &&
      size >= internal::kBinaryKeyMagic.size() + sizeof(Digest)) {
    const size_t start = size - sizeof(Digest);
    std::ranges::copy(internal::Hasher().Bytes({data, start}).Finish(), &bytes[start]);
  }
  std::optional<TrapdoorKey> key;
  try {
    key = ReadKey(bytes);
  } catch (const InvalidArgument& error) {
    test::RequireOneLine(error);
    return 0;
  }
  // Below N = 16, a key in Falcon's encoding has so few bytes that it may read as decimal numbers or a word.
  const bool is_json = std::find(data, data + size, '{') != data + size && size > 64;
  test::Require(is_protected || !key->is_secret() || (key->degree() < 16 && !is_json));
  test::Require(ReadKey(ToJson(*key)) == *key);
  if (key->kind() != "gadget") return 0;
  const auto& open = key->As<GadgetPublicKey>();
  test::Require(ReadKey(ToJson(open)) == open);

  // The image of the first unit vector is A's first column.
  std::vector<int64_t> x(open.preimage_size());
  x[0] = 1;
  test::Require(std::ranges::equal(open.Image(x), open.a().Columns(0, 1).coefficients()));
  return 0;
}
