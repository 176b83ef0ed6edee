// FLINT's releases share their names and not their layouts, so this code would crash on another than it was
// built with. A program that links the static library may bring one. Internal.
#pragma once

namespace offcenter::internal {

// Throws SystemError, which names both releases.
void RequireOwnFlint();

}  // namespace offcenter::internal
