// NumPy's arrays, as the input and the output of a batch.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "offcenter/python/binding/values.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::python {

// The memory of a C-contiguous array, of any shape. Make and destroy it with the GIL held.
class View {
 public:
  explicit View(nb::handle array, bool writable = false);

  size_t size() const { return buffer_->len / buffer_->itemsize; }
  bool holds_doubles() const { return kind_ == 'd'; }
  bool holds_objects() const { return kind_ == 'O'; }
  // Throws InvalidArgument unless the array is of T: double, int64_t, uint8_t or PyObject*.
  template <typename T>
  std::span<T> As() const {
    Require(std::is_pointer_v<T> ? "O" : std::is_floating_point_v<T> ? "d" : sizeof(T) == 1 ? "B" : "lq");
    return {static_cast<T*>(buffer_->buf), size()};
  }

  // These read any array of numbers, and need the GIL if it holds objects.
  Rational At(size_t index) const;
  std::vector<Integer> Integers(size_t first, size_t count) const;

 private:
  void Require(std::string_view kinds) const;

  std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> buffer_;
  char kind_;
};

// All of an array.
std::vector<Integer> ReadIntegers(nb::handle array);
// An array of int64 if all values fit, and otherwise of Python integers.
nb::object Write(std::span<const Integer> values);

// Takes a batch's integers in order, into an array of int64. If that is not the caller's, it gives way to an
// array of Python integers once a value does not fit. Only the constructor and Finish need the GIL.
class Output {
 public:
  Output(nb::object array, bool is_callers);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  size_t size() const { return size_; }
  // Changes to Python integers whatever the values are, unless the array is the caller's.
  void Widen() { is_wide_ = !is_callers_; }
  // For a sampler that knows beforehand. Throws OutOfRange if the array is the caller's.
  void MayNotFit();

  void Append(const IntegerVector& values);
  // The same for `count` values that fill(span<int64_t>) gives, without a copy where it can.
  template <typename Fill>
  void AppendInt64(size_t count, Fill fill) {
    if (is_wide_) {
      fill(std::span(reinterpret_cast<int64_t*>(scratch_.Reset(count, 1).data()), count));
      return Append(scratch_);
    }
    RequireRoom(count);
    fill(view_.As<int64_t>().subspan(done_, count));
    done_ += count;
    has_int64_ = true;
  }

  nb::object Finish();

 private:
  void RequireRoom(size_t count) const;
  void MakeObjects();

  nb::object array_;
  View view_;
  const bool is_callers_;
  const size_t size_;
  size_t done_ = 0;
  bool is_wide_ = false;
  bool has_int64_ = false;
  IntegerVector scratch_;
  // Values that wait for the GIL, each with its place in the array.
  std::vector<std::pair<size_t, IntegerVector>> waiting_;
  size_t waiting_words_ = 0;
};

}  // namespace offcenter::python
