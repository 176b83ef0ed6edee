// Any bytes as an NTRU key: JSON or Falcon's, in any wrapping.
#include <cstdint>

#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/tests/fuzz/keys.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace offcenter;
  test::TryKey(data, size, ParseNtruKey);
  test::TryKey(data, size, NtruPublicKeyFromJson);
  return 0;
}
