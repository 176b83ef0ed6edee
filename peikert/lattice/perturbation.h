// The half of a draw that needs no center and no target.
#pragma once

#include <memory>

namespace offcenter {

namespace internal {
class DrawKeys;
struct PerturbationState;
}  // namespace internal

// Two draws under one perturbation reveal the secret. So each has the system's entropy in it, whatever its
// source, and no seed replays it. One draw uses it up, and a forked child cannot use its parent's.
class Perturbation {
 public:
  Perturbation(Perturbation&&) noexcept;
  Perturbation& operator=(Perturbation&&) noexcept;
  ~Perturbation();

  // For samplers.
  explicit Perturbation(std::unique_ptr<internal::PerturbationState> state);

 private:
  friend class internal::DrawKeys;

  std::unique_ptr<internal::PerturbationState> state_;
};

}  // namespace offcenter
