#include "offcenter/sampler/core/flint_release.h"

#include <string>
#include <string_view>

#include "offcenter/sampler/core/error.h"

#include "offcenter/third_party/flint.h"

namespace offcenter::internal {

void RequireOwnFlint() {
  constexpr std::string_view kBuilt = FLINT_VERSION;
  const std::string_view running = flint_version;
  // The third number counts fixes, which keep the layouts.
  if (running.starts_with(kBuilt.substr(0, kBuilt.rfind('.') + 1))) return;
  throw SystemError("offcenter was built with FLINT " FLINT_VERSION ", but this program runs FLINT " +
                    std::string(running) +
                    "; build both with one FLINT, or link the shared library offcenter_c");
}

}  // namespace offcenter::internal
