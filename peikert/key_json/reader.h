// The walk over a key's JSON, which all kinds of key share. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "offcenter/peikert/trapdoor/parameters.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal {

// The text is one object. A field that the subclass knows holds an integer or nested lists of integers, and
// any other is passed over. No message quotes a value, as that is secret.
class KeyJsonReader {
 public:
  static constexpr size_t kMaxDepth = 64;

  virtual ~KeyJsonReader() = default;

  // Takes any encoding that formats/text.h does.
  void Read(std::string_view bytes);
  // The one field that all kinds of key may have, which is text.
  const PreimageParameters& parameters() const { return parameters_; }

 protected:
  // For the messages about the field in hand.
  std::string FieldName() const { return "the key's field \"" + name_ + "\""; }
  [[noreturn]] void Refuse() const;

 private:
  class Events;

  // Returns whether the field is a known one. The other calls come only for those.
  virtual bool StartField(const std::string& name) = 0;
  // What the field in hand must be, such as "an integer".
  virtual const char* Expected() const = 0;
  // `lists` is how many lists of the field lie around this list or number.
  virtual void StartList(size_t lists) = 0;
  virtual void EndList(size_t /*lists*/) {}
  virtual void AddWord(size_t lists, int64_t value) = 0;
  // For a number that does not fit int64.
  virtual void AddLong(size_t lists, const Integer& value) = 0;
  // Throws, for a number with too many digits to be read exactly.
  virtual void RefuseDigits(double nearest) const = 0;

  std::string name_;
  PreimageParameters parameters_;
};

// With a comma in front. It is empty for the defaults.
std::string ParametersField(const PreimageParameters& parameters);

[[noreturn]] void RefuseMissingField(const std::string& name);

}  // namespace offcenter::internal
