#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/trapdoor/key_fields.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

using internal::KeyFields;

void RequireSize(size_t bytes) {
  if (bytes > kMaxNtruKeyBytes)
    throw OutOfRange("an NTRU key has at most " + std::to_string(kMaxNtruKeyBytes >> 20) + " MiB");
}

KeyFields FieldsOf(std::string_view text) {
  RequireSize(text.size());
  return KeyFields(text);
}

std::string Field(const std::string& name, const Polynomial& coefficients) {
  std::string text;
  for (const Integer& coefficient : coefficients) text += (text.empty() ? "" : ", ") + coefficient.get_str();
  return ", \"" + name + "\": [" + text + "]";
}

}  // namespace

// Braces fix the order, so that every compiler names the same missing field.
NtruKey internal::TakeNtruKey(KeyFields fields) {
  RequireSize(fields.bytes());
  fields.RequireSound({"q", "f", "g", "F", "G"});
  return NtruKey{fields.Number("q"), fields.TakePolynomial("f"), fields.TakePolynomial("g"),
                 fields.TakePolynomial("F"), fields.TakePolynomial("G")}
      .WithParameters(fields.Parameters());
}

NtruPublicKey internal::TakeNtruPublicKey(KeyFields fields) {
  RequireSize(fields.bytes());
  return NtruPublicKey{fields.Number("q"), fields.TakePolynomial("h"), fields.Parameters()};
}

NtruKey NtruKeyFromJson(std::string_view text) { return internal::TakeNtruKey(FieldsOf(text)); }

NtruPublicKey NtruPublicKeyFromJson(std::string_view text) {
  return internal::TakeNtruPublicKey(FieldsOf(text));
}

std::string ToJson(const NtruKey& key) {
  return "{\"q\": " + std::to_string(key.q()) + internal::ParametersField(key.parameters()) +
         Field("f", key.f()) + Field("g", key.g()) + Field("F", key.big_f()) + Field("G", key.big_g()) +
         "}\n";
}

std::string ToJson(const NtruPublicKey& key) {
  return "{\"q\": " + std::to_string(key.q()) + internal::ParametersField(key.parameters()) +
         Field("h", key.h()) + "}\n";
}

}  // namespace offcenter
