#include "offcenter/sampler/quantile/wide_step.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

namespace offcenter::internal::quantile {
namespace {

// A size that the compiler knows, so that short numbers stay in registers. The code below takes a size_t too.
template <size_t kValue>
using Fixed = std::integral_constant<size_t, kValue>;

template <typename Size>
constexpr size_t kCapacity = Size::value;
template <>
constexpr size_t kCapacity<size_t> = kMaxMantissaWords;
template <typename Size>
using Number = std::array<uint64_t, kCapacity<Size>>;

// x is a multiple of 2^-29.
constexpr int kGuessBits = 29;
// The bits that a width may not use: those of Deviation's error, and 12 more so that Arb is seldom needed.
constexpr long kErrorBits = WideTable::kIntegerBits + std::countr_zero(unsigned{kDeviationError});
constexpr long kSpareBits = kErrorBits + 12;

mp_limb_t* Limbs(uint64_t* words) { return reinterpret_cast<mp_limb_t*>(words); }
const mp_limb_t* Limbs(const uint64_t* words) { return reinterpret_cast<const mp_limb_t*>(words); }

struct TwoWords {
  uint64_t low;
  uint64_t high;
};

// a·b + c + d. FLINT's macros keep it in registers, where GCC takes a 128-bit sum through the stack.
[[gnu::always_inline]] inline TwoWords MultiplyAdd(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  TwoWords sum{};
  umul_ppmm(sum.high, sum.low, a, b);
  if (__builtin_constant_p(c) == 0 || c != 0) add_ssaaaa(sum.high, sum.low, sum.high, sum.low, 0, c);
  if (__builtin_constant_p(d) == 0 || d != 0) add_ssaaaa(sum.high, sum.low, sum.high, sum.low, 0, d);
  return sum;
}

// sum = addend + sum·factor/2^64, rounded down.
template <typename Size>
[[gnu::always_inline]] inline void HornerStep(Size n, uint64_t* sum, uint64_t factor,
                                              const uint64_t* addend) {
  if constexpr (std::is_integral_v<Size>) {
    if (n > 10) {
      std::array<mp_limb_t, kMaxMantissaWords + 1> product;
      const auto size = static_cast<mp_size_t>(n);
      product[n] = mpn_mul_1(product.data(), Limbs(sum), size, factor);
      mpn_add_n(Limbs(sum), &product[1], Limbs(addend), size);
      return;
    }
  }
  uint64_t carry = MultiplyAdd(sum[0], factor, 0, 0).high;
  for (size_t i = 1; i < n; ++i) {
    const TwoWords column = MultiplyAdd(sum[i], factor, addend[i - 1], carry);
    sum[i - 1] = column.low;
    carry = column.high;
  }
  sum[n - 1] = addend[n - 1] + carry;
}

template <typename Size>
[[gnu::always_inline]] inline void Multiply(Size n, const uint64_t* a, const uint64_t* b, uint64_t* product) {
  if constexpr (std::is_integral_v<Size>) {
    mpn_mul_n(Limbs(product), Limbs(a), Limbs(b), static_cast<mp_size_t>(n));
  } else {
    for (size_t i = 0; i < n; ++i) {
      TwoWords column{};
      for (size_t j = 0; j < n; ++j) {
        column = MultiplyAdd(a[i], b[j], i > 0 ? product[i + j] : 0, column.high);
        product[i + j] = column.low;
      }
      product[i + n] = column.high;
    }
  }
}

// value = value·fraction, rounded down.
template <typename Size>
[[gnu::always_inline]] inline void Scale(Size n, uint64_t* value, const uint64_t* fraction) {
  std::array<uint64_t, 2 * kCapacity<Size>> product;
  Multiply(n, value, fraction, product.data());
  for (size_t i = 0; i < n; ++i) value[i] = product[n + i];
}

// sum += (addend ^ flip) + carry, so all ones and 1 subtract.
template <typename Size>
[[gnu::always_inline]] inline void Add(Size n, uint64_t* sum, const uint64_t* addend, uint64_t flip = 0,
                                       uint64_t carry = 0) {
  for (size_t i = 0; i < n; ++i) {
    const __uint128_t column = __uint128_t{sum[i]} + (addend[i] ^ flip) + carry;
    sum[i] = static_cast<uint64_t>(column);
    carry = static_cast<uint64_t>(column >> 64);
  }
}

// Calls use(m) for m from 1 to n, each as a Fixed if n is one.
template <typename Size, typename Use>
[[gnu::always_inline]] inline void ForEachSize(Size n, const Use& use) {
  if constexpr (std::is_integral_v<Size>) {
    for (size_t m = 1; m <= n; ++m) use(m);
  } else {
    if constexpr (Size::value > 1) ForEachSize(Fixed<Size::value - 1>(), use);
    use(n);
  }
}

// 2^29·x, for an x that is a little below a. Only the time depends on how good it is. NaN beyond the table.
double GuessNormal(const NormalTable& normal, uint64_t q) {
  const double n = static_cast<double>(static_cast<int64_t>(q >> 10)) * 0x1p-22;
  if (n < NormalTable::kLeastN) return NAN;
  return std::max(0.0, (normal.Estimate(n) - 0x1p-31) * (1 << kGuessBits));
}

// The errors, in units of ε. A step of Horner's rule adds 2.01, and ζ < 0.79, which makes 9.6. The steps
// that lack d words add 2^(64d - 70d) times that, so a polynomial is within 10.
//
//   t times the first sum   (10 + 1 for the tail)/2, 1 for the product, 2^20/2^25 for unread digits   < 7
//   the second sum          10·5/8, 1 for the tail, 1 for the product                                 < 9
//   the rows                10 + 1 each, times v + v² + … < 1                                         < 11
//   the products by v       2 each, times 1 + v + … < 2; and 1 for the tail                           < 5
//
// The first two are u's, and da/du < 1.01. The sum is below 33, about half of kDeviationError.
template <typename Size>
bool Deviation(Size n, const NormalTable& normal, const WideTable& table, const uint64_t* digits,
               uint64_t* deviation) {
  static constexpr Number<Size> kZero{};
  // Below 1/2, t is the complement of p's other digits.
  const uint64_t flip = (digits[n - 1] >> 63) - 1;
  const double guess = GuessNormal(normal, digits[n - 1] ^ ~flip);
  if (!(guess < 5.0 * (1 << kGuessBits))) return false;
  const auto x = static_cast<uint64_t>(static_cast<int64_t>(guess));
  const uint64_t zeta = 2 * x * x;
  const uint64_t eighth = x << 32;

  Number<Size> u{};
  Number<Size> odd{};
  Number<Size> t{};
  size_t k = table.terms[x >> (kGuessBits - 3)];
  const size_t terms_per_word = table.terms_per_word[x >> (kGuessBits - 3)];
  ForEachSize(
      n, [&](auto m) __attribute__((always_inline)) {
        for (const size_t lacking = n - m; k > lacking * terms_per_word; --k) {
          HornerStep(m, &u[lacking], zeta, &table.exponential[k * n - m]);
          HornerStep(m, &odd[lacking], zeta, &table.odd[k * n - m]);
        }
      });
  HornerStep(n, odd.data(), eighth, kZero.data());
  for (size_t i = 0; i < n; ++i) t[i] = (digits[i] ^ flip) & (i + 1 < n ? UINT64_MAX : INT64_MAX);
  Scale(n, u.data(), t.data());
  Add(n, u.data(), odd.data(), UINT64_MAX, 1);

  // Unless 0 ≤ u < 2^-28, the guess was bad.
  constexpr int kShift = WideTable::kIntegerBits + WideTable::kStepBits;
  if (u[n - 1] >> (63 - kShift) != 0) return false;
  Number<Size> v{};
  for (size_t i = 0; i < n; ++i) v[i] = u[i] << kShift | (i > 0 ? u[i - 1] >> (64 - kShift) : 0);

  Number<Size> series{};
  Number<Size> sum{};
  k = table.rows.size();
  ForEachSize(
      n, [&](auto m) __attribute__((always_inline)) {
        for (; k > 0 && table.rows[k - 1].words == m; --k) {
          const std::vector<uint64_t>& row = table.rows[k - 1].coefficients;
          size_t term = (k - 1) / 2;
          for (size_t i = 0; i < m; ++i) sum[i] = row[term * m + i];
          while (term-- > 0) HornerStep(m, sum.data(), zeta, &row[term * m]);
          if (k % 2 == 0) HornerStep(m, sum.data(), eighth, kZero.data());
          Add(m, series.data(), sum.data());
          Scale(m, series.data(), &v[n - m]);
        }
      });
  for (size_t i = 0; i < n; ++i) deviation[i] = series[i];
  deviation[n - 1] += x << (64 - WideTable::kIntegerBits - kGuessBits);
  return true;
}

// Returns use(words), as a Fixed if they are few.
template <typename Use>
bool WithSize(size_t words, Use use) {
  if (words == 2) return use(Fixed<2>());
  if (words == 3) return use(Fixed<3>());
  return words == 4 ? use(Fixed<4>()) : use(words);
}

}  // namespace

bool WideDeviation(const NormalTable& normal, const WideTable& table, const uint64_t* digits,
                   uint64_t* deviation) {
  return WithSize(table.words, [&](auto n) { return Deviation(n, normal, table, digits, deviation); });
}

WideStep::WideStep(long bits, bool is_s)
    : table_(&WideTable::Get(static_cast<size_t>(bits + kSpareBits + 63) / 64)), is_s_(is_s) {}

WideStep::WideStep(const Width& width) : WideStep(BitsAbove(width.value()), width.is_s()) {
  exponent_ = Mantissa(width.value(), {mantissa_.data(), words()});
  if (exponent_ > 511) side_bytes_ = Uniform::SideBytes(width.CeilLog2Sigma());
}

WideStep::WideStep(double width, bool is_s) : WideStep(std::ilogb(width) + 1L, is_s) {
  exponent_ = std::ilogb(width) + 1L;
  std::fill_n(mantissa_.begin(), words(), 0);
  mantissa_[words() - 1] = std::bit_cast<uint64_t>(width) << 11 | uint64_t{1} << 63;
  if (exponent_ > 511)
    side_bytes_ = Uniform::SideBytes((is_s ? Width::S(width) : Width::Sigma(width)).CeilLog2Sigma());
}

// Arb keeps a midpoint in this very form.
WideStep::WideStep(const Ball& sigma) : WideStep(ARF_EXP(arb_midref(sigma)), false) {
  exponent_ = ARF_EXP(arb_midref(sigma));
  side_bytes_ = Uniform::kEndless;
  const mp_limb_t* limbs = nullptr;
  mp_size_t size = 0;
  ARF_GET_MPN_READONLY(limbs, size, arb_midref(sigma));
  for (size_t i = words(); i-- > 0;) mantissa_[i] = size > 0 ? limbs[--size] : 0;
}

// The width is below 2^exponent, and its mantissa and 1/√(2π) add less than 2ε to the deviation's error. By
// series_bound.h, y is within 5/(24σ) + 2^-100 of σ·w, so 2^-40 covers that and the doubles in any rounding
// mode.
template <typename Size>
bool WideStep::DecideIn(Size n, const NormalTable& normal, const Uniform& digits,
                        std::span<const uint8_t> rest, double center, double center_radius, uint64_t* draw,
                        Rest* left) const {
  std::array<uint8_t, 8 * kCapacity<Size>> read;
  if (rest.size() < 8 * n - Uniform::kLeadingBytes) {
    digits.ReadRest(side_bytes_, std::span(read).first(8 * n - Uniform::kLeadingBytes));
    rest = read;
  }
  Number<Size> p{};
  p[n - 1] = uint64_t{digits.Leading()} << 32 | Uniform::ReadFollowing(rest.data()) >> 32;
  for (size_t i = 1; i < n; ++i) p[n - 1 - i] = Uniform::ReadFollowing(&rest[8 * i - Uniform::kLeadingBytes]);

  Number<Size> deviation{};
  if (!Deviation(n, normal, *table_, p.data(), deviation.data())) return false;
  if (is_s_) Scale(n, deviation.data(), table_->sigma_over_s.data());
  std::array<uint64_t, 3 * kCapacity<Size> + 1> y;
  Multiply(n, deviation.data(), mantissa_.data(), y.data());
  std::fill_n(&y[2 * n], n + 1, 0);
  const auto bits = static_cast<long>(64 * n);
  const auto point = static_cast<size_t>(2 * bits - WideTable::kIntegerBits - exponent_);
  const auto word_at = [&](size_t bit) {
    return y[bit / 64] >> bit % 64 | y[bit / 64 + 1] << 1 << (63 - bit % 64);
  };

  // |y| = whole + fraction, and the draw is ±(whole + nearest).
  const uint64_t flip = (p[n - 1] >> 63) - 1;
  const double fraction = static_cast<double>(static_cast<int64_t>(word_at(point - 64) >> 11)) * 0x1p-53;
  const double above = fraction + center * (static_cast<double>(p[n - 1] >> 63) * 2 - 1) + 0.5;
  const auto nearest = static_cast<int64_t>(above);
  const long error_log2 = std::max(exponent_ + kErrorBits - bits, -64L);
  const double radius = std::bit_cast<double>((1023 + error_log2) << 52) + 0x1p-40 + center_radius;
  const double past = above - static_cast<double>(nearest) - 0.5;
  if (left != nullptr) {
    *left = {flip == 0 ? past : -past, radius};
  } else if (!(std::fabs(past) + radius < 0.5)) {
    return false;
  }
  // -(whole + nearest) is ~(whole + nearest - 1).
  __int128_t carry = nearest + static_cast<int64_t>(flip);
  for (size_t i = 0; i < n; ++i, carry >>= 64) {
    carry += word_at(point + 64 * i);
    draw[i] = static_cast<uint64_t>(carry) ^ flip;
  }
  return true;
}

bool WideStep::Decide(const NormalTable& normal, const Uniform& digits, std::span<const uint8_t> rest,
                      double center, double center_radius, uint64_t* draw) const {
  return WithSize(words(), [&](auto n) {
    return DecideIn(n, normal, digits, rest, center, center_radius, draw, nullptr);
  });
}

bool WideStep::Enclose(const NormalTable& normal, const Uniform& digits, std::span<const uint8_t> rest,
                       uint64_t* whole, Rest& left) const {
  return WithSize(words(), [&](auto n) { return DecideIn(n, normal, digits, rest, 0, 0, whole, &left); });
}

}  // namespace offcenter::internal::quantile
