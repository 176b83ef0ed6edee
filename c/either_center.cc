#include "offcenter/c/either_center.h"

#include <memory>

namespace offcenter::internal::c {

EitherCenter::EitherCenter(std::span<const int64_t> values, bool is_coset)
    : made_(is_coset ? Center::SecretCoset(values) : Center::SecretAround(values)) {
  values_.Assign(values);
}

// Threads may each build it, and the first one's stays. A lock would not survive a fork.
const Center& EitherCenter::Open() const {
  if (!made_.is_secret()) return made_;
  const Center* opened = opened_;
  if (opened != nullptr) return *opened;
  const std::span values = values_.int64s();
  auto fresh =
      std::make_unique<const Center>(made_.is_coset() ? Center::Coset(values) : Center::Around(values));
  return opened_.compare_exchange_strong(opened, fresh.get()) ? *fresh.release() : *opened;
}

}  // namespace offcenter::internal::c
