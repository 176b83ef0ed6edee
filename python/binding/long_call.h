// Work that runs without the GIL, and that Ctrl-C interrupts. If memory runs out in it, Python gets a
// MemoryError.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace offcenter::python {

void WithoutGil(const std::function<void()>& work);
// For a part of that work which needs Python. The caller may hold the GIL already.
void WithGil(const std::function<void()>& work);

// The same for work with a result.
template <typename Make>
auto Unlocked(const Make& make) {
  std::optional<decltype(make())> made;
  WithoutGil([&] { made.emplace(make()); });
  return *std::move(made);
}

// Calls work(first, count) on consecutive pieces of [0, total), each of `least` to `greatest` elements but
// for the last, and runs Python's signal handlers now and then between them.
void InPieces(size_t total, size_t least, size_t greatest, const std::function<void(size_t, size_t)>& work);

// For work that has no pieces. It runs on a thread of its own, whose progress goes to offcenter.progress. An
// interrupted caller leaves it to end at its next report. So `work` must own all that it uses, and no Python
// object.
void AwaitThread(std::function<void()> work);

template <typename Make>
auto Await(Make make) {
  const auto result = std::make_shared<std::optional<decltype(make())>>();
  AwaitThread([result, make = std::move(make)] { result->emplace(make()); });
  return std::move(**result);
}

}  // namespace offcenter::python
