#include <algorithm>
#include <cctype>
#include <optional>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter {
namespace {

// Bits of the largest power that the other limits allow: 10^kMaxExponent.
constexpr long kMaxPowerBits = 4L * Rational::kMaxExponent;

bool Consume(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

// Returns whether the sign is a minus.
bool ConsumeSign(std::string_view& text) { return !Consume(text, "+") && Consume(text, "-"); }

std::string_view ConsumeDigits(std::string_view& text, int base) {
  const size_t end = text.find_first_not_of(base == 16 ? "0123456789abcdefABCDEF" : "0123456789");
  const std::string_view digits = text.substr(0, end);
  text.remove_prefix(digits.size());
  return digits;
}

mpq_class IntegerPower(const mpq_class& base, long exponent) {
  mpq_class power;
  mpz_pow_ui(power.get_num_mpz_t(), base.get_num_mpz_t(), std::abs(exponent));
  mpz_pow_ui(power.get_den_mpz_t(), base.get_den_mpz_t(), std::abs(exponent));
  return exponent < 0 ? mpq_class(1 / power) : power;
}

// A decimal or hexadecimal number with no sign in front, and nothing after it.
std::optional<mpq_class> ParseUnsigned(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  const int base = hex ? 16 : 10;
  std::string digits(ConsumeDigits(text, base));
  const std::string_view fraction = Consume(text, ".") ? ConsumeDigits(text, base) : "";
  digits += fraction;
  if (digits.empty()) return std::nullopt;

  Integer exponent;
  if (Consume(text, hex ? "pP" : "eE")) {
    const bool negative = ConsumeSign(text);
    const std::string magnitude(ConsumeDigits(text, 10));
    if (magnitude.empty()) return std::nullopt;
    exponent = Integer(magnitude, 10) * (negative ? -1 : 1);
  }
  if (!text.empty()) return std::nullopt;
  if (abs(exponent) > Rational::kMaxExponent) {
    throw OutOfRange("an exponent may be at most " + std::to_string(Rational::kMaxExponent) + " in size");
  }
  const long shift = exponent.get_si() - static_cast<long>(fraction.size()) * (hex ? 4 : 1);
  return Integer(digits, base) * IntegerPower(hex ? 2 : 10, shift);
}

std::optional<mpq_class> ParseSigned(std::string_view text) {
  const bool negative = ConsumeSign(text);
  std::optional<mpq_class> value = ParseUnsigned(text);
  if (value && negative) *value = -*value;
  return value;
}

std::optional<mpq_class> ExactRoot(const mpq_class& base, const Integer& degree) {
  if (base == 1) return base;
  mpq_class root;
  if (degree > kMaxPowerBits || mpz_root(root.get_num_mpz_t(), base.get_num_mpz_t(), degree.get_ui()) == 0 ||
      mpz_root(root.get_den_mpz_t(), base.get_den_mpz_t(), degree.get_ui()) == 0) {
    return std::nullopt;
  }
  return root;
}

Rational Power(const mpq_class& base, const mpq_class& exponent) {
  if (base == 0) throw ParseError("the base of a power must be positive");
  const size_t bits = std::max(internal::BitLength(base.get_num()), internal::BitLength(base.get_den()));
  if (abs(exponent) > Rational::kMaxExponent || abs(exponent) * bits > kMaxPowerBits) {
    throw OutOfRange("a power may have an exponent of at most " + std::to_string(Rational::kMaxExponent) +
                     " in size, and at most " + std::to_string(kMaxPowerBits) + " bits");
  }
  if (const auto root = ExactRoot(base, exponent.get_den())) {
    return IntegerPower(*root, *root == 1 ? 1 : exponent.get_num().get_si());
  }
  return internal::Nearest53Bits([&](internal::Ball& power, long precision) {
    arb_pow(power, internal::Ball(base, precision), internal::Ball(exponent, precision), precision);
  });
}

}  // namespace

Rational Rational::Parse(std::string_view text) {
  if (text.size() > kMaxDigits) {
    throw OutOfRange("a number may have at most " + std::to_string(kMaxDigits) + " characters");
  }
  std::string_view rest = text;
  const int sign = ConsumeSign(rest) ? -1 : 1;
  const size_t split = rest.find_first_of("/^");
  if (const auto left = ParseUnsigned(rest.substr(0, split))) {
    if (split == std::string_view::npos) return sign * *left;
    if (const auto right = ParseSigned(rest.substr(split + 1))) {
      if (rest[split] == '^') return sign * Power(*left, *right).mpq();
      if (*right == 0) throw ParseError(internal::Quoted(text) + " divides by zero");
      return sign * *left / *right;
    }
  }
  throw ParseError(internal::Quoted(text) +
                   " is not a finite number; write it like 3.19, 1e-3, -1/3, 0x1.8p+1 or 2^38.2");
}

}  // namespace offcenter
