// The fields of a gadget key's JSON, before they are a key. Internal.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/peikert/gadget/ring/poly_matrix.h"
#include "offcenter/peikert/ring/secret_array.h"

namespace offcenter::internal {

// The accessors throw ParseError for a field that is missing.
class GadgetKeyFields {
 public:
  explicit GadgetKeyFields(std::string_view text);

  bool Has(const std::string& name) const { return fields_.contains(name); }
  int64_t Number(const std::string& name) const { return Get(name).values[0]; }
  PolyMatrix TakeMatrix(const std::string& name);

 private:
  class Reader;

  // A number, or lists of one shape.
  struct Field {
    std::vector<size_t> shape;
    SecretArray<int64_t> values;
  };

  const Field& Get(const std::string& name) const;

  std::map<std::string, Field> fields_;
};

}  // namespace offcenter::internal
