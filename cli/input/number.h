// Numbers as they were written, in a form that costs no allocation.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

struct Number {
  enum class Form : uint8_t {
    kOther,    // anything else: a long number, a fraction, a polynomial, a word
    kInteger,  // ±digits
    kDecimal,  // ±digits·10^exponent, written with a point or an exponent
    kBinary,   // a floating-point value: `digits` holds a double's bits, `exponent` the original precision
  };

  uint64_t digits = 0;
  int32_t exponent = 0;
  bool negative = false;
  Form form = Form::kOther;
};

// Reads up to 19 significant digits, with an exponent of up to three.
Number ScanNumber(std::string_view text);

// Nothing unless it is a plain integer below 2^63 in size.
inline std::optional<int64_t> ToWord(const Number& number) {
  if (number.form != Number::Form::kInteger || number.digits > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(number.negative ? 0 - number.digits : number.digits);
}

// The form must not be kOther.
Rational ExactValue(const Number& number);

struct Approximation {
  double value;  // within one part in 2^51
  bool exact;
};

// Nothing if that takes more than a few operations.
std::optional<Approximation> Approximate(const Number& number);

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
inline bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// A modulus in a flag, such as 12289, 2^32 or 2^64-2^32+1. Throws InvalidArgument unless it is a positive
// integer.
Integer ParseModulus(std::string_view text);

}  // namespace offcenter::cli
