#include "offcenter/peikert/key_json/reader.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "offcenter/formats/text.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

// Room for a coefficient at its limit, in any notation.
constexpr size_t kMaxNumberLength = 200;
constexpr size_t kMaxExponentLength = 4;
constexpr const char* kParametersField = "preimage_parameters";

}  // namespace

// It listens to the parser's events, because a parsed document would take many times the memory, and round
// integers past 64 bits to doubles.
class KeyJsonReader::Events final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Events(std::string_view text, KeyJsonReader& reader) : text_(text), reader_(reader) {}

  bool null() override { return Skip(); }
  bool boolean(bool) override { return Skip(); }
  bool string(std::string& text) override {
    if (!std::exchange(awaits_parameters_, false)) return Skip();
    reader_.parameters_ = PreimageParameters::Parse(text);
    return true;
  }
  bool binary(binary_t&) override { return Skip(); }

  bool number_integer(int64_t value) override {
    if (!is_known_) return Skip();
    reader_.AddWord(depth_ - 1, value);
    return true;
  }
  bool number_unsigned(uint64_t value) override {
    if (value <= INT64_MAX) return number_integer(static_cast<int64_t>(value));
    return is_known_ ? Add(static_cast<unsigned long>(value)) : Skip();
  }
  bool number_float(double nearest, const std::string& text) override {
    return is_known_ ? Add(Exact(nearest, text)) : Skip();
  }

  bool start_object(size_t) override { return (depth_ == 0 || Skip()) && Enter(); }
  bool end_object() override {
    --depth_;
    return true;
  }

  bool start_array(size_t) override {
    if (!is_known_) return Skip() && Enter();
    reader_.StartList(depth_ - 1);
    return Enter();
  }
  bool end_array() override {
    --depth_;
    if (is_known_) reader_.EndList(depth_ - 1);
    return true;
  }

  bool key(std::string& name) override {
    if (depth_ > 1) return true;
    if (known_.contains(name)) throw ParseError("the key has the field \"" + name + "\" twice");
    is_known_ = reader_.StartField(name);
    awaits_parameters_ = name == kParametersField;
    if (is_known_ || awaits_parameters_) reader_.name_ = *known_.insert(name).first;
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
  // Passes over a value, unless it stands where a known field needs something else.
  bool Skip() const {
    if (depth_ == 0) throw ParseError("a key in JSON is an object, such as {\"q\": 12289, ...}");
    if (awaits_parameters_) throw ParseError(reader_.FieldName() + " must be text");
    if (is_known_) reader_.Refuse();
    return true;
  }

  bool Enter() {
    if (++depth_ <= kMaxDepth) return true;
    throw OutOfRange("the key's JSON is nested more than " + std::to_string(kMaxDepth) + " deep");
  }

  bool Add(const Integer& value) {
    if (value.fits_slong_p()) return number_integer(value.get_si());
    reader_.AddLong(depth_ - 1, value);
    return true;
  }

  Integer Exact(double nearest, std::string text) const {
    const size_t exponent = std::min(text.find_first_of("eE"), text.size());
    if (text.size() > kMaxNumberLength || text.size() - exponent > kMaxExponentLength + 1)
      reader_.RefuseDigits(nearest);
    // The parser has put the locale's decimal mark in place of the point.
    std::ranges::replace(text, ',', '.');
    const Rational value = Rational::Parse(text);
    if (!value.IsInteger()) reader_.Refuse();
    return value.numerator();
  }

  std::string_view text_;
  KeyJsonReader& reader_;
  std::set<std::string> known_;  // the fields so far
  bool is_known_ = false;        // the field in hand
  bool awaits_parameters_ = false;
  size_t depth_ = 0;
};

void KeyJsonReader::Read(std::string_view bytes) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  // The parser would take a zero byte for the end.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw ParseError("expected JSON in UTF-8, or with a byte-order mark, found a zero byte at " +
                     LineAndColumn(text, zero));
  }
  Events events(text, *this);
  nlohmann::json::sax_parse(text.begin(), text.end(), &events);
}

void KeyJsonReader::Refuse() const { throw ParseError(FieldName() + " must be " + Expected()); }

std::string ParametersField(const PreimageParameters& parameters) {
  const std::string text = parameters.ToString();
  return text.empty() ? "" : std::string(", \"") + kParametersField + "\": \"" + text + '"';
}

void RefuseMissingField(const std::string& name) {
  throw ParseError("the key has no field \"" + name + "\"");
}

}  // namespace offcenter::internal
