// Every failure that the library reports. what() is one line that names the cause and what would do.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace offcenter {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An argument has no meaning: NaN, a width that is not positive, a singular basis, a wrong length.
class InvalidArgument : public Error {
 public:
  using Error::Error;

  // The place in a batch of what is refused, if the sampler tells it. what() then starts "element N: ".
  std::optional<size_t> element() const { return element_; }
  // For a batch, and again for a caller that has cut a longer one into pieces.
  void SetElement(size_t index) {
    const std::string start = "element " + std::to_string(index) + ": ";
    Error::operator=(Error(start + (what() + cause_start_)));
    element_ = index;
    cause_start_ = start.size();
  }

 private:
  std::optional<size_t> element_;
  size_t cause_start_ = 0;
};

// An argument has a meaning, but lies past a stated limit.
class OutOfRange : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

// Text or a file is malformed.
class ParseError : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

// A comparison was still open at the highest working precision. No sample is returned.
class PrecisionExhausted : public Error {
 public:
  using Error::Error;
};

// The operating system failed: no entropy, a failed write.
class SystemError : public Error {
 public:
  using Error::Error;
};

namespace internal {

// The start of a user's text, in quotes and in printable ASCII, for a message.
std::string Quoted(std::string_view text);

}  // namespace internal
}  // namespace offcenter
