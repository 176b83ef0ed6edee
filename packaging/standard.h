// Stops a build under an older C++ standard. A missing file ends it at once, where #error would be followed
// by hundreds of others.
#pragma once

#if __cplusplus <= 201703L
#include "offcenter needs C++20, so compile with -std=c++20 or later"
#endif
