// What holds for each reader of keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "offcenter/cli/input/key_file.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/fuzz/require.h"

namespace offcenter::test {

// The bytes come as the command's --key does. `read` must refuse them with one line, or return a key that
// survives being written and read again.
template <typename Read>
auto TryKey(const uint8_t* data, size_t size, Read read) {
  cli::InputFile file("key", std::string(data, data + size));
  std::optional<decltype(read(""))> key;
  try {
    key = read(cli::ReadKeyFile(file, size));
  } catch (const InvalidArgument& error) {
    RequireOneLine(error);
  }
  if (key) Require(ToJson(read(ToJson(*key))) == ToJson(*key));
  return key;
}

}  // namespace offcenter::test
