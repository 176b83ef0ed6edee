#pragma once

#include <cstdlib>
#include <cstring>
#include <exception>

namespace offcenter::test {

// The fuzzer keeps the input of an abort.
inline void Require(bool condition) {
  if (!condition) std::abort();
}

inline void RequireOneLine(const std::exception& error) {
  Require(std::strchr(error.what(), '\n') == nullptr);
}

}  // namespace offcenter::test
