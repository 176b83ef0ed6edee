// The CDT's tables. With n = 2^fraction_bits, entry j is ⌊F(-1/2 - (j+1)/n)·2^P⌋, for as long as that is not
// 0.
//
// The distance. P < 288, so the entries end within 20σ + 1 of the center. On each side, a row's entries and
// the first one left out are each short by less than 2^-P, and an error of the cdf adds at most itself to the
// distance. For σ ≤ 2^e and e ≥ 0 that is 2·(20σ + 2)·2^-P < 2^(e+6-P), and P ≥ λ + e + 6.
#include <algorithm>

#include "offcenter/hardware/export/design.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::hardware {
namespace {

using Entries = std::vector<Integer>;

// The entries row, row + n, ... Cdf gives the first two, and the rest follow from the ratios of the weights.
Entries Row(const Width& width, int64_t n, int64_t row, int bits) {
  const Rational top(Integer(-n / 2 - row - 1), Integer(n));
  return Refine(bits + 96, "an entry of the cdf", [&](long precision) -> std::optional<Entries> {
    Ball cdf = Cdf(width, top, precision);
    Weights weights(SigmaBall(width, precision), Ball(Rational(-top.mpq()), precision), precision);
    Ball scale;
    arb_sub(scale, cdf, Cdf(width, Rational(top.mpq() - 1), precision), precision);
    arb_div(scale, scale, weights.value(), precision);
    const Ball one(Integer(1));
    Ball scaled;
    for (Entries entries;; weights.Next()) {
      arb_mul_2exp_si(scaled, cdf, bits);
      if (arb_lt(scaled, one) != 0) return entries;
      const std::optional<Integer> floor = scaled.Floor();
      if (!floor) return std::nullopt;
      entries.push_back(*floor);
      arb_submul(cdf, weights.value(), scale, precision);
    }
  });
}

// They never rise, since F increases and floors keep order.
Entries AllEntries(const Width& width, int64_t n, int bits) {
  Entries entries;
  for (int64_t row = 0; row < n; ++row) {
    size_t j = row;
    for (Integer& entry : Row(width, n, row, bits)) {
      entries.resize(std::max(entries.size(), j + 1));
      entries[j] = std::move(entry);
      j += n;
    }
  }
  return entries;
}

int64_t CountAtLeast(const Entries& entries, const Integer& least) {
  return std::ranges::partition_point(entries, [&](const Integer& entry) { return entry >= least; }) -
         entries.begin();
}

}  // namespace

Design StrictCdtDesign(const Width& width, const HardwareOptions& options) {
  const int precision = options.security + SigmaBits(width) + 6;
  const int fraction_bits = options.fraction_bits;
  const size_t n = size_t{1} << fraction_bits;
  Entries entries = AllEntries(width, static_cast<int64_t>(n), precision);
  // No p is below 0, so zeros can make all rows equally long.
  const size_t row_length = std::max<size_t>(1, (entries.size() + n - 1) / n);
  entries.resize(row_length * n);
  const int levels = BitsOf(row_length);

  // The nearest integer is within 2^(integer_bits-1), and a row has fewer than 2^levels entries.
  const int sample_bits = std::max(options.integer_bits, levels + 2) + 1;
  Design design = {.core = "offcenter_strict_cdt",
                   .parameters = {{"INTEGER_BITS", options.integer_bits},
                                  {"FRACTION_BITS", fraction_bits},
                                  {"SAMPLE_BITS", sample_bits},
                                  {"ENTRY_BITS", precision - 1},
                                  {"ROW_LENGTH", static_cast<int>(row_length)}},
                   .bus = "levels",
                   .random_bits = precision,
                   .center_bits = options.integer_bits + fraction_bits,
                   .sample_bits = sample_bits,
                   .distance_log2 = -static_cast<double>(options.security)};
  for (int level = 0; level < levels; ++level) {
    Rom rom = {"level" + std::to_string(level), precision - 1};
    const size_t step = size_t{1} << (levels - 1 - level);
    for (size_t count = step; count <= row_length; count += 2 * step) {
      for (size_t row = 0; row < n; ++row) rom.entries.push_back(std::move(entries[(count - 1) * n + row]));
    }
    // Its address must have all the bits that the core gives it.
    rom.entries.resize(std::max(rom.entries.size(), (n << level) / 2 + 1));
    design.roms.push_back(std::move(rom));
  }
  return design;
}

Design TwoPathCdtDesign(const Width& width, const HardwareOptions& options) {
  const int sigma_bits = SigmaBits(width);
  // A byte, widened with σ so that it goes on deciding nine draws in ten.
  const int digit_bits = std::max(8, sigma_bits + 6);
  const int planes = (options.security + sigma_bits + 6 - 1) / digit_bits;
  const int later_bits = planes * digit_bits;
  const int fraction_bits = options.fraction_bits;
  const int64_t n = int64_t{1} << fraction_bits;
  const Entries entries = AllEntries(width, n, digit_bits + later_bits);
  const int index_bits = std::max(fraction_bits, BitsOf(entries.size()));

  Rom lookup = {"lookup", index_bits + fraction_bits + 1};
  for (int64_t digit = 0; digit < int64_t{1} << (digit_bits - 1); ++digit) {
    const int64_t first = CountAtLeast(entries, Integer(digit + 1) << later_bits);
    const int64_t end = CountAtLeast(entries, Integer(digit) << later_bits);
    lookup.entries.emplace_back((first << (fraction_bits + 1)) | std::min(end - first, n));
  }

  Rom digits = {"digits", digit_bits + 1};
  std::vector<uint32_t> plane_sizes;
  const Integer base = Integer(1) << digit_bits;
  for (int shift = later_bits - digit_bits; shift >= 0; shift -= digit_bits) {
    // No digit is below 0, so a search stops at the first entry of its row that is 0 up to this plane.
    const int64_t size = std::min(CountAtLeast(entries, Integer(1) << shift) + n, std::ssize(entries));
    for (int64_t j = 0; j < size; ++j) {
      const Integer leading = entries[j] >> shift;
      const bool shared = j + n < size && (entries[j + n] >> shift) / base == leading / base;
      digits.entries.emplace_back(leading % base + (shared ? base : 0));
    }
    plane_sizes.push_back(size);
  }
  digits.entries.resize(std::max<size_t>(digits.entries.size(), 2));

  // The nearest integer is within 2^(integer_bits-1), and a row has at most 2^(index_bits-fraction_bits)
  // entries.
  const int sample_bits = std::max(options.integer_bits, index_bits - fraction_bits + 2) + 1;
  Design design = {.core = "offcenter_cdt",
                   .parameters = {{"INTEGER_BITS", options.integer_bits},
                                  {"FRACTION_BITS", fraction_bits},
                                  {"SAMPLE_BITS", sample_bits},
                                  {"INDEX_BITS", index_bits},
                                  {"ADDRESS_BITS", BitsOf(digits.entries.size() - 1)},
                                  {"DIGIT_BITS", digit_bits},
                                  {"PLANES", planes}},
                   .plane_sizes = plane_sizes,
                   .random_bits = digit_bits,
                   .center_bits = options.integer_bits + fraction_bits,
                   .sample_bits = sample_bits,
                   .distance_log2 = -static_cast<double>(options.security)};
  design.roms.push_back(std::move(lookup));
  design.roms.push_back(std::move(digits));
  return design;
}

}  // namespace offcenter::internal::hardware
