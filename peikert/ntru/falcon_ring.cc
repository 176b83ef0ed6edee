// Each remainder is by a constant, and so a product. tests/constant_time/run checks that no division is left.
#include "offcenter/peikert/ntru/falcon_ring.h"

#include <array>
#include <bit>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal::falcon {
namespace {

constexpr size_t kGreatestDegree = 1024;

// Polynomials as their values at the roots of x^N+1, modulo a prime below 19000 that is 1 mod 2048.
template <uint32_t kPrime>
class PrimeField {
 public:
  using Values = SecretArray<uint32_t>;

  static constexpr uint32_t Times(uint32_t a, uint32_t b) { return a * b % kPrime; }

  // The exponent is public.
  static constexpr uint32_t Power(uint32_t base, uint32_t exponent) {
    uint32_t power = 1;
    for (; exponent != 0; exponent >>= 1, base = Times(base, base)) {
      if ((exponent & 1) != 0) power = Times(power, base);
    }
    return power;
  }

  // The coefficients are below the prime in size. A value starts below twice the prime, and each level adds
  // at most the prime, so no product reaches 11·19000² < 2^32.
  static Values Forward(Small coefficients) {
    Values values(coefficients.size());
    for (size_t m = 0; m < values.size(); ++m) values[m] = static_cast<uint32_t>(coefficients[m] + kPrime);
    for (size_t nodes = 1, half = values.size() >> 1; half > 0; nodes *= 2, half >>= 1) {
      for (size_t node = 0; node < nodes; ++node) {
        const uint32_t root = kRoots[nodes + node];
        uint32_t* const low = &values[2 * half * node];
        for (size_t j = 0; j < half; ++j) {
          const uint32_t turned = Times(low[half + j], root);
          low[half + j] = low[j] + kPrime - turned;
          low[j] += turned;
        }
      }
    }
    for (uint32_t& value : values) value %= kPrime;
    return values;
  }

  // The roots of a level, in reverse, are the negatives of their inverses.
  static void Inverse(Values& values) {
    for (size_t nodes = values.size() >> 1, half = 1; nodes > 0; nodes >>= 1, half *= 2) {
      for (size_t node = 0; node < nodes; ++node) {
        const uint32_t root = kRoots[2 * nodes - 1 - node];
        uint32_t* const low = &values[2 * half * node];
        for (size_t j = 0; j < half; ++j) {
          const uint32_t difference = low[half + j] + kPrime - low[j];
          low[j] = (low[j] + low[half + j]) % kPrime;
          low[half + j] = Times(difference, root);
        }
      }
    }
    const uint32_t scale = Power((kPrime + 1) / 2, std::countr_zero(values.size()));
    for (uint32_t& value : values) value = Times(value, scale);
  }

 private:
  static constexpr std::array<uint32_t, kGreatestDegree> Roots() {
    uint32_t root = 1;
    for (uint32_t base = 2; Power(root, kGreatestDegree) != kPrime - 1; ++base)
      root = Power(base, (kPrime - 1) / (2 * kGreatestDegree));
    std::array<uint32_t, kGreatestDegree> roots = {1};
    for (size_t nodes = 1; nodes < kGreatestDegree; nodes *= 2) {
      const uint32_t factor = Power(root, kGreatestDegree / (2 * nodes));
      for (size_t node = 0; node < nodes; ++node) roots[nodes + node] = Times(roots[node], factor);
    }
    return roots;
  }
  // The powers of a root of x^1024+1, with the exponents' digits in reverse.
  static constexpr std::array<uint32_t, kGreatestDegree> kRoots = Roots();
};

}  // namespace

uint64_t ReadFields(std::string_view bytes, size_t bits, std::span<int64_t> out) {
  uint64_t forbidden = 0;
  uint64_t window = 0;
  size_t unread = 0;
  size_t next = 0;
  for (int64_t& value : out) {
    for (; unread < bits; unread += 8) window = window << 8 | static_cast<uint8_t>(bytes[next++]);
    value = static_cast<int64_t>(window << (64 - unread)) >> (64 - bits);
    unread -= bits;
    forbidden |= secret_word::IsZero(value + (int64_t{1} << (bits - 1)));
  }
  return forbidden;
}

// One inverse serves all values of c, through the products of those before each.
uint64_t Quotient(Small a, Small b, Small c, std::span<int64_t> out) {
  using Q = PrimeField<kModulus>;
  Q::Values quotient = Q::Forward(a);
  const Q::Values factor = b.empty() ? Q::Values(a.size(), 1) : Q::Forward(b);
  const Q::Values divisor = Q::Forward(c);
  uint32_t product = 1;
  for (size_t m = 0; m < a.size(); ++m) {
    quotient[m] = Q::Times(Q::Times(quotient[m], factor[m]), product);
    product = Q::Times(product, divisor[m]);
  }
  uint32_t inverse = Q::Power(product, kModulus - 2);
  for (size_t m = a.size(); m-- > 0; inverse = Q::Times(inverse, divisor[m]))
    quotient[m] = Q::Times(quotient[m], inverse);
  Q::Inverse(quotient);
  for (size_t m = 0; m < a.size(); ++m)
    out[m] = int64_t{(quotient[m] + kModulus / 2) % kModulus} - kModulus / 2;
  return secret_word::IsZero(product);
}

// (f·G - g·F - q)/q is whole. At each N the format has N·|f| and N·|g| below 2^14, so its coefficients are at
// most 2^14·(q/2 + 127)/q + 1 < 18433 in size, and it is zero if it is so modulo that prime.
uint64_t BreaksEquation(Small f, Small g, Small big_f, Small big_g) {
  constexpr uint32_t kPrime = 18433;
  using P = PrimeField<kPrime>;
  const std::array values = {P::Forward(f), P::Forward(big_g), P::Forward(g), P::Forward(big_f)};
  uint32_t rest = 0;
  for (size_t m = 0; m < f.size(); ++m)
    rest |= P::Times(values[0][m], values[1][m]) ^ (values[2][m] * values[3][m] + kModulus) % kPrime;
  return ~secret_word::IsZero(rest);
}

}  // namespace offcenter::internal::falcon
