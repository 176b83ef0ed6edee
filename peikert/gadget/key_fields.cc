#include "offcenter/peikert/gadget/key_fields.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {
namespace {

constexpr size_t kMaxDepth = 64;
constexpr size_t kMaxNumberLength = 200;
constexpr size_t kMatrixDepth = 3;

}  // namespace

// It listens to the parser's events, because a parsed document would take many times the memory, and round
// what is written as a float.
class GadgetKeyFields::Reader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Reader(std::string_view text, std::map<std::string, Field>& fields) : text_(text), fields_(fields) {}

  bool null() override { return Skip(); }
  bool boolean(bool) override { return Skip(); }
  bool string(std::string&) override { return Skip(); }
  bool binary(binary_t&) override { return Skip(); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override {
    if (field_ != nullptr && value > INT64_MAX) RefuseSize();
    return Add(static_cast<int64_t>(value));
  }
  bool number_float(double value, const std::string& text) override {
    return field_ == nullptr ? Skip() : Add(Exact(value, text));
  }

  bool start_object(size_t) override { return (depth_ == 0 || Skip()) && Enter(); }
  bool end_object() override { return --depth_, true; }

  bool start_array(size_t) override {
    if (field_ == nullptr) return Skip() && Enter();
    if (!is_matrix_ || depth_ > (field_->values.empty() ? kMatrixDepth : field_->shape.size())) Refuse();
    ++counts_[depth_ - 1];
    counts_[depth_] = 0;
    return Enter();
  }

  bool end_array() override {
    --depth_;
    if (field_ == nullptr) return true;
    if (counts_[depth_] == 0) Refuse();
    size_t& length = field_->shape[depth_ - 1];
    if (length != 0 && length != counts_[depth_]) {
      throw ParseError(Name() + " has " + (depth_ == 2 ? "rows" : "polynomials") + " of different lengths, " +
                       std::to_string(length) + " and " + std::to_string(counts_[depth_]));
    }
    length = counts_[depth_];
    return true;
  }

  bool key(std::string& name) override {
    if (depth_ > 1) return true;
    name_ = name;
    field_ = nullptr;
    is_matrix_ = name == "A" || name == "R";
    if (!is_matrix_ && name != "q" && name != "base" && name != "singular_bound") return true;
    if (fields_.contains(name)) throw ParseError("the key has the field \"" + name + "\" twice");
    field_ = &fields_[name];
    return true;
  }

  // The parser's own message quotes the text, which is secret.
  bool parse_error(size_t position, const std::string&, const nlohmann::json::exception&) override {
    const std::string_view read = text_.substr(0, std::max<size_t>(position, 1) - 1);
    throw ParseError((position > text_.size() ? "the key's JSON ends too early, at line "
                                              : "the key is not valid JSON at line ") +
                     std::to_string(std::ranges::count(read, '\n') + 1) + ", column " +
                     std::to_string(read.size() - read.rfind('\n')));
  }

 private:
  std::string Name() const { return "the key's field \"" + name_ + "\""; }

  [[noreturn]] void Refuse() const {
    throw ParseError(
        Name() + " must be " +
        (is_matrix_ ? "a list of rows, each a list of polynomials, each a list of integers" : "an integer"));
  }
  [[noreturn]] void RefuseSize() const { throw OutOfRange(Name() + " has a number of more than 63 bits"); }

  // Passes over a value, unless it stands where a known field needs something else.
  bool Skip() const {
    if (depth_ == 0) throw ParseError("a key in JSON is an object, such as {\"q\": 12289, ...}");
    if (field_ != nullptr) Refuse();
    return true;
  }

  bool Enter() {
    if (++depth_ <= kMaxDepth) return true;
    throw OutOfRange("the key's JSON is nested more than " + std::to_string(kMaxDepth) + " deep");
  }

  bool Add(int64_t value) {
    if (field_ == nullptr) return Skip();
    const size_t lists = depth_ - 1;
    if (field_->values.empty()) field_->shape.resize(lists);
    if (lists != field_->shape.size() || (is_matrix_ && lists < 2)) Refuse();
    if (field_->values.size() == PolyMatrix::kMaxCoefficients)
      throw OutOfRange(Name() + " has more than 2^27 coefficients");
    ++counts_[lists];
    field_->values.push_back(value);
    return true;
  }

  int64_t Exact(double nearest, std::string text) const {
    if (std::abs(nearest) > 0x1p63) RefuseSize();
    // This keeps a long exponent from the exact parser.
    const size_t exponent = std::min(text.find_first_of("eE"), text.size());
    if (text.size() > kMaxNumberLength || text.size() - exponent > 5) Refuse();
    // The parser has put the locale's decimal mark in place of the point.
    std::ranges::replace(text, ',', '.');
    const Rational value = Rational::Parse(text);
    if (!value.IsInteger()) Refuse();
    if (!value.numerator().fits_slong_p()) RefuseSize();
    return value.numerator().get_si();
  }

  std::string_view text_;
  std::map<std::string, Field>& fields_;
  std::string name_;        // of the top-level field being read
  Field* field_ = nullptr;  // if it is a known one
  bool is_matrix_ = false;
  size_t depth_ = 0;
  std::array<size_t, kMatrixDepth + 1> counts_ = {};  // of the items so far in each open list, from index 1
};

GadgetKeyFields::GadgetKeyFields(std::string_view text) {
  if (text.size() > kMaxGadgetKeyBytes) throw OutOfRange("a gadget key has at most 2 GiB");
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos)
    throw ParseError("the key holds a zero byte, so it is not JSON in UTF-8");
  Reader reader(text, fields_);
  nlohmann::json::sax_parse(text.begin(), text.end(), &reader);
}

const GadgetKeyFields::Field& GadgetKeyFields::Get(const std::string& name) const {
  if (!Has(name)) throw ParseError("the key has no field \"" + name + "\"");
  return fields_.at(name);
}

PolyMatrix GadgetKeyFields::TakeMatrix(const std::string& name) {
  const auto& [shape, values] = Get(name);
  PolyMatrix matrix(shape[0], shape[1], shape.size() == kMatrixDepth ? shape[2] : 1, values);
  fields_.erase(name);
  return matrix;
}

}  // namespace offcenter::internal
