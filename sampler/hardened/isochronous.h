// The discrete Gaussian around any center c, with weights exp(-(x-c)²/2σ²), in constant time. It inverts the
// cdf without rejection, so every draw takes the same bytes, instructions and addresses, whatever its center
// and its output. docs/reference/timing.md has the exact promise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

namespace internal {
class Tables;
}

struct IsochronousOptions {
  int security = kDefaultSecurity;
};

class Isochronous {
 public:
  // σ is from 1.2 to 2^49; above 64 a draw is a sum of narrow ones. The width and the options are public:
  // building the table is not constant time.
  explicit Isochronous(const Width& width, const IsochronousOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  Isochronous(const Isochronous&) = default;
  Isochronous& operator=(const Isochronous&) = default;

  // Constant time in the centers, the random bytes and the outputs. Before any draw, they throw
  // InvalidArgument for a center that is not finite or spans of different lengths, and OutOfRange unless
  // |center| < 2^62. The two spans may overlap.
  int64_t Sample(double center, Rng& rng) const;
  void Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const;
  // These two keep a center from being rounded to a double unnoticed.
  template <internal::WordInteger T>
  int64_t Sample(T center, Rng& rng) const {
    constexpr int64_t kLimit = int64_t{1} << 62;
    const bool in_range = std::cmp_less(-kLimit, +center) && std::cmp_less(+center, kLimit);
    // The overload for doubles refuses the others.
    return in_range ? static_cast<int64_t>(center) + Sample(0.0, rng)
                    : Sample(static_cast<double>(center), rng);
  }
  int64_t Sample(long double center, Rng& rng) const = delete;

  // The draws around 0, several times faster.
  void Sample(Rng& rng, std::span<int64_t> out) const;
  // Many draws around one exact center with |center| < 2^62. GMP reads the center once, in variable time, and
  // the time shows whether it is an integer; the draws are constant time.
  void Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const;
  // A center of any size. GMP reads the center and forms the result, both in variable time.
  Integer Sample(const Rational& center, Rng& rng) const;

  const Width& width() const;
  int security() const;
  // What one draw takes from the main stream.
  size_t leading_bytes() const;
  // log₂ of the bound on the statistical distance of one draw; at most -security().
  double distance_log2() const;
  size_t table_bytes() const;

  // For store/store.h. The constructor takes the tables that it finds, and computes the rest.
  Isochronous(const internal::Tables& saved, const Width& width, const IsochronousOptions& options);
  void SaveTables(internal::Tables& tables) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
