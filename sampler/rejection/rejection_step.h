// The rejection step of Fiat–Shamir with aborts, which makes a response z independent of the secret v in it.
// The mask y is a draw of D(Z^n, σ) around 0, with the weight exp(-‖y‖²/2σ²).
//
//   Lyubashevsky (Eurocrypt 2012)   z = y + v   min(1, exp((‖v‖² - 2⟨z,v⟩)/2σ²)/M)
//   BLISS (Crypto 2013), bimodal    z = y ± v   exp(‖v‖²/2σ²)/(M·cosh(⟨z,v⟩/σ²))
//
// A response is accepted with exactly that probability. The step does not run in constant time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

struct RejectionOptions {
  // The caller gives v a secret, uniform sign in each trial.
  bool bimodal = false;
  // M, up to 2^20. By default it is the least multiple of 2^-16 that will do, and a smaller one is refused.
  std::optional<Rational> repetitions = std::nullopt;
  // λ, 128 by default. The bimodal form has no distance, and refuses one.
  std::optional<int> security = std::nullopt;
};

// Immutable, cheap to copy and thread-safe.
class RejectionStep {
 public:
  // For 0.1 ≤ σ ≤ 2^4096, and every v with ‖v‖ ≤ max_norm. That bound must not depend on the secret.
  RejectionStep(const Width& width, const Rational& max_norm, const RejectionOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  RejectionStep(const RejectionStep&) = default;
  RejectionStep& operator=(const RejectionStep&) = default;

  const Width& width() const;
  const Rational& max_norm() const;
  bool is_bimodal() const;
  // M, the trials that one acceptance takes on average.
  const Rational& repetitions() const;
  // log₂ of the bound on the distance of an accepted z, together with the number of trials before it, from a
  // law that knows nothing of v. It is -∞ in the bimodal form. The masks' own distance comes on top.
  double distance_log2() const;

  // Takes 8 bytes of the main stream. Throws InvalidArgument if the lengths differ, and OutOfRange if
  // ‖v‖ > max_norm. In the bimodal form, v may have either sign.
  [[nodiscard]] bool Accept(std::span<const int64_t> z, std::span<const int64_t> v, Rng& rng) const;
  [[nodiscard]] bool Accept(const IntegerVector& z, const IntegerVector& v, Rng& rng) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
