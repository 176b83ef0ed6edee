#include "offcenter/peikert/trapdoor/key_fields.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "offcenter/formats/text.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

// Room for a coefficient at its limit, in any notation.
constexpr size_t kMaxNumberLength = 200;
constexpr size_t kMaxExponentLength = 4;
constexpr size_t kMaxPolynomialLength = 65536;
constexpr size_t kMatrixDepth = 4;  // with the list of moduli
constexpr const char* kParametersField = "preimage_parameters";

enum class Type { kNumber, kNumbers, kPolynomial, kMatrix, kText, kRational };

constexpr std::pair<std::string_view, Type> kKnownFields[] = {
    {"q", Type::kNumbers},    {"base", Type::kNumber},         {"singular_bound", Type::kNumber},
    {"f", Type::kPolynomial}, {"g", Type::kPolynomial},        {"F", Type::kPolynomial},
    {"G", Type::kPolynomial}, {"h", Type::kPolynomial},        {"A", Type::kMatrix},
    {"R", Type::kMatrix},     {kParametersField, Type::kText}, {"drop", Type::kNumber},
    {"order", Type::kText},   {"tag_bound", Type::kRational},  {"shape", Type::kNumbers}};

std::string Expected(Type type) {
  constexpr const char* kExpected[] = {"an integer",
                                       "an integer",
                                       "an array of integers",
                                       "a list of rows, each a list of polynomials, each a list of integers",
                                       "text",
                                       "a number"};
  return std::string("must be ") + kExpected[static_cast<int>(type)];
}

std::string AboutField(const std::string& name, const std::string& what) {
  return "the key's field \"" + name + "\" " + what;
}

std::string_view WithoutBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

}  // namespace

// It listens to the parser's events, because a parsed document would take many times the memory, and round
// integers past 64 bits to doubles.
class KeyFields::Events final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Events(std::string_view text, std::map<std::string, Field>& fields) : text_(text), fields_(fields) {}

  bool null() override { return Other(); }
  bool boolean(bool) override { return Other(); }
  bool binary(binary_t&) override { return Other(); }
  bool string(std::string& text) override {
    if (field_ == nullptr || (type_ != Type::kText && type_ != Type::kRational) || lists() > 0)
      return Other();
    field_->text = text;
    return true;
  }

  bool number_integer(int64_t value) override {
    if (field_ == nullptr) return Other();
    if (type_ == Type::kRational) return AddText(std::to_string(value));
    return type_ == Type::kPolynomial ? AddInteger(static_cast<long>(value)) : AddWord(value);
  }
  bool number_unsigned(uint64_t value) override {
    return value <= INT64_MAX ? number_integer(static_cast<int64_t>(value))
                              : Add(static_cast<unsigned long>(value));
  }
  bool number_float(double /*nearest*/, const std::string& given) override {
    if (field_ == nullptr) return Other();
    const size_t exponent = std::min(given.find_first_of("eE"), given.size());
    if (given.size() > kMaxNumberLength || given.size() - exponent > kMaxExponentLength + 1)
      return Fault<OutOfRange>("has a number with too many digits");
    // The parser has put the locale's decimal mark in place of the point.
    std::string text = given;
    std::ranges::replace(text, ',', '.');
    if (type_ == Type::kRational) return AddText(text);
    const Rational value = Rational::Parse(text);
    return value.IsInteger() ? Add(value.numerator()) : Other();
  }

  bool start_object(size_t) override { return (depth_ == 0 || Other()) && Enter(); }
  bool end_object() override {
    --depth_;
    return true;
  }

  bool start_array(size_t) override {
    const size_t deepest = field_ == nullptr                                       ? 0
                           : type_ == Type::kPolynomial || type_ == Type::kNumbers ? 1
                           : type_ != Type::kMatrix                                ? 0
                           : field_->words.empty()                                 ? kMatrixDepth
                                                                                   : field_->shape.size();
    if (depth_ == 0 || lists() >= deepest) return Other() && Enter();
    ++counts_[lists()];
    counts_[lists() + 1] = 0;
    return Enter();
  }
  bool end_array() override {
    --depth_;
    if (field_ == nullptr || type_ == Type::kPolynomial) return true;
    const size_t count = counts_[lists() + 1];
    if (count == 0) return Other();
    const size_t before = std::exchange(field_->shape[lists()], count);
    if (before == 0 || before == count) return true;
    return Fault<ParseError>(
        std::string("has ") +
        (lists() < std::max<size_t>(2, field_->shape.size() - 1) ? "rows" : "polynomials") +
        " of different lengths, " + std::to_string(before) + " and " + std::to_string(count));
  }

  bool key(std::string& name) override {
    if (depth_ > 1) return true;
    const auto* known = std::ranges::find(kKnownFields, name, [](const auto& pair) { return pair.first; });
    field_ = nullptr;
    if (known == std::end(kKnownFields)) return true;
    const auto [place, is_new] = fields_.try_emplace(name);
    if (!is_new) {
      place->second.fault =
          std::make_exception_ptr(ParseError("the key has the field \"" + name + "\" twice"));
      return true;
    }
    name_ = name;
    type_ = known->second;
    field_ = &place->second;
    return true;
  }

  // The parser's own message quotes the text.
  bool parse_error(size_t position, const std::string&, const nlohmann::json::exception& error) override {
    constexpr int kNumberOverflow = 406;
    const std::string place = LineAndColumn(text_, std::max<size_t>(position, 1) - 1);
    if (error.id == kNumberOverflow) throw OutOfRange("the key has too large a number at " + place);
    if (position > text_.size()) throw ParseError("the key's JSON ends too early, at " + place);
    throw ParseError("the key is not valid JSON at " + place);
  }

 private:
  // How many lists of the field lie around the value in hand.
  size_t lists() const { return depth_ - 1; }

  // The rest of the field is then passed over.
  template <typename Kind>
  bool Fault(const std::string& what) {
    *field_ = {};
    std::exchange(field_, nullptr)->fault = std::make_exception_ptr(Kind(AboutField(name_, what)));
    return true;
  }

  // For a value that no known field has in this place.
  bool Other() {
    if (depth_ == 0) throw ParseError("a key in JSON is an object, such as {\"q\": 12289, ...}");
    return field_ == nullptr || Fault<ParseError>(Expected(type_));
  }

  bool Enter() {
    if (++depth_ <= kMaxDepth) return true;
    throw OutOfRange("the key's JSON is nested more than " + std::to_string(kMaxDepth) + " deep");
  }

  bool Add(const Integer& value) {
    if (field_ == nullptr || value.fits_slong_p()) return number_integer(value.get_si());
    if (type_ == Type::kPolynomial) return AddInteger(value);
    return Fault<OutOfRange>(name_ == "q" ? "has more than 63 bits; q must be from 2 to 2^62"
                                          : "has a number of more than 63 bits");
  }

  bool AddInteger(const Integer& value) {
    if (lists() != 1) return Other();
    if (field_->integers.size() == kMaxPolynomialLength)
      return Fault<OutOfRange>("has more than " + std::to_string(kMaxPolynomialLength) + " coefficients");
    field_->integers.push_back(value);
    return true;
  }

  bool AddText(std::string text) { return string(text); }

  bool AddWord(int64_t value) {
    if (field_->words.empty()) field_->shape.resize(lists());
    if (type_ == Type::kText || lists() != field_->shape.size() || (type_ == Type::kMatrix && lists() < 2))
      return Other();
    if (field_->words.size() == PolyMatrix::kMaxCoefficients)
      return Fault<OutOfRange>("has more than 2^27 coefficients");
    ++counts_[lists()];
    field_->words.push_back(value);
    return true;
  }

  std::string_view text_;
  std::map<std::string, Field>& fields_;
  size_t depth_ = 0;
  Field* field_ = nullptr;  // the one in hand, if it is known and sound so far
  std::string name_;
  Type type_ = Type::kNumber;
  std::array<size_t, kMatrixDepth + 1> counts_ = {};  // of the items so far in each open list, from index 1
};

bool StartsAsJson(std::string_view bytes) {
  internal::WipedString storage;
  std::string_view text = WithoutBlanks(DecodeText(bytes.substr(0, size_t{1} << 20), storage));
  if (!text.starts_with('{')) return false;
  text = WithoutBlanks(text.substr(1));
  return text.empty() || text.front() == '"' || text.front() == '}';
}

KeyFields::KeyFields(std::string_view bytes) : bytes_(bytes.size()) {
  if (bytes.size() > kMaxBytes) throw OutOfRange("a key has at most 2 GiB");
  internal::WipedString storage;
  const std::string_view text = DecodeText(bytes, storage);
  // The parser would take a zero byte for the end.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw ParseError("expected JSON in UTF-8, or with a byte-order mark, found a zero byte at " +
                     LineAndColumn(text, zero));
  }
  Events events(text, fields_);
  nlohmann::json::sax_parse(text.begin(), text.end(), &events);
}

const KeyFields::Field& KeyFields::Get(const std::string& name) const {
  if (!Has(name)) throw ParseError("the key has no field \"" + name + '"');
  const Field& field = fields_.at(name);
  if (field.fault) std::rethrow_exception(field.fault);
  return field;
}

void KeyFields::RequireSound(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    if (Has(name)) Get(name);
  }
}

int64_t KeyFields::Number(const std::string& name) const {
  const Field& field = Get(name);
  if (!field.shape.empty()) throw ParseError(AboutField(name, Expected(Type::kNumber)));
  return field.words[0];
}

std::vector<int64_t> KeyFields::Numbers(const std::string& name) const {
  const Field& field = Get(name);
  return {field.words.begin(), field.words.end()};
}

Polynomial KeyFields::TakePolynomial(const std::string& name) {
  Get(name);
  return std::move(fields_.extract(name).mapped().integers);
}

PolyMatrix KeyFields::TakeMatrix(const std::string& name, size_t count) {
  const Field& field = Get(name);
  std::span<const size_t> shape = field.shape;
  if (count > 1) {
    if (shape[0] != count || shape.size() < 3)
      throw ParseError(
          AboutField(name, "must be a list of " + std::to_string(count) + " matrices, one for each modulus"));
    shape = shape.subspan(1);
  }
  if (shape.size() > 3) throw ParseError(AboutField(name, Expected(Type::kMatrix)));
  PolyMatrix matrix(count * shape[0], shape[1], shape.size() == 3 ? shape[2] : 1, field.words);
  fields_.erase(name);
  return matrix;
}

PreimageParameters KeyFields::Parameters() const {
  return PreimageParameters::Parse(Has(kParametersField) ? Get(kParametersField).text : "");
}

std::string ParametersField(const PreimageParameters& parameters) {
  const std::string text = parameters.ToString();
  return text.empty() ? "" : std::string(", \"") + kParametersField + "\": \"" + text + '"';
}

}  // namespace offcenter::internal
