#include "offcenter/peikert/gadget/key_format.h"

#include <algorithm>
#include <charconv>

#include "offcenter/peikert/trapdoor/key_fields.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

void AppendMatrix(const char* name, const PolyMatrix& matrix, std::string& text) {
  text += ", \"" + std::string(name) + "\": [";
  for (size_t i = 0; i < matrix.rows(); ++i) {
    text += i == 0 ? "[" : ", [";
    for (size_t j = 0; j < matrix.columns(); ++j) {
      const char* separator = j == 0 ? "[" : ", [";
      for (const int64_t coefficient : matrix.at(i, j)) {
        char digits[20];
        text.append(std::exchange(separator, ", "));
        text.append(digits, std::to_chars(digits, std::end(digits), coefficient).ptr);
      }
      text += ']';
    }
    text += ']';
  }
  text += ']';
}

std::string Json(const GadgetPublicKey& key, const PolyMatrix* r) {
  std::string text = "{\"q\": " + std::to_string(key.q()) + ", \"base\": " + std::to_string(key.base());
  if (const auto bound = key.singular_bound()) text += ", \"singular_bound\": " + std::to_string(*bound);
  text += internal::ParametersField(key.parameters());
  AppendMatrix("A", key.a(), text);
  if (r != nullptr) AppendMatrix("R", *r, text);
  return text += "}\n";
}

// Braces fix the order, so that every compiler names the same missing field.
GadgetPublicKey TakeOpenPart(internal::KeyFields& fields) {
  fields.RequireSound({"q", "base", "singular_bound", "A"});
  return {fields.Number("q"), fields.Number("base"), fields.TakeMatrix("A"),
          fields.Has("singular_bound") ? std::optional(fields.Number("singular_bound")) : std::nullopt,
          fields.Parameters()};
}

}  // namespace

GadgetKey internal::TakeGadgetKey(KeyFields fields) {
  const GadgetPublicKey public_key = TakeOpenPart(fields);
  if (!fields.Has("R"))
    throw ParseError("the key has no field \"R\": it is a public key, without its trapdoor");
  return {public_key, fields.TakeMatrix("R")};
}

GadgetPublicKey internal::TakeGadgetPublicKey(KeyFields fields) { return TakeOpenPart(fields); }

GadgetKey GadgetKeyFromJson(std::string_view text) {
  return internal::TakeGadgetKey(internal::KeyFields(text));
}

GadgetPublicKey GadgetPublicKeyFromJson(std::string_view text) {
  return internal::TakeGadgetPublicKey(internal::KeyFields(text));
}

std::string ToJson(const GadgetKey& key) { return Json(key.public_key(), &key.r()); }
std::string ToJson(const GadgetPublicKey& key) { return Json(key, nullptr); }

}  // namespace offcenter
