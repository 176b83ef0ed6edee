// Any bytes as a file of messages.
#include <cstdint>
#include <string>

#include "offcenter/tests/fuzz/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  offcenter::test::ReadMessages(std::string(data, data + size));
  return 0;
}
