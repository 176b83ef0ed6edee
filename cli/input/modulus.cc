#include "offcenter/cli/input/modulus.h"

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/number.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {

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
