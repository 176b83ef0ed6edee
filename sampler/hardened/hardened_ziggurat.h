// A centered discrete Gaussian, with weights exp(-x²/2σ²), from a small table and 64-bit integer arithmetic:
// a Ziggurat whose Gaussian function runs in constant time. docs/reference/timing.md says what each form
// hides.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"

struct offcenter_hz_table;  // ziggurat_core.h

namespace offcenter {

namespace internal {
class Tables;
}

// The two forms obey the same distance bound, but have different streams.
enum class HardenedForm {
  // Fast, and not constant time: the path that accepted a draw and the table entry that it read both say a
  // little about its magnitude.
  kTwoPath,
  // Time and addresses are independent of the output.
  kStrict,
};

struct HardenedZigguratOptions {
  int security = kDefaultSecurity;
  // A power of two from 2 to 4096, at 12 bytes each.
  int rectangles = 64;
  HardenedForm form = HardenedForm::kStrict;
};

class HardenedZiggurat {
 public:
  static constexpr int kMinRectangles = 2;
  static constexpr int kMaxRectangles = 4096;

  // σ is from 1 to 2^24. The width and the options are public: building the table is not constant time.
  explicit HardenedZiggurat(const Width& width, const HardenedZigguratOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  HardenedZiggurat(const HardenedZiggurat&) = default;
  HardenedZiggurat& operator=(const HardenedZiggurat&) = default;

  int64_t Sample(Rng& rng) const;
  void Sample(Rng& rng, std::span<int64_t> out) const;

  // The same draws plus integer centers, which stay secret. They throw OutOfRange, before any draw, if a
  // center is within max_magnitude() of the limits of int64. The two spans may overlap.
  void Sample(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const;
  template <internal::SignedWord T>
  int64_t Sample(T center, Rng& rng) const {
    int64_t value = center;
    Sample(std::span<const int64_t>(&value, 1), rng, std::span(&value, 1));
    return value;
  }

  // These throw InvalidArgument for a center that is not an integer. GMP reads the center, and forms an
  // Integer result, in variable time.
  void Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const;
  Integer Sample(const Rational& center, Rng& rng) const;

  const Width& width() const;
  int security() const;
  int rectangles() const;
  HardenedForm form() const;
  // No draw is further from its center.
  int64_t max_magnitude() const;
  // log₂ of the bound on the statistical distance of one draw; at most -security().
  double distance_log2() const;
  size_t table_bytes() const;
  // What the functions of ziggurat_core.h take. It lives as long as any copy of this sampler.
  const offcenter_hz_table& core_table() const;

  // For store/store.h. The constructor takes the tables that it finds, and computes the rest.
  HardenedZiggurat(const internal::Tables& saved, const Width& width, const HardenedZigguratOptions& options);
  void SaveTables(internal::Tables& tables) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
