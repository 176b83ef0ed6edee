// The fields of any key's JSON, read in one pass. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/peikert/trapdoor/parameters.h"
#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {

bool StartsAsJson(std::string_view bytes);

// The text is one object, in any encoding that formats/text.h takes. A field means nothing to other kinds of
// key, so its fault is thrown only when it is asked for. No message quotes a value, as that is secret.
class KeyFields {
 public:
  static constexpr size_t kMaxBytes = size_t{1} << 31;
  static constexpr size_t kMaxDepth = 64;

  explicit KeyFields(std::string_view bytes);

  size_t bytes() const { return bytes_; }
  bool Has(const std::string& name) const { return fields_.contains(name); }
  // These throw ParseError for a field that is missing or malformed, and OutOfRange.
  int64_t Number(const std::string& name) const;
  // A list, or a number alone.
  std::vector<int64_t> Numbers(const std::string& name) const;
  // Text, or a number as it was written.
  const std::string& Text(const std::string& name) const { return Get(name).text; }
  // Throws the first fault among those that are there, which says more than a missing field does.
  void RequireSound(std::initializer_list<const char*> names) const;
  Polynomial TakePolynomial(const std::string& name);
  // With several moduli it is a list of `count` matrices, which come one below another.
  PolyMatrix TakeMatrix(const std::string& name, size_t count = 1);
  PreimageParameters Parameters() const;

 private:
  class Events;

  struct Field {
    std::vector<size_t> shape;
    SecretArray<int64_t> words;      // of a number or a matrix
    WipedNumbers<Integer> integers;  // of a polynomial
    std::string text;
    std::exception_ptr fault;
  };

  const Field& Get(const std::string& name) const;

  size_t bytes_;
  std::map<std::string, Field> fields_;
};

// With a comma in front. It is empty for the defaults.
std::string ParametersField(const PreimageParameters& parameters);

}  // namespace offcenter::internal
