#include "offcenter/cli/input/number.h"

#include <array>
#include <bit>
#include <cstdlib>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

// 10^22 is the last power of ten that a double holds.
constexpr int kMaxExactPower = 22;

template <typename T>
constexpr std::array<T, kMaxExactPower + 1> Powers(T base) {
  std::array<T, kMaxExactPower + 1> powers{1};
  for (int i = 1; i <= kMaxExactPower; ++i) powers[i] = powers[i - 1] * base;
  return powers;
}

constexpr auto kPowersOfFive = Powers<uint64_t>(5);
constexpr auto kPowersOfTen = Powers<double>(10);
constexpr auto kPowersOfHalf = Powers<double>(0.5);

// Stops early, in front of a digit, if another one might overflow.
int ScanDigits(const char*& next, const char* end, uint64_t& value) {
  constexpr uint64_t kFull = 1'000'000'000'000'000'000;
  const char* const start = next;
  for (; next != end && IsDigit(*next) && value < kFull; ++next) value = value * 10 + (*next - '0');
  return static_cast<int>(next - start);
}

bool ScanSign(const char*& next, const char* end) {
  if (next == end) return false;
  const bool negative = *next == '-';
  next += static_cast<int>(negative || *next == '+');
  return negative;
}

}  // namespace

Number ScanNumber(std::string_view text) {
  if (text.size() > 64) return {};
  const char* next = text.data();
  const char* const end = next + text.size();
  const bool negative = ScanSign(next, end);
  uint64_t digits = 0;
  const int whole = ScanDigits(next, end, digits);
  if (next == end) return whole == 0 ? Number{} : Number{digits, 0, negative, Number::Form::kInteger};

  int places = 0;
  if (*next == '.') places = ScanDigits(++next, end, digits);
  if (whole + places == 0) return {};
  int exponent = 0;
  if (next != end && (*next == 'e' || *next == 'E')) {
    const bool down = ScanSign(++next, end);
    uint64_t magnitude = 0;
    if (ScanDigits(next, end, magnitude) == 0 || magnitude > 999) return {};
    exponent = static_cast<int>(magnitude) * (down ? -1 : 1);
  }
  return next == end ? Number{digits, exponent - places, negative, Number::Form::kDecimal} : Number{};
}

Rational ExactValue(const Number& number) {
  if (number.form == Number::Form::kBinary) return std::bit_cast<double>(number.digits);
  Integer digits(static_cast<unsigned long>(number.digits));
  if (number.negative) digits = -digits;
  if (number.exponent == 0) return digits;
  Integer scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(number.exponent));
  return number.exponent > 0 ? Rational(digits * scale) : Rational(digits, scale);
}

std::optional<Approximation> Approximate(const Number& number) {
  if (number.form == Number::Form::kBinary) return Approximation{std::bit_cast<double>(number.digits), true};
  const int places = -number.exponent;
  if (number.form == Number::Form::kOther || places < 0 || places > kMaxExactPower) return std::nullopt;
  const double sign = number.negative && number.digits != 0 ? -1 : 1;
  const uint64_t quotient = number.digits / kPowersOfFive[places];
  if (quotient * kPowersOfFive[places] == number.digits && quotient <= uint64_t{1} << 53) {
    return Approximation{sign * static_cast<double>(quotient) * kPowersOfHalf[places], true};
  }
  // Two roundings, of at most one part in 2^53 each.
  return Approximation{sign * static_cast<double>(number.digits) / kPowersOfTen[places], false};
}

Integer ParseModulus(std::string_view text) {
  Integer sum;
  for (size_t start = 0, end = 1; start < text.size(); ++end) {
    const bool sign = end < text.size() && (text[end] == '+' || text[end] == '-') && IsDigit(text[end - 1]);
    if (end < text.size() && !sign) continue;
    const bool negative = text[start] == '-';
    if (negative || text[start] == '+') ++start;
    const std::string_view term = text.substr(start, end - start);
    const Rational value = Rational::Parse(term);
    // A power such as 2^61.5 is rounded, and may then look like an integer.
    if (!value.IsInteger() || (term.find('^') != term.npos && term.find_first_of("./") != term.npos))
      throw InvalidArgument(Quoted(text) + " is not an integer");
    sum += negative ? Integer(-value.numerator()) : value.numerator();
    start = end;
  }
  if (sum < 1) throw InvalidArgument("a modulus must be a positive integer, got " + Quoted(text));
  return sum;
}

}  // namespace offcenter::cli
