// liboffcenter_c.so.2 passes each call on to liboffcenter_c_core.so.2, which it loads. Internal.
//
// FLINT's releases share their names and not their layouts, and the dynamic linker gives a name to the first
// library that has it. So the core and its FLINT stay out of the program's sight, and look in themselves
// first.
#pragma once

#include <atomic>
#include <type_traits>

#include "offcenter/c/offcenter.h"

namespace offcenter::internal {

// Null if the core did not load, or lacks the function.
void* FindInCore(const char* name);
// Why it was null.
const char* CoreFailure();

template <auto kFunction>
[[gnu::visibility("hidden")]] constinit std::atomic<void*> in_core = nullptr;

template <auto kFunction, typename... Arguments>
[[gnu::noinline, gnu::cold]] auto FindAndCall(const char* name, Arguments... arguments) {
  using Result = decltype(kFunction(arguments...));
  if (void* function = in_core<kFunction> = FindInCore(name))
    return reinterpret_cast<decltype(kFunction)>(function)(arguments...);
  if constexpr (std::is_same_v<Result, offcenter_status>) {
    return OFFCENTER_SYSTEM_ERROR;
  } else if constexpr (std::is_same_v<Result, const char*>) {
    return CoreFailure();
  } else {
    return Result();
  }
}

// After the first call this is one jump.
template <auto kFunction, typename... Arguments>
auto Forward(const char* name, Arguments... arguments) {
  if (void* function = in_core<kFunction>)
    return reinterpret_cast<decltype(kFunction)>(function)(arguments...);
  return FindAndCall<kFunction>(name, arguments...);
}

}  // namespace offcenter::internal
