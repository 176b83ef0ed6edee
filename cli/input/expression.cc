#include "offcenter/cli/input/expression.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "offcenter/cli/input/calls.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/number.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

template <typename Predicate>
std::string_view TakeWhile(std::string_view& text, Predicate predicate) {
  const std::string_view taken =
      text.substr(0, std::find_if_not(text.begin(), text.end(), predicate) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

void SkipSpaces(std::string_view& text) {
  TakeWhile(text, [](char c) { return c == ' '; });
}

bool Take(std::string_view& text, std::string_view symbol) {
  SkipSpaces(text);
  if (!text.starts_with(symbol)) return false;
  text.remove_prefix(symbol.size());
  SkipSpaces(text);
  return true;
}

constexpr std::string_view kMagmaVariable = "$.1";

bool StartsWithName(std::string_view text) {
  return !text.empty() && (IsLetter(text.front()) || text.front() == '$');
}

std::string_view TakeName(std::string_view& text) {
  if (text.starts_with('$'))
    return TakeWhile(text, [](char c) { return c == '$' || c == '.' || IsDigit(c); });
  return TakeWhile(text, [](char c) { return IsLetter(c) || IsDigit(c); });
}

// Finds the end of an unsigned number. Whether it is well formed is settled when it is converted.
std::string_view TakeCoefficient(std::string_view& text) {
  const auto digit_at = [&](size_t i) { return i < text.size() && IsDigit(text[i]); };
  const bool hex = text.size() > 2 && text.starts_with("0x") && (digit_at(2) || IsLetter(text[2]));
  size_t end = hex ? 2 : 0;
  while (end < text.size()) {
    const char c = text[end];
    const bool marks_exponent = end > 0 && (hex ? c == 'p' || c == 'P' : c == 'e' || c == 'E');
    if (marks_exponent && digit_at(end + 2) && (text[end + 1] == '+' || text[end + 1] == '-')) {
      end += 2;
    } else if (IsDigit(c) || c == '.' || (hex && IsLetter(c)) ||
               (end > 0 && (marks_exponent || c == '/' || c == '^') && digit_at(end + 1))) {
      ++end;
    } else {
      break;
    }
  }
  const std::string_view coefficient = text.substr(0, end);
  text.remove_prefix(end);
  return coefficient;
}

[[noreturn]] void Refuse(std::string_view at) {
  throw ParseError("expected a polynomial like 4*x^7 - 25*x^6 + 12, found " +
                   (at.empty() ? "its end" : Quoted(at)));
}

// As NumPy prints a power.
std::string TakeSuperscripts(std::string_view& text) {
  constexpr std::string_view kRaised[] = {"\u2070", "\u00b9", "\u00b2", "\u00b3", "\u2074",
                                          "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
  std::string digits;
  for (;;) {
    const auto* raised =
        std::ranges::find_if(kRaised, [&](std::string_view digit) { return text.starts_with(digit); });
    if (raised == std::end(kRaised)) return digits;
    digits += static_cast<char>('0' + (raised - kRaised));
    text.remove_prefix(raised->size());
  }
}

size_t TakePower(std::string_view& text) {
  std::string digits = TakeSuperscripts(text);
  if (digits.empty()) {
    if (!Take(text, "^") && !Take(text, "**")) return 1;
    digits = TakeWhile(text, IsDigit);
  }
  if (digits.empty()) Refuse(text);
  size_t power = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), power).ec != std::errc() ||
      power >= kMaxInputDegree) {
    throw ParseError("the power " + Quoted(digits) + " is too high: N may be at most " +
                     std::to_string(kMaxInputDegree));
  }
  return power;
}

Term TakeTerm(std::string_view& text, bool negative) {
  const std::string_view start = text;
  Term term{negative, TakeCoefficient(text), {}, {}, 0};
  const bool star = !term.coefficient.empty() && (Take(text, "*") || Take(text, "\u00b7"));
  if (!StartsWithName(text)) {
    if (star || term.coefficient.empty()) Refuse(start);
    return term;
  }
  term.variable = TakeName(text);
  if (!IsVariable(term.variable)) Refuse(start);
  if (term.coefficient.empty()) {
    term.coefficient = "1";
  } else if (!star && ((term.variable != "x" && term.variable != "X") ||
                       term.coefficient.find_first_of("/^") != std::string_view::npos)) {
    Refuse(start);  // 5t may be a slip of the hand, and 1/2x has two readings
  }
  term.power = TakePower(text);
  if (Take(text, "/")) {
    term.divisor = TakeWhile(text, IsDigit);
    if (term.divisor.empty() || term.coefficient.find_first_of("/^") != std::string_view::npos) Refuse(start);
  }
  return term;
}

}  // namespace

bool IsVariable(std::string_view name) {
  if (name == kMagmaVariable) return true;
  if (name.starts_with("zeta")) return std::all_of(name.begin() + 4, name.end(), IsDigit);
  if (name.ends_with("bar")) name.remove_suffix(3);
  return name.size() == 1 && std::string_view("xXyYzZtTaw").find(name.front()) != std::string_view::npos;
}

bool HasVariable(std::string_view text) {
  if (text == "n/a") return false;
  if (StartsWithPolynomialCall(text)) return true;
  while (!text.empty()) {
    if (StartsWithName(text)) {
      if (IsVariable(TakeName(text))) return true;
    } else if (TakeCoefficient(text).empty()) {
      text.remove_prefix(1);
    }
  }
  return false;
}

std::vector<Term> ParseExpression(std::string_view text) {
  std::vector<Term> terms;
  do {
    const bool plus = Take(text, "+");
    const bool minus = Take(text, "-");  // "+ -3*x" is what a loop over the coefficients prints
    if (!plus && !minus && !terms.empty()) Refuse(text);
    if (terms.size() == kMaxInputDegree) {
      throw ParseError("a polynomial may have at most " + std::to_string(kMaxInputDegree) + " terms");
    }
    terms.push_back(TakeTerm(text, minus));
    SkipSpaces(text);
  } while (!text.empty());
  return terms;
}

}  // namespace offcenter::cli
