#include "offcenter/peikert/gadget/key_format.h"

#include <algorithm>
#include <charconv>

#include "offcenter/formats/text.h"
#include "offcenter/peikert/gadget/key_fields.h"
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

GadgetPublicKey TakePublicKey(internal::GadgetKeyFields& fields) {
  // Braces fix the order, so that every compiler names the same missing field.
  return {fields.Number("q"), fields.Number("base"), fields.TakeMatrix("A"),
          fields.Has("singular_bound") ? std::optional(fields.Number("singular_bound")) : std::nullopt, fields.parameters()};
}

// Of the outermost object. It checks no syntax, so that the reader of the right kind of key names a fault.
bool HasField(std::string_view text, std::string_view name) {
  int64_t depth = 0;
  std::string_view last_text;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
    if (c == ':' && depth == 1 && last_text == name) return true;
    if (c != '"') continue;
    const size_t first = ++i;
    while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2 : 1;
    last_text = text.substr(first, i - first);
  }
  return false;
}

}  // namespace

// An NTRU key may have any other fields.
bool IsGadgetKeyJson(std::string_view text) {
  std::string storage;
  text = DecodeText(text, storage);
  const auto has = [&](std::string_view name) { return HasField(text, name); };
  const size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && text[start] == '{' && (has("A") || has("R")) &&
         !(has("f") && has("F"));
}

bool HasGadgetTrapdoor(std::string_view text) {
  std::string storage;
  return HasField(DecodeText(text, storage), "R");
}

GadgetKey GadgetKeyFromJson(std::string_view text) {
  internal::GadgetKeyFields fields(text);
  const GadgetPublicKey public_key = TakePublicKey(fields);
  if (!fields.Has("R"))
    throw ParseError("the key has no field \"R\": it is a public key, without its trapdoor");
  return {public_key, fields.TakeMatrix("R")};
}

GadgetPublicKey GadgetPublicKeyFromJson(std::string_view text) {
  internal::GadgetKeyFields fields(text);
  return TakePublicKey(fields);
}

std::string ToJson(const GadgetKey& key) { return Json(key.public_key(), &key.r()); }
std::string ToJson(const GadgetPublicKey& key) { return Json(key, nullptr); }

}  // namespace offcenter
