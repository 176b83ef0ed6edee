#include "offcenter/peikert/gadget/key_format.h"

#include <algorithm>
#include <charconv>

#include "offcenter/peikert/trapdoor/key_fields.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

void AppendMatrix(const PolyMatrix& matrix, std::string& text) {
  text += '[';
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

std::string Json(const GadgetMatrix& key, const PolyMatrix* r) {
  constexpr const char* kTooLarge =
      "this key is too large for JSON, which holds 2 GiB, and 2^27 coefficients of A";
  if (key.target_size() * key.columns() > PolyMatrix::kMaxCoefficients) throw OutOfRange(kTooLarge);
  const size_t count = key.moduli().size();
  std::string text = '{' + internal::TermsFields(key) + ", \"A\": ";
  for (size_t i = 0; i < count; ++i) {
    if (count > 1) text += i == 0 ? "[" : ", ";
    AppendMatrix(*key.Piece(i), text);
  }
  if (count > 1) text += ']';
  if (r != nullptr) AppendMatrix(*r, text += ", \"R\": ");
  if (text.size() + 2 > kMaxGadgetKeyBytes) throw OutOfRange(kTooLarge);
  return text += "}\n";
}

// The fields are read in a fixed order, so that every compiler names the same fault.
GadgetPublicKey TakeOpenPart(internal::KeyFields& fields) {
  fields.RequireSound({"q", "base", "singular_bound", "A"});
  const Gadget gadget = internal::GadgetOf(fields);
  return {gadget, fields.TakeMatrix("A", gadget.moduli().size()), internal::TermsOf(fields)};
}

}  // namespace

std::string internal::TermsFields(const GadgetMatrix& key) {
  const Gadget& gadget = key.gadget();
  const std::string q = key.moduli().ToString();
  std::string text = "\"q\": " + (key.moduli().size() == 1 ? q : '[' + q + ']');
  text += ", \"base\": " + std::to_string(key.base());
  if (gadget.order() != GadgetOrder::kRows)
    text.append(R"(, "order": ")").append(NameOf(gadget.order())) += '"';
  if (gadget.drop() > 0) {
    const Rational& bound = key.terms().tag_bound;
    text += ", \"drop\": " + std::to_string(gadget.drop()) + ", \"tag_bound\": ";
    text += bound.IsInteger() ? bound.ToString() : '"' + bound.ToString() + '"';
  }
  if (const auto bound = key.singular_bound()) text += ", \"singular_bound\": " + std::to_string(*bound);
  return text + ParametersField(key.parameters());
}

Gadget internal::GadgetOf(const KeyFields& fields) {
  const std::vector<int64_t> q = fields.Numbers("q");
  const int64_t base = fields.Number("base");
  const int64_t drop = fields.Has("drop") ? fields.Number("drop") : 0;
  if (drop < 0) throw OutOfRange("the key's field \"drop\" cannot be negative");
  return {q, base, static_cast<size_t>(drop),
          fields.Has("order") ? GadgetOrderNamed(fields.Text("order")) : GadgetOrder::kRows};
}

GadgetTerms internal::TermsOf(const KeyFields& fields) {
  return {fields.Has("singular_bound") ? std::optional(fields.Number("singular_bound")) : std::nullopt,
          fields.Has("tag_bound") ? Rational::Parse(fields.Text("tag_bound")) : kDefaultTagBound,
          fields.Parameters()};
}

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

std::string ToJson(const GadgetKey& key) { return Json(key, &key.r()); }
std::string ToJson(const GadgetMatrix& key) { return Json(key, nullptr); }

}  // namespace offcenter
