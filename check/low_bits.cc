#include "offcenter/check/low_bits.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "offcenter/check/bounds.h"

namespace offcenter::internal {

LowBits::LowBits(long exponent) : bits_(static_cast<int>(std::max(0L, exponent - 1))) {
  for (int left = bits_; left > 0; left -= 8) bytes_.emplace_back(size_t{1} << std::min(left, 8));
}

void LowBits::Add(const Integer& value) {
  mpz_fdiv_r_2exp(residue_.get_mpz_t(), value.get_mpz_t(), bits_);
  for (size_t i = 0; i < bytes_.size(); ++i) {
    const mp_limb_t limb = mpz_getlimbn(residue_.get_mpz_t(), static_cast<mp_size_t>(i / sizeof(mp_limb_t)));
    ++bytes_[i][limb >> (i % sizeof(mp_limb_t) * 8) & 0xff];
  }
}

Finding LowBits::Test() const {
  Finding worst{"low bits", 0, ""};
  for (size_t i = 0; i < bytes_.size(); ++i) {
    const std::vector<uint64_t>& counts = bytes_[i];
    const int bits = std::countr_zero(counts.size());
    for (int bit = 0; bit < bits; ++bit) {
      uint64_t with[2] = {};
      for (size_t value = 0; value < counts.size(); ++value) with[value >> bit & 1] += counts[value];
      const uint64_t total = with[0] + with[1];
      KeepWorst(worst, Binomial(with[1], total, {0.5, 0.5}), [&] {
        return Printed("bit %zu is set ", 8 * i + bit) + Times(with[1], static_cast<double>(total) / 2);
      });
    }
    const ChiSquare whole = TestCounts(counts, std::vector(counts.size(), std::ldexp(1, -bits)));
    KeepWorst(worst, whole.log_p, [&] {
      return Printed("bits %zu to %zu have a chi-square of %.1f, expected %zu", 8 * i, 8 * i + bits - 1,
                     whole.statistic, counts.size() - 1);
    });
  }
  worst.log_p = Bonferroni(worst.log_p, bits_ + static_cast<double>(bytes_.size()));
  return worst;
}

}  // namespace offcenter::internal
