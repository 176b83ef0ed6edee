// Exact numbers. A double means that double, and text such as 1.3 or 1/3 means that rational.
#pragma once

#include <gmpxx.h>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace offcenter {

using Integer = mpz_class;

namespace internal {

// GNU C++ counts __int128 as integral, and no call here may cut one short.
template <typename T>
concept WordInteger = std::integral<T> && sizeof(T) <= sizeof(int64_t);
template <typename T>
concept SignedWord = WordInteger<T> && std::signed_integral<T>;

// Of the magnitude; 1 for 0.
inline size_t BitLength(const Integer& value) { return mpz_sizeinbase(value.get_mpz_t(), 2); }

}  // namespace internal

// A finite rational in lowest terms. Unlike mpq_class, it throws where GMP would abort.
class Rational {
 public:
  static constexpr int kMaxDigits = 100000;    // in one number's text
  static constexpr int kMaxExponent = 100000;  // in magnitude, after e, p or ^

  Rational() = default;
  Rational(double value);
  Rational(long double value) = delete;  // it would be rounded to a double unnoticed
  template <internal::WordInteger T>
  Rational(T value) : value_(std::conditional_t<std::signed_integral<T>, long, unsigned long>{value}) {}
  Rational(const Integer& value) : value_(value) {}
  Rational(mpq_class value);
  template <typename T, typename U>
  Rational(const __gmp_expr<T, U>& expression) : Rational(mpq_class(expression)) {}
  Rational(const Integer& numerator, const Integer& denominator);

  // Reads 3.19, 1e-3, -1/3, 0x1.8p+1 or 2^38.2. An irrational power means the nearest number with 53
  // significant bits. Throws ParseError, or OutOfRange past the limits above.
  static Rational Parse(std::string_view text);

  const mpq_class& mpq() const { return value_; }
  const Integer& numerator() const { return value_.get_num(); }
  const Integer& denominator() const { return value_.get_den(); }
  bool IsInteger() const { return denominator() == 1; }
  Integer Floor() const;

  // The nearest double; an infinity if the value is too large for one.
  double ToDouble() const;
  // Exact, as "n" or "n/d".
  std::string ToString() const { return value_.get_str(); }
  // Rounded to `digits` significant decimal digits, for messages.
  std::string ToDecimal(int digits = 6) const;

  friend bool operator==(const Rational& a, const Rational& b) { return a.value_ == b.value_; }

 private:
  mpq_class value_;
};

}  // namespace offcenter
