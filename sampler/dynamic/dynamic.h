// D(Z, σ, c) with σ and c given on every draw: x has the weight exp(-(x-c)²/2σ²) = exp(-π(x-c)²/s²).
//
//   int64_t z = offcenter::Dynamic().SampleSigma(sigma, center, rng);
//
// A draw inverts the exact cdf, as the CDTs do, but nothing is set up for σ. It is not constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/dynamic/arguments.h"
#include "offcenter/sampler/quantile/counters.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter {

namespace internal {
class FixedDynamic;
}

namespace internal::quantile {
struct Kernels;
}

namespace internal::dynamic {

template <typename T>
concept WiderThanDouble = std::numeric_limits<T>::digits > std::numeric_limits<double>::digits;

}  // namespace internal::dynamic

struct DynamicOptions {
  // Every draw meets the greatest λ, so this is checked but does not change the output.
  int security = kDefaultSecurity;
};

// σ may be from 0.1 to 2^4096. A draw that is refused takes nothing from the source; in a span, the draws
// before it have been made. Each call adds to `counters`, if that is given.
class Dynamic {
 public:
  // The first one in a process builds a small table of normal quantiles, which all of them share.
  explicit Dynamic(const DynamicOptions& options = {});

  // Doubles, with the width as σ or as s = σ·√(2π). These throw OutOfRange unless |c| + 34σ + 1 < 2^63.
  int64_t SampleSigma(double sigma, double center, Rng& rng, DynamicCounters* counters = nullptr) const;
  int64_t SampleS(double s, double center, Rng& rng, DynamicCounters* counters = nullptr) const;
  // Such a center would be rounded unnoticed. Pass it as a Rational.
  template <internal::dynamic::WiderThanDouble T>
  int64_t SampleSigma(double sigma, T center, Rng& rng, DynamicCounters* counters = nullptr) const = delete;
  template <internal::dynamic::WiderThanDouble T>
  int64_t SampleS(double s, T center, Rng& rng, DynamicCounters* counters = nullptr) const = delete;
  // The same as under a MemoryGuard, which only the few draws that may allocate pay for.
  int64_t SampleSigmaGuarded(double sigma, double center, Rng& rng) const;
  int64_t SampleSGuarded(double s, double center, Rng& rng) const;
  // One draw for each element. The three spans have one length, and may overlap.
  void SampleSigma(std::span<const double> sigmas, std::span<const double> centers, Rng& rng,
                   std::span<int64_t> out, DynamicCounters* counters = nullptr) const;
  void SampleS(std::span<const double> widths, std::span<const double> centers, Rng& rng,
               std::span<int64_t> out, DynamicCounters* counters = nullptr) const;

  // Exact numbers of any size.
  Integer Sample(const Width& width, const Rational& center, Rng& rng,
                 DynamicCounters* counters = nullptr) const;
  void Sample(std::span<const Width> widths, std::span<const Rational> centers, Rng& rng,
              std::span<Integer> out, DynamicCounters* counters = nullptr) const;

  // Many draws at one width and center. The first throws OutOfRange unless FitsInt64.
  void Sample(const Width& width, const Rational& center, Rng& rng, std::span<int64_t> out,
              DynamicCounters* counters = nullptr) const;
  void Sample(const Width& width, const Rational& center, Rng& rng, std::span<Integer> out,
              DynamicCounters* counters = nullptr) const;

  // Any widths with any centers, through the batch kernels. The first form throws OutOfRange at an element
  // without FitsInt64. The second takes every σ and leaves the fewest words that hold its draws; after a
  // throw they are unspecified.
  void SampleEach(const DynamicWidths& widths, const DynamicCenters& centers, Rng& rng,
                  std::span<int64_t> out, DynamicCounters* counters = nullptr) const;
  void SampleEach(const DynamicWidths& widths, const DynamicCenters& centers, Rng& rng, size_t count,
                  IntegerVector& out, DynamicCounters* counters = nullptr) const;

  // The least v with p < cdf(v), by the steps of a single draw or of a span.
  Integer Quantile(const Width& width, const Rational& center, const Probability& p,
                   DynamicCounters* counters = nullptr) const;
  std::vector<Integer> Quantile(std::span<const Width> widths, std::span<const Rational> centers,
                                std::span<const Probability> ps, DynamicCounters* counters = nullptr) const;

  // Throws OutOfRange unless 0.1 ≤ σ ≤ 2^4096.
  static void RequireWidth(const Width& width);
  // Whether |c| + 34σ + 1 < 2^63, so that every draw fits.
  static bool FitsInt64(const Width& width, const Rational& center);

  int security() const { return security_; }
  // log₂ of the bound on the statistical distance of one draw, for every σ. uniform.h derives it.
  double distance_log2() const;
  // Of the shared table. Widths above 2^40 add more as they need them: 2 kB at 2^64, and 2 MB at 2^4096.
  size_t table_bytes() const;

 private:
  friend class internal::FixedDynamic;

  // At a valid width, whose σ is `sigma` to one part in 2^51.
  int64_t SampleGuarded(const Width& width, double sigma, double center, Rng& rng) const;

  const internal::quantile::Kernels* kernels_;
  int security_;
};

}  // namespace offcenter
