// Gives each vector's random words a lane. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

namespace offcenter::internal::klein {

// Takes `lanes` rows of `count` words, `stride` apart, to `count` rows of `lanes`.
using Transpose = void (*)(const uint32_t* rows, size_t stride, size_t lanes, size_t count, uint32_t* out);
// That of ActiveSimd().
Transpose ChooseTranspose();

}  // namespace offcenter::internal::klein
