#include "offcenter/cli/input/calls.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "offcenter/cli/input/expression.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

constexpr std::string_view kWrappers[] = {
    "array",           "Array",  "tensor", "vector", "Vector",  "Vecsmall", "matrix",  "Matrix",
    "ImmutableMatrix", "Mat",    "list",   "mpz",    "int8",    "int16",    "int32",   "int64",
    "uint8",           "uint16", "uint32", "uint64", "float64", "Integer",  "Decimal", "c"};
constexpr std::string_view kDomains[] = {"domain='ZZ'", "domain='QQ'", "domain='RR'",
                                         "domain=ZZ",   "domain=QQ",   "domain=RR"};

std::string_view WithoutModule(std::string_view name) {
  for (const std::string_view module : {"np.", "numpy."}) {
    if (name.starts_with(module)) name.remove_prefix(module.size());
  }
  return name;
}

std::vector<std::string_view> Arguments(std::string_view list) {
  std::vector<std::string_view> arguments;
  for (size_t start = 0; start <= list.size();) {
    const size_t end = std::min(list.find(',', start), list.size());
    std::string_view argument = list.substr(start, end - start);
    while (argument.starts_with(' ')) argument.remove_prefix(1);
    while (argument.ends_with(' ')) argument.remove_suffix(1);
    arguments.push_back(argument);
    start = end + 1;
  }
  return arguments;
}

void RequireVariable(std::string_view polynomial, std::string_view variable) {
  for (const Term& term : ParseExpression(polynomial)) {
    if (!term.variable.empty() && term.variable != variable) {
      throw ParseError("there are two variables, " + std::string(term.variable) + " and " + Quoted(variable) +
                       "; use one");
    }
  }
}

BarePolynomial FromMod(std::string_view list) {
  const std::vector<std::string_view> arguments = Arguments(list);
  if (arguments.size() != 2 || list.find('(') != std::string_view::npos)
    throw ParseError("expected Mod(POLYNOMIAL, x^N + 1), found " + Quoted("Mod(" + std::string(list) + ")"));
  std::vector<Term> modulus = ParseExpression(arguments[1]);
  std::ranges::sort(modulus, {}, &Term::power);
  const auto is_one = [](const Term& term) {
    return !term.negative && term.coefficient == "1" && term.divisor.empty();
  };
  if (modulus.size() != 2 || !std::ranges::all_of(modulus, is_one) || modulus[0].power != 0 ||
      !std::has_single_bit(modulus[1].power)) {
    throw ParseError("expected the modulus x^N + 1, for a power of two N, found " + Quoted(arguments[1]));
  }
  RequireVariable(arguments[0], modulus[1].variable);
  return {arguments[0], modulus[1].power};
}

BarePolynomial FromPoly(std::string_view list) {
  const std::vector<std::string_view> arguments = Arguments(list);
  const size_t plain = arguments.size() - std::ranges::count(kDomains, arguments.back());
  if (plain != 1 && (plain != 2 || !IsVariable(arguments[1]))) {
    throw ParseError("expected one variable and the domain ZZ, QQ or RR in Poly(...), found " +
                     Quoted(arguments[plain == 0 ? 0 : plain - 1]));
  }
  if (plain == 2) RequireVariable(arguments[0], arguments[1]);
  return {arguments[0], std::nullopt};
}

}  // namespace

bool IsWrapper(std::string_view name) {
  return std::ranges::find(kWrappers, WithoutModule(name)) != std::end(kWrappers);
}

bool IsPolynomialCall(std::string_view name) { return name == "Mod" || name == "Poly"; }

bool StartsWithPolynomialCall(std::string_view text) {
  return text.starts_with("Mod(") || text.starts_with("Poly(");
}

BarePolynomial WithoutCall(std::string_view text) {
  if (!StartsWithPolynomialCall(text)) return {text, std::nullopt};
  const size_t open = text.find('(');
  size_t close = open + 1;
  for (int depth = 1; close < text.size(); ++close) {
    depth += static_cast<int>(text[close] == '(') - static_cast<int>(text[close] == ')');
    if (depth == 0) break;
  }
  const BarePolynomial bare =
      (text.front() == 'M' ? FromMod : FromPoly)(text.substr(open + 1, close - open - 1));
  if (close + 1 < text.size())
    throw ParseError("expected nothing after " + Quoted(text.substr(0, close + 1)) + ", found " +
                     Quoted(text.substr(close + 1)));
  if (close == text.size()) throw ParseError("expected ')' after " + Quoted(text) + ", found nothing");
  return bare;
}

}  // namespace offcenter::cli
