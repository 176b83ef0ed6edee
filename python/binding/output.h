// Where the integers of a batch go.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "offcenter/python/binding/arrays.h"

namespace offcenter::python {

// Takes the integers in order, into an array of int64. If that is not the caller's, it gives way to an array
// of Python integers once a value does not fit. Or it takes their words, into an array of uint64. Only the
// constructor and Finish need the GIL.
class Output {
 public:
  // `moduli` is None or an array. With some, `array` holds all residues of the first, then of the second, and
  // so on. Unless `words` is 0, it is the length of the array's last axis, which `may_grow` as values need.
  Output(nb::object array, bool is_callers, nb::handle moduli, size_t words = 0, bool may_grow = false);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // How many integers it takes.
  size_t size() const { return size_; }
  // Changes to Python integers whatever the values are, unless the array is the caller's, or holds residues
  // or words.
  void Widen() { is_wide_ = is_wide_ || (!is_callers_ && moduli_.empty() && words_ == 0); }
  // For a sampler that knows beforehand. Throws OutOfRange if the values would go into the caller's array.
  void MayNotFit();

  void Append(const IntegerVector& values);
  // The same for `count` values that fill(span<int64_t>) gives, without a copy where it can.
  template <typename Fill>
  void AppendInt64(size_t count, Fill fill) {
    if (is_wide_ || !moduli_.empty() || words_ > 0) {
      fill(narrow_.ResetInt64(count));
      return Append(narrow_);
    }
    RequireRoom(count);
    fill(Int64At(done_, count));
    done_ += count;
  }

  nb::object Finish();

 private:
  void RequireRoom(size_t count) const;
  std::span<int64_t> Int64At(size_t place, size_t count);
  void Store(size_t place, const IntegerVector& values);
  void StoreWords(size_t place, const IntegerVector& values);
  void Grow(size_t words);
  void MakeObjects();

  nb::object array_;
  View view_;
  const bool is_callers_;
  const std::vector<Integer> moduli_;
  size_t words_;
  const bool may_grow_;
  const size_t size_;
  size_t done_ = 0;
  size_t stored_ = 0;  // no words lie past this place
  bool is_wide_ = false;
  bool has_int64_ = false;
  IntegerVector narrow_;
  IntegerVector residues_;
  // Values that wait for the GIL, each with its place in the array.
  std::vector<std::pair<size_t, IntegerVector>> waiting_;
  size_t waiting_words_ = 0;
};

// An array of int64 if all values fit, and otherwise of Python integers.
nb::object Write(const IntegerVector& values);
inline nb::object Write(std::span<const Integer> values) { return Write(IntegerVector(values)); }

}  // namespace offcenter::python
