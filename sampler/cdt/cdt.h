// Twin-CDT, Lazy-CDT and Taylor-CDT: the integer x with weight exp(-(x-c)²/2σ²), for one σ and any center c.
//
// After Aguilar-Melchor, Albrecht and Ricosset, "Sampling from arbitrary centered discrete Gaussians for
// lattice-based cryptography". Each draw is the least v with p < P(X ≤ v), exactly, for a p that the source
// defines. So the resolver, the tables and the instruction set change the speed and never the output.
// These samplers are not constant time.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "offcenter/sampler/cdt/options.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter {

namespace internal {
class Tables;
}

namespace internal::cdt {

class Engine;

// What a draw takes from the main stream: p's first 16 digits, as a little-endian number.
inline constexpr size_t kLeadingBytes = 2;

inline uint16_t ReadLeading(const uint8_t* bytes) { return static_cast<uint16_t>(bytes[0] | bytes[1] << 8); }

// The lookup's rule for one draw. It is compiled into the caller to save a call, so it must hold under any
// floating-point flags.
struct Buckets {
  // Edges are multiples of 2^-18, stored with a bias. At σ = 1024 they reach ±4271, which is below 2^13.
  static constexpr int kBits = 18;
  static constexpr int64_t kOne = int64_t{1} << kBits;
  static constexpr int64_t kBias = int64_t{1} << 31;

  // How many units to allow on each side of a center that is known to within `radius` + 2^-50 ≤ 1. Rounding
  // the center to units takes one of them.
  static constexpr int64_t Margin(double radius) { return static_cast<int64_t>(radius * kOne + 2.25); }

  // Writes the draw and returns true, if it is the same for the whole bucket and margin. NaN and large
  // centers are left undecided.
  bool Decide(uint16_t leading, double center, int64_t margin, int64_t& out) const {
    // By the bits, since -ffast-math may drop a test for NaN. The product below is exact.
    if (std::bit_cast<uint64_t>(center) << 1 >= std::bit_cast<uint64_t>(0x1p44) << 1) [[unlikely]]
      return false;
    const uint32_t* edge = edges + (size_t{leading} >> shift);
    const int64_t units = static_cast<int64_t>(center * kOne) + kOne - kBias;
    out = (units - margin + edge[0]) >> kBits;
    return out == (units + margin + slack + edge[1]) >> kBits;
  }

  // edge ≤ Q·2^18 + bias ≤ edge + slack. The two outer entries are so far away that they decide nothing.
  const uint32_t* edges;
  int64_t slack;
  int shift;  // from the leading bytes to a bucket
};

}  // namespace internal::cdt

// Takes σ from 0.1 to 1024. A center that is NaN or infinite throws InvalidArgument, and an int64_t result
// that would not fit throws OutOfRange. After a throw, `out` is unspecified and the source may have skipped
// draws. `out` may overlap the centers.
class Cdt {
 public:
  Cdt(Resolver resolver, const Width& width, const CdtOptions& options = {});
  Cdt(internal::AsComponent, Resolver resolver, const Width& width, const CdtOptions& options);
  // Copies share their tables. A move is a copy, so that no sampler is ever empty.
  Cdt(const Cdt&) = default;
  Cdt& operator=(const Cdt&) = default;

  int64_t Sample(double center, Rng& rng, CdtCounters* counters = nullptr) const {
    return SampleOr(center, rng, counters == nullptr,
                    [&](uint16_t leading) { return FinishLast(center, leading, rng, counters); });
  }
  // The same as under a MemoryGuard, which only the few draws that may allocate pay for.
  int64_t SampleGuarded(double center, Rng& rng) const {
    return SampleOr(center, rng, true, [&](uint16_t leading) { return FinishGuarded(center, leading, rng); });
  }
  Integer Sample(const Rational& center, Rng& rng, CdtCounters* counters = nullptr) const;
  // These two keep a center from being rounded to a double unnoticed.
  template <std::integral T>
  int64_t Sample(T center, Rng& rng, CdtCounters* counters = nullptr) const {
    if (std::in_range<int32_t>(+center)) return Sample(static_cast<double>(center), rng, counters);
    int64_t value = 0;
    Sample(Rational(center), rng, {&value, 1}, counters);
    return value;
  }
  int64_t Sample(long double center, Rng& rng, CdtCounters* counters = nullptr) const = delete;

  // One draw for each center.
  void Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out,
              CdtCounters* counters = nullptr) const;
  // Many draws around one center.
  void Sample(const Rational& center, Rng& rng, std::span<int64_t> out,
              CdtCounters* counters = nullptr) const;

  // One draw for each center, when the true centers are known only to within `radius`. Returns false exactly
  // when some draw is not the same for all its possible centers. Either way it uses up one draw for each.
  bool SampleUncertain(std::span<const double> centers, double radius, Rng& rng, std::span<int64_t> out,
                       CdtCounters* counters = nullptr) const;
  // One draw, if it is the same for all centers from `low` to `high`.
  std::optional<Integer> SampleBetween(const Rational& low, const Rational& high, Rng& rng) const;

  // The least v with p < P(X ≤ v), by the steps that sampling takes. Throws PrecisionExhausted if p and a
  // value of the cdf agree to 16384 bits, other than at p = 1/2.
  Integer Quantile(const Rational& center, const Probability& p, CdtCounters* counters = nullptr) const;
  // The same for each pair of a center and a p, through the batch kernels.
  void Quantile(std::span<const double> centers, std::span<const Probability> p, std::span<int64_t> out,
                CdtCounters* counters = nullptr) const;
  std::vector<Integer> Quantile(std::span<const Rational> centers, std::span<const Probability> p,
                                CdtCounters* counters = nullptr) const;

  Resolver resolver() const;
  const Width& width() const;
  // As given, with `centers` filled in.
  const CdtOptions& options() const;
  int security() const { return options().security; }
  // log₂ of a bound on the statistical distance of one draw, at any center. At most -security().
  double distance_log2() const;
  size_t table_bytes() const;

  // For store/store.h. The constructor takes the tables that it finds, and computes the rest.
  Cdt(const internal::Tables& saved, Resolver resolver, const Width& width, const CdtOptions& options);
  void SaveTables(internal::Tables& tables) const;

 private:
  template <typename Finish>
  int64_t SampleOr(double center, Rng& rng, bool may_look_up, Finish finish) const {
    const uint16_t leading = internal::cdt::ReadLeading(rng.Take(internal::cdt::kLeadingBytes, 1).bytes);
    int64_t value = 0;
    if (may_look_up && buckets_.Decide(leading, center, internal::cdt::Buckets::Margin(0), value)) [[likely]]
      return value;
    return finish(leading);
  }
  // Any draw whose leading bytes the source gave last.
  int64_t FinishLast(double center, uint16_t leading, const Rng& rng, CdtCounters* counters) const;
  int64_t FinishGuarded(double center, uint16_t leading, const Rng& rng) const;
  internal::cdt::Buckets EngineBuckets() const;

  std::shared_ptr<const internal::cdt::Engine> engine_;
  internal::cdt::Buckets buckets_ = EngineBuckets();  // borrows the engine's table
};

class TwinCdt : public Cdt {
 public:
  explicit TwinCdt(const Width& width, const CdtOptions& options = {})
      : Cdt(Resolver::kTwin, width, options) {}
};

class LazyCdt : public Cdt {
 public:
  explicit LazyCdt(const Width& width, const CdtOptions& options = {})
      : Cdt(Resolver::kLazy, width, options) {}
};

class TaylorCdt : public Cdt {
 public:
  explicit TaylorCdt(const Width& width, const CdtOptions& options = {})
      : Cdt(Resolver::kTaylor, width, options) {}
};

}  // namespace offcenter
