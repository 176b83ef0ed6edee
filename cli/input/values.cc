// Document's conversions of fields to exact values.
#include <algorithm>
#include <utility>

#include "offcenter/cli/input/calls.h"
#include "offcenter/cli/input/document.h"
#include "offcenter/cli/input/expression.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

// printf's %g, the coarsest usual format, keeps every digit of an integer below this.
constexpr long kNeverRounded = 1000000;

// Whether an integer that was written with a decimal point can have lost digits on the way.
bool MayBeRounded(std::string_view text, const Integer& value) {
  const size_t point = text.find('.');
  if (point == std::string_view::npos || text.find('^') != std::string_view::npos ||
      abs(value) < kNeverRounded)
    return false;
  if (abs(value) >= Integer(1) << 53) return true;
  const size_t marker = text.find_first_of("eE");
  if (marker == std::string_view::npos || text.find_first_of("xX") != std::string_view::npos) return false;
  const Number exponent = ScanNumber(text.substr(marker + 1));
  return !exponent.negative && exponent.digits > marker - point - 1;
}

std::string Shown(std::string_view text, const Number& number, const Rational& value) {
  return number.form == Number::Form::kBinary ? value.ToDecimal(17) : Quoted(text);
}

void Negate(Integer& value) { value = -value; }
void Negate(Rational& value) { value = -value.mpq(); }

}  // namespace

Rational Document::Parse(std::string_view text, Place place) {
  if (std::any_of(text.begin(), text.end(), [](char c) { return static_cast<uint8_t>(c) >= 0x80; }))
    file_.Unexpected(place, "a number", "characters outside ASCII in " + Quoted(text));
  try {
    return Rational::Parse(text);
  } catch (const InvalidArgument& error) {
    file_.Refuse(place, error.what());
  }
}

Rational Document::Value(std::string_view text, const Number& number, Place place) {
  Rational value = number.form == Number::Form::kOther ? Parse(text, place) : ExactValue(number);
  held_bytes_ += 8 * (mpz_size(value.numerator().get_mpz_t()) + mpz_size(value.denominator().get_mpz_t()));
  if (held_bytes_ > kMaxValueBytes) {
    file_.Refuse(place, "the numbers may take at most " + std::to_string(kMaxValueBytes) + " bytes in all");
  }
  return value;
}

void Document::Convert(std::string_view text, const Number& number, Place place, Rational& out) {
  out = Value(text, number, place);
  if (guards_integers_ && out.IsInteger()) RequireUnrounded(text, number, place, out.numerator());
}

void Document::Convert(std::string_view text, const Number& number, Place place, Integer& out) {
  if (number.form == Number::Form::kInteger) {
    out = static_cast<unsigned long>(number.digits);
    if (number.negative) out = -out;
  } else {
    const Rational value = Value(text, number, place);
    if (!value.IsInteger()) file_.Refuse(place, Shown(text, number, value) + " is not an integer");
    out = value.numerator();
  }
  RequireUnrounded(text, number, place, out);
}

void Document::RequireUnrounded(std::string_view text, const Number& number, Place place,
                                const Integer& value) {
  if (number.form == Number::Form::kInteger) {
    any_plain_integer_ = true;
  } else {
    const bool binary = number.form == Number::Form::kBinary;
    const bool power =
        text.find('^') != std::string_view::npos && text.find_first_of("./") != std::string_view::npos;
    if (power || (binary ? abs(value) >= Integer(1) << number.exponent : MayBeRounded(text, value))) {
      file_.Refuse(place, Shown(text, number, value) +
                              " may have been rounded; save integers as integers, with all their digits");
    }
    if (text.ends_with(".000") && value != 0 && abs(value) < 1000) thousand_ = place;
  }
  if (thousand_.line != 0 && any_plain_integer_) {
    file_.Refuse(thousand_,
                 "a number ends in .000 while others have no point, so the point may group "
                 "thousands; write integers with digits alone");
  }
}

void Document::Convert(const Row& row, const Field& field, Integer& out) {
  Convert(row.Text(field), field.number, field.place, out);
}

void Document::Convert(const Row& row, const Field& field, Rational& out) {
  Convert(row.Text(field), field.number, field.place, out);
}

bool Document::ToWords(const Row& row, std::span<int64_t> out) {
  if (thousand_.line != 0) return false;
  for (size_t i = 0; i < row.size(); ++i) {
    const std::optional<int64_t> word = ToWord(row.fields[i].number);
    if (!word) return false;
    out[i] = *word;
  }
  return any_plain_integer_ = true;
}

template <typename T>
void Document::Expand(std::string_view text, Place place, std::vector<T>& out) {
  std::vector<Term> terms;
  BarePolynomial bare;
  try {
    bare = WithoutCall(text);
    terms = ParseExpression(bare.text);
  } catch (const ParseError& error) {
    file_.Refuse(place, error.what());
  }
  if (bare.ring_degree &&
      std::exchange(ring_degree_, bare.ring_degree).value_or(*bare.ring_degree) != *bare.ring_degree) {
    file_.Refuse(place, "the polynomials have different moduli; give them all in one ring");
  }
  size_t size = bare.ring_degree.value_or(0);
  for (const Term& term : terms) size = std::max(size, term.power + 1);
  Reserve(place.line, size);
  out.assign(size, T());
  std::vector<bool> seen(size);
  for (const Term& term : terms) {
    if (variable_.empty()) variable_ = term.variable;
    if (!term.variable.empty() && term.variable != variable_) {
      file_.Refuse(place, "there are two variables, " + variable_ + " and " + std::string(term.variable) +
                              "; use one");
    }
    // No program prints a power twice, but a list such as "x -1 -2" would pass for such a sum.
    if (seen[term.power]) {
      file_.Refuse(place, "the power " + std::to_string(term.power) + " occurs twice; collect its terms");
    }
    seen[term.power] = true;
    std::string coefficient(term.coefficient);
    if (!term.divisor.empty()) coefficient.append("/").append(term.divisor);
    Convert(coefficient, ScanNumber(coefficient), place, out[term.power]);
    if (term.negative) Negate(out[term.power]);
  }
}

template <typename T>
bool Document::ToPolynomial(const Row& row, const Field& field, std::vector<T>& out) {
  if (field.number.form == Number::Form::kOther && HasVariable(row.Text(field))) {
    Expand(row.Text(field), field.place, out);
    return true;
  }
  Reserve(field.place.line, 1);
  out.resize(1);
  Convert(row, field, out[0]);
  return false;
}

template <typename T>
bool Document::ToPolynomial(const Row& row, std::vector<T>& out) {
  if (HasPolynomial(row)) {
    std::string text;
    for (const Field& field : row.fields) {
      if (field.separator != 0) text += field.separator;
      text += row.Text(field);
    }
    Expand(text, row.place(), out);
    return true;
  }
  RequirePlainList(row);
  const std::optional<uint64_t> announced = AnnouncedLength(row);
  if (announced) RequireAnnouncedLength(row.line, *announced, row.size() - 1);
  const size_t first = announced ? 1 : 0;
  Reserve(row.line, row.size() - first);
  out.resize(row.size() - first);
  for (size_t i = 0; i < out.size(); ++i) Convert(row, row.fields[first + i], out[i]);
  return announced.has_value();
}

template bool Document::ToPolynomial(const Row&, std::vector<Integer>&);
template bool Document::ToPolynomial(const Row&, std::vector<Rational>&);
template bool Document::ToPolynomial(const Row&, const Field&, std::vector<Integer>&);
template bool Document::ToPolynomial(const Row&, const Field&, std::vector<Rational>&);

}  // namespace offcenter::cli
