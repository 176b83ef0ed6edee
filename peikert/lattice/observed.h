// Long calls of FLINT's, which report nothing and cannot be stopped. Internal.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace offcenter::internal {

void RunObserved(std::string_view stage, std::function<void()> work);

// Returns make(). Under a ProgressObserver that runs on a thread of its own, while this one reports the
// stage. An interrupted caller leaves it to finish unseen, so `make` must own all that it uses.
template <typename Make>
auto Observed(std::string_view stage, Make make) {
  const auto result = std::make_shared<std::optional<decltype(make())>>();
  RunObserved(stage, [result, own = std::move(make)] { result->emplace(own()); });
  return std::move(**result);
}

}  // namespace offcenter::internal
