// Any bytes as a gadget key. A key that is read is also used.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/tests/fuzz/keys.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace offcenter;
  const std::optional<GadgetKey> secret = test::TryKey(data, size, GadgetKeyFromJson);
  const std::optional<GadgetPublicKey> key = test::TryKey(data, size, GadgetPublicKeyFromJson);
  if (secret) test::Require(key == secret->public_key());
  const std::string_view given(reinterpret_cast<const char*>(data), size);
  const bool looks_secret = IsGadgetKeyJson(given) && HasGadgetTrapdoor(given);
  if (looks_secret) test::Require(given.find("\"R\"") != std::string_view::npos);
  if (!key) return 0;
  const std::string text = ToJson(*key);
  test::Require(IsGadgetKeyJson(text) && !HasGadgetTrapdoor(text));

  // The image of the first unit vector is A's first column.
  std::vector<int64_t> x(key->preimage_size());
  x[0] = 1;
  test::Require(std::ranges::equal(key->Image(x), key->a().Columns(0, 1).coefficients()));
  return 0;
}
