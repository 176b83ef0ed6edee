// Polynomials written out, such as 4*x^7 - 25*x^6 + 12.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace offcenter::cli {

struct Term {
  bool negative = false;
  std::string_view coefficient;  // "1" where none is written
  std::string_view divisor;      // of x/3; else empty
  std::string_view variable;     // empty in the constant term
  size_t power = 0;
};

// The names are few, so that a mistyped number such as 1O or 12L is not taken for a polynomial.
bool IsVariable(std::string_view name);
bool HasVariable(std::string_view text);

// The terms point into `text`. Throws ParseError.
std::vector<Term> ParseExpression(std::string_view text);

}  // namespace offcenter::cli
