// A center of the C interface, which is made before its sampler is known. Internal.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

#include "offcenter/peikert/lattice/center.h"

namespace offcenter::internal::c {

// Machine integers are kept hidden, and are read in variable time only once something asks for the open form.
class EitherCenter {
 public:
  EitherCenter(Center open) : made_(std::move(open)) {}
  EitherCenter(std::span<const int64_t> values, bool is_coset);
  EitherCenter(const EitherCenter&) = delete;
  EitherCenter& operator=(const EitherCenter&) = delete;
  ~EitherCenter() { delete opened_.load(); }

  // For a constant-time sampler. A center of any other type has only its open form.
  const Center& Hidden() const { return made_; }
  const Center& Open() const;

 private:
  Center made_;
  IntegerVector values_;
  mutable std::atomic<const Center*> opened_ = nullptr;
};

}  // namespace offcenter::internal::c
