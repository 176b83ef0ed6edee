// What all samplers of vectors do around a draw: derive its key, hold a perturbation, and share a batch among
// threads. Internal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "offcenter/peikert/lattice/perturbation.h"
#include "offcenter/sampler/core/parallel.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal {

// Whatever a sampler can do for a draw before it knows the center or the target.
class DrawnAhead {
 public:
  virtual ~DrawnAhead() = default;
};

struct PerturbationState {
  Digest parameters;
  uint64_t generation;
  Key key;
  std::unique_ptr<DrawnAhead> ahead;  // may be null
};

// It uses up one of the source's vector indices. `parameters` is the sampler's digest.
Perturbation Perturb(Rng& rng, const Digest& parameters,
                     const std::function<std::unique_ptr<DrawnAhead>(const Key&)>& draw_ahead);

// For tests: while one lives, this thread's perturbations depend on their source alone.
class ReplayedPerturbations {
 public:
  ReplayedPerturbations();
  ReplayedPerturbations(const ReplayedPerturbations&) = delete;
  ReplayedPerturbations& operator=(const ReplayedPerturbations&) = delete;
  ~ReplayedPerturbations();
};

// Where the keys of a call's draws come from. It borrows what it is made from.
class DrawKeys {
 public:
  // Uses up `count` of the source's vector indices.
  static DrawKeys Fresh(Rng& rng, size_t count);
  static DrawKeys Derandomized(const Key& seed) { return {seed, "derandomized"}; }
  // Throws InvalidArgument unless the perturbation is unused, this sampler's and this process's.
  static DrawKeys Completing(const Perturbation& perturbation, const Digest& parameters);

  // Those of the draws from `first` on.
  DrawKeys From(size_t first) const;
  // The same randomness must never serve two requests, so `request` names all that draw i depends on.
  Key For(std::span<const uint8_t> request, size_t i) const;
  // The same for the first out.size() draws, in lanes. Their requests have `size` bytes each.
  void ForEach(const void* requests, size_t size, std::span<std::optional<Key>> out) const;
  // Null unless the first half is drawn already.
  const PerturbationState* perturbation() const { return perturbation_; }

 private:
  DrawKeys(const Key& key, std::string_view purpose) : key_(&key), purpose_(purpose) {}

  const Key* key_;
  std::string_view purpose_;
  uint64_t first_ = 0;
  uint64_t step_ = 0;  // from one draw's index to the next
  const PerturbationState* perturbation_ = nullptr;
};

// Calls draw(first, size) for runs of up to `batch` of the `count` draws, in the rounding mode "to nearest".
template <typename Draw>
void DrawInBatches(size_t count, size_t batch, int threads, const Draw& draw) {
  const auto draw_batch = [&](size_t number) {
    const NearestRounding nearest;
    draw(number * batch, std::min(batch, count - number * batch));
  };
  const size_t batches = (count + batch - 1) / batch;
  if (batches == 1) return draw_batch(0);
  ParallelFor(batches, threads, std::cref(draw_batch));
}

}  // namespace offcenter::internal
