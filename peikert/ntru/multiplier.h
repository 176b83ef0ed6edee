// Products with a public key's h, modulo q, through the fast transform. Internal.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "offcenter/peikert/ring/polynomial.h"

namespace offcenter::internal {

// Threads may share it.
class Multiplier {
 public:
  // Its tables are built on first use.
  static std::shared_ptr<const Multiplier> For(int64_t q, Polynomial h);

  virtual ~Multiplier() = default;

  // Calls `use` with a·h, with coefficients in [0, q).
  virtual void Multiply(std::span<const int64_t> a,
                        const std::function<void(std::span<const int64_t>)>& use) const = 0;
};

}  // namespace offcenter::internal
