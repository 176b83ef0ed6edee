// The discrete Ziggurat: x in Z with weight exp(-(x-c)²/2σ²), for an integer c. After Buchmann, Cabarcas,
// Göpfert, Hülsing and Weiden, "Discrete Ziggurat". The tail cut is its only error. It is not constant time.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

namespace internal {
class Tables;
}

struct ZigguratOptions {
  int security = kDefaultSecurity;
  // More are faster, up to a few thousand, and take five bytes each. Powers of two are fastest. Seeded output
  // depends on it.
  std::optional<int> rectangles = std::nullopt;

  // Two ways to evaluate the curve less often. At given rectangles, neither changes the output.
  bool straight_line = false;   // tries a chord of the curve first
  bool precompute_rho = false;  // tabulates the curve, in about 110·σ bytes; for σ up to 2^18
};

// Takes σ from 0.3 to 2^4096.
class Ziggurat {
 public:
  static constexpr int kMinRectangles = 2;
  static constexpr int kDefaultRectangles = 4096;
  static constexpr int kMaxRectangles = 65536;

  explicit Ziggurat(const Width& width, const ZigguratOptions& options = {});
  // Takes σ up to 2^8192 and λ up to 320.
  Ziggurat(internal::AsComponent, const Width& width, const ZigguratOptions& options);
  // Halves options.rectangles, or the default, until table_bytes() is at most `bytes`.
  static Ziggurat WithMemoryBudget(const Width& width, size_t bytes, const ZigguratOptions& options = {});
  // Copies share their tables. A move is a copy, so that no sampler is ever empty.
  Ziggurat(const Ziggurat&) = default;
  Ziggurat& operator=(const Ziggurat&) = default;

  // Around 0. The int64 forms throw OutOfRange unless words() is 1.
  int64_t Sample(Rng& rng) const;
  void Sample(Rng& rng, std::span<int64_t> out) const;
  Integer SampleInteger(Rng& rng) const;
  void SampleInteger(Rng& rng, std::span<Integer> out) const;
  // The fastest form at every σ. Each draw takes words() words, and a refill allocates nothing.
  void Sample(Rng& rng, size_t count, IntegerVector& out) const;

  // The center plus a draw around 0. These throw InvalidArgument for a center that is not an integer, and
  // OutOfRange for a sum that leaves int64.
  template <internal::SignedWord T>
  int64_t Sample(T center, Rng& rng) const {
    return Add(center, Sample(rng));
  }
  // The same as under a MemoryGuard, which only the few draws that may allocate pay for.
  int64_t SampleGuarded(int64_t center, Rng& rng) const;
  Integer Sample(const Rational& center, Rng& rng) const;
  void Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const;
  void Sample(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const;
  // One draw for each center. The two spans may overlap.
  void Sample(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const;

  const Width& width() const;
  int security() const;
  int rectangles() const;
  // As given, with `rectangles` filled in.
  ZigguratOptions options() const;
  // The 64-bit words that hold every draw around 0. At λ = 128 that is one up to σ = 2^59.2.
  size_t words() const;
  // True up to σ = 2^49, where draws fit an int64 with room to spare.
  bool fits_int64() const;
  // No draw lies farther than this from its center.
  Integer max_magnitude() const;
  // What one draw takes from the main stream.
  size_t leading_bytes() const;
  // log₂ of a bound on one draw's statistical distance from the discrete Gaussian.
  double distance_log2() const;
  size_t table_bytes() const;

  // For store/store.h.
  void SaveTables(internal::Tables& tables) const;

 private:
  class Impl;

  static int64_t Add(int64_t center, int64_t draw);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
