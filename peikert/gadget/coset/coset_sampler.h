// The gadget's coset sampler: z in Z^k with Σ b^i·z_i = v mod q, and the weight exp(-‖z‖²/2σ²). After
// Micciancio and Peikert, "Trapdoors for Lattices: Simpler, Tighter, Faster, Smaller". It serves any base and
// any q, in time linear in k. Not constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "offcenter/peikert/gadget/coset/gadget_options.h"
#include "offcenter/peikert/lattice/guarantee.h"
#include "offcenter/ring/moduli.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

// Immutable, cheap to copy, and safe to share between threads.
class GadgetCosetSampler {
 public:
  // For 2 ≤ base < each modulus, and σ ≤ 2^128. Throws OutOfRange, naming the least σ, if the width is too
  // small.
  GadgetCosetSampler(const Moduli& q, int64_t base, const Width& width, const GadgetOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  GadgetCosetSampler(const GadgetCosetSampler&) = default;
  GadgetCosetSampler& operator=(const GadgetCosetSampler&) = default;

  // About η·√(b² + 1), rounded up to six significant digits.
  static Rational LeastSigma(const Moduli& q, int64_t base, const GadgetOptions& options = {});

  // The k digits of each value in turn, from z_0 up. Values are taken mod q. However they are split into
  // calls, the digits are the same. With several moduli the values are in residue form, and the digits are
  // those of each modulus in turn.
  void Sample(std::span<const int64_t> values, Rng& rng, IntegerVector& out) const;
  // Of a plain integer.
  IntegerVector Sample(int64_t value, Rng& rng) const;

  // Whether every digit does.
  bool FitsInt64() const { return width().CompareSigma(0x1p56) <= 0; }

  const Moduli& moduli() const;
  // Throws InvalidArgument if there are several.
  int64_t q() const { return moduli().word(); }
  int64_t base() const;
  // k, the sum of ⌈log_b q_i⌉.
  size_t digits() const;
  const Width& width() const;
  const GadgetOptions& options() const;
  int security() const { return options().security; }
  // For the digits of one value.
  Guarantee guarantee() const;
  double distance_log2() const { return guarantee().distance_log2; }
  double ratio_log2() const { return guarantee().ratio_log2; }
  size_t table_bytes() const;

 private:
  class Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
