#include "offcenter/peikert/lattice/driver.h"

#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter {

Perturbation::Perturbation(std::unique_ptr<internal::PerturbationState> state) : state_(std::move(state)) {}
Perturbation::Perturbation(Perturbation&&) noexcept = default;
Perturbation& Perturbation::operator=(Perturbation&&) noexcept = default;
Perturbation::~Perturbation() = default;

namespace internal {
namespace {

thread_local int replaying = 0;

}  // namespace

ReplayedPerturbations::ReplayedPerturbations() { ++replaying; }
ReplayedPerturbations::~ReplayedPerturbations() { --replaying; }

// Nothing binds a perturbation to the center that it will serve, so a program that started again from its
// seed would spend the same one on another.
Perturbation Perturb(Rng& rng, const Digest& parameters,
                     const std::function<std::unique_ptr<DrawnAhead>(const Key&)>& draw_ahead) {
  const Key& source = rng.key();
  Key key = source.Derive("perturbation", parameters, rng.TakeVectors(1));
  if (replaying == 0) key = key.Derive("entropy", Key::FromSystem().bytes(), 0);
  const NearestRounding nearest;
  return Perturbation(
      std::make_unique<PerturbationState>(PerturbationState{parameters, Generation(), key, draw_ahead(key)}));
}

DrawKeys DrawKeys::Fresh(Rng& rng, size_t count) {
  DrawKeys keys(rng.key(), "vector");
  keys.first_ = rng.TakeVectors(count);
  keys.step_ = 1;
  return keys;
}

DrawKeys DrawKeys::Completing(const Perturbation& perturbation, const Digest& parameters) {
  const PerturbationState* state = perturbation.state_.get();
  if (state == nullptr) throw InvalidArgument("this perturbation was already used; draw a new one each time");
  // Safe: the digests are as secret as the basis, but this is 0 unless the call is refused.
  uint64_t difference = 0;
  for (size_t i = 0; i < parameters.size(); ++i) difference |= state->parameters[i] ^ parameters[i];
  if (secret_word::Reveal(~secret_word::IsZero(difference)))
    throw InvalidArgument("this perturbation belongs to another sampler");
  if (state->generation != Generation())
    throw InvalidArgument("this perturbation was drawn before a fork, and only the parent may use it");
  DrawKeys keys(state->key, "rounding");
  keys.perturbation_ = state;
  return keys;
}

DrawKeys DrawKeys::From(size_t first) const {
  DrawKeys later = *this;
  later.first_ += first * step_;
  return later;
}

Key DrawKeys::For(std::span<const uint8_t> request, size_t i) const {
  return key_->Derive(purpose_, request, first_ + i * step_);
}

void DrawKeys::ForEach(const void* requests, size_t size, std::span<std::optional<Key>> out) const {
  DeriveEach(*key_, purpose_, requests, size, first_, step_, out);
}

}  // namespace internal
}  // namespace offcenter
