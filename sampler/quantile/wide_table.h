// The three series by which wide_step.h finds a normal quantile to any number of words. Internal.
//
// Let t = |p - 1/2| and a = |Φ⁻¹(p)|. For a short x just below a, u = (1/2 + t - Φ(x))/φ(x) is
//
//   u = t·√(2π)·Σ (x²/2)^k/k!  -  Σ x^(2k+1)/(2k+1)!!,   and then   a = x + Σ_{k≥1} P_k(x)·u^k/k!,
//
// with the P_k of normal_table.h. No coefficient is negative, and none depends on x. They are stored for the
// arguments ζ = x²/32, x/8 and v = 2^27·u, which all lie in [0, 1), so that Horner's rule magnifies no error.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace offcenter::internal::quantile {

// A number is `words` words, least significant first, in units of ε = 2^(kIntegerBits - 64·words). Each
// coefficient is within 1.01ε.
struct WideTable {
  // At ζ = 1 the longest sum is √(2π)·e^16 < 2^25.
  static constexpr int kIntegerBits = 25;
  static constexpr int kStepBits = 27;
  // x is below 5.
  static constexpr size_t kEighths = 40;

  // P_k(x)/k!·2^(-27k) as a polynomial in ζ, less a factor x/8 if k is even. It has ⌈k/2⌉ terms. The sum of
  // all rows from k on fits `words` words, so only those are stored.
  struct Row {
    size_t words;
    std::vector<uint64_t> coefficients;
  };

  // The one with the fewest words from `least_words` up, for 2 to kMaxMantissaWords. Built on first use.
  static const WideTable& Get(size_t least_words);

  size_t words;
  // The two sums in u, as polynomials in ζ. The second lacks a factor x/8.
  std::vector<uint64_t> exponential;
  std::vector<uint64_t> odd;
  // For each ⌊8x⌋, so many terms leave less than ε of either.
  std::array<size_t, kEighths> terms;
  // And this power of ζ is below 2^-70, so that the terms from d times it on may lack their last d words.
  std::array<size_t, kEighths> terms_per_word;
  // From k = 1. For u < 2^-28 they leave less than ε.
  std::vector<Row> rows;
  // 1/√(2π), as a fraction with no integer bits.
  std::vector<uint64_t> sigma_over_s;
};

}  // namespace offcenter::internal::quantile
