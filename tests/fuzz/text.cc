// Any bytes as a file of numbers, and as a modulus.
#include <cstdint>
#include <string>

#include "offcenter/cli/input/number.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/fuzz/readers.h"
#include "offcenter/tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace offcenter;
  const std::string text(data, data + size);
  test::ReadInEveryWay(text);
  try {
    test::Require(cli::ParseModulus(text) > 0);
  } catch (const InvalidArgument& error) {
    test::RequireOneLine(error);
  }
  return 0;
}
