// Any bytes that start as NumPy's files do.
#include <cstdint>
#include <string>

#include "offcenter/tests/fuzz/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  offcenter::test::ReadInEveryWay(std::string(data, data + size).replace(0, 6, "\x93NUMPY"));
  return 0;
}
