// The fields of a gadget key's JSON, before they are a key. Internal.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/peikert/gadget/ring/poly_matrix.h"
#include "offcenter/peikert/key_json/reader.h"
#include "offcenter/peikert/ring/secret_array.h"

namespace offcenter::internal {

// The accessors throw ParseError for a field that is missing.
class GadgetKeyFields final : KeyJsonReader {
 public:
  explicit GadgetKeyFields(std::string_view text);

  using KeyJsonReader::parameters;
  bool Has(const std::string& name) const { return fields_.contains(name); }
  int64_t Number(const std::string& name) const { return Get(name).values[0]; }
  PolyMatrix TakeMatrix(const std::string& name);

 private:
  static constexpr size_t kMatrixDepth = 3;

  // A number, or lists of one shape.
  struct Field {
    std::vector<size_t> shape;
    SecretArray<int64_t> values;
  };

  bool StartField(const std::string& name) override;
  const char* Expected() const override;
  void StartList(size_t lists) override;
  void EndList(size_t lists) override;
  void AddWord(size_t lists, int64_t value) override;
  void AddLong(size_t lists, const Integer& value) override;
  void RefuseDigits(double nearest) const override;
  [[noreturn]] void RefuseSize() const;

  const Field& Get(const std::string& name) const;

  std::map<std::string, Field> fields_;
  Field* field_ = nullptr;  // the one in hand
  bool is_matrix_ = false;
  std::array<size_t, kMatrixDepth + 1> counts_ = {};  // of the items so far in each open list, from index 1
};

}  // namespace offcenter::internal
