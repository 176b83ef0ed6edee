#include "offcenter/peikert/gadget/key_fields.h"

#include <cmath>

#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal {

GadgetKeyFields::GadgetKeyFields(std::string_view text) {
  if (text.size() > kMaxGadgetKeyBytes) throw OutOfRange("a gadget key has at most 2 GiB");
  Read(text);
}

bool GadgetKeyFields::StartField(const std::string& name) {
  is_matrix_ = name == "A" || name == "R";
  if (!is_matrix_ && name != "q" && name != "base" && name != "singular_bound") return false;
  field_ = &fields_[name];
  return true;
}

const char* GadgetKeyFields::Expected() const {
  return is_matrix_ ? "a list of rows, each a list of polynomials, each a list of integers" : "an integer";
}

void GadgetKeyFields::StartList(size_t lists) {
  if (!is_matrix_ || lists >= (field_->values.empty() ? kMatrixDepth : field_->shape.size())) Refuse();
  ++counts_[lists];
  counts_[lists + 1] = 0;
}

void GadgetKeyFields::EndList(size_t lists) {
  const size_t count = counts_[lists + 1];
  if (count == 0) Refuse();
  size_t& length = field_->shape[lists];
  if (length != 0 && length != count) {
    throw ParseError(FieldName() + " has " + (lists == 1 ? "rows" : "polynomials") +
                     " of different lengths, " + std::to_string(length) + " and " + std::to_string(count));
  }
  length = count;
}

void GadgetKeyFields::AddWord(size_t lists, int64_t value) {
  if (field_->values.empty()) field_->shape.resize(lists);
  if (lists != field_->shape.size() || (is_matrix_ && lists < 2)) Refuse();
  if (field_->values.size() == PolyMatrix::kMaxCoefficients)
    throw OutOfRange(FieldName() + " has more than 2^27 coefficients");
  ++counts_[lists];
  field_->values.push_back(value);
}

void GadgetKeyFields::AddLong(size_t /*lists*/, const Integer& /*value*/) { RefuseSize(); }

void GadgetKeyFields::RefuseDigits(double nearest) const {
  if (std::abs(nearest) > 0x1p63) RefuseSize();
  Refuse();
}

void GadgetKeyFields::RefuseSize() const {
  throw OutOfRange(FieldName() + " has a number of more than 63 bits");
}

const GadgetKeyFields::Field& GadgetKeyFields::Get(const std::string& name) const {
  if (!Has(name)) RefuseMissingField(name);
  return fields_.at(name);
}

PolyMatrix GadgetKeyFields::TakeMatrix(const std::string& name) {
  const auto& [shape, values] = Get(name);
  PolyMatrix matrix(shape[0], shape[1], shape.size() == kMatrixDepth ? shape[2] : 1, values);
  fields_.erase(name);
  return matrix;
}

}  // namespace offcenter::internal
