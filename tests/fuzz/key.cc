// Any bytes as a key of any kind. They are refused in one line, or give a key that survives being written and
// read again.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace offcenter;
  std::optional<TrapdoorKey> key;
  try {
    key = ReadKey({reinterpret_cast<const char*>(data), size});
  } catch (const InvalidArgument& error) {
    test::RequireOneLine(error);
    return 0;
  }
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
