// Random bytes from the operating system. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <system_error>

namespace offcenter::internal {

// Fills up to 256 bytes, or says why it could not. libsodium's call for this aborts instead.
std::error_code ReadEntropy(std::span<uint8_t> out);

}  // namespace offcenter::internal
