// Bytes from or to a file, piece by piece.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace offcenter {

// Fills the span, and falls short only at the end.
using ByteSource = std::function<size_t(std::span<char>)>;

// Takes them in order.
using ByteSink = std::function<void(std::string_view)>;

// It keeps no copy of the bytes, which may be secret. Opening and reading throw SystemError.
ByteSource OpenFile(const std::string& path);

}  // namespace offcenter
