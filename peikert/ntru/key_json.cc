#include <map>
#include <optional>
#include <utility>

#include "offcenter/peikert/key_json/reader.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

static_assert(kMaxNtruJsonDepth == internal::KeyJsonReader::kMaxDepth);

// Collects the named fields: "q" is a number, and the others are lists of numbers.
class KeyFields final : public internal::KeyJsonReader {
 public:
  KeyFields(std::string_view text, std::initializer_list<const char*> names) {
    if (text.size() > kMaxNtruKeyBytes) {
      throw OutOfRange("a key has at most " + std::to_string(kMaxNtruKeyBytes >> 20) + " MiB");
    }
    for (const char* name : names) fields_[name] = std::nullopt;
    Read(text);
  }

  Polynomial Take(const std::string& name) {
    std::optional<Polynomial>& field = fields_.at(name);
    if (!field) internal::RefuseMissingField(name);
    return *std::move(field);
  }

  int64_t TakeModulus() {
    const Integer q = Take("q").at(0);
    if (!q.fits_slong_p()) throw OutOfRange("q must be from 2 to 2^" + std::to_string(kMaxNtruModulusBits));
    return q.get_si();
  }

 private:
  bool StartField(const std::string& name) override {
    const auto field = fields_.find(name);
    if (field == fields_.end()) return false;
    values_ = &field->second.emplace();
    lists_ = name == "q" ? 0 : 1;
    return true;
  }

  const char* Expected() const override { return lists_ == 0 ? "an integer" : "an array of integers"; }

  void StartList(size_t lists) override {
    if (lists == lists_) Refuse();
  }

  void AddWord(size_t lists, int64_t value) override { AddLong(lists, static_cast<long>(value)); }

  void AddLong(size_t lists, const Integer& value) override {
    if (lists != lists_) Refuse();
    if (values_->size() == kMaxNtruDegree)
      throw OutOfRange(FieldName() + " has more than " + std::to_string(kMaxNtruDegree) + " coefficients");
    values_->push_back(value);
  }

  void RefuseDigits(double /*nearest*/) const override {
    throw OutOfRange(FieldName() + " has a number with too many digits");
  }

  std::map<std::string, std::optional<Polynomial>> fields_;
  Polynomial* values_ = nullptr;  // of the field in hand
  size_t lists_ = 0;              // around each of them
};

std::string Field(const std::string& name, const Polynomial& coefficients) {
  std::string text;
  for (const Integer& coefficient : coefficients) text += (text.empty() ? "" : ", ") + coefficient.get_str();
  return ", \"" + name + "\": [" + text + "]";
}

}  // namespace

NtruKey NtruKeyFromJson(std::string_view text) {
  KeyFields fields(text, {"q", "f", "g", "F", "G"});
  // Braces fix the order, so that every compiler names the same missing field.
  return NtruKey{fields.TakeModulus(), fields.Take("f"), fields.Take("g"), fields.Take("F"),
                 fields.Take("G")}.WithParameters(fields.parameters());
}

NtruPublicKey NtruPublicKeyFromJson(std::string_view text) {
  KeyFields fields(text, {"q", "h"});
  return NtruPublicKey{fields.TakeModulus(), fields.Take("h"), fields.parameters()};
}

std::string ToJson(const NtruKey& key) {
  return "{\"q\": " + std::to_string(key.q()) + internal::ParametersField(key.parameters()) + Field("f", key.f()) + Field("g", key.g()) +
         Field("F", key.big_f()) + Field("G", key.big_g()) + "}\n";
}

std::string ToJson(const NtruPublicKey& key) {
  return "{\"q\": " + std::to_string(key.q()) + internal::ParametersField(key.parameters()) + Field("h", key.h()) + "}\n";
}

}  // namespace offcenter
