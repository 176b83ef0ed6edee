// NumPy's arrays of numbers.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "offcenter/python/binding/values.h"
#include "offcenter/ring/poly_matrix.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::python {

// The memory of a C-contiguous array, of any shape. Make and destroy it with the GIL held.
class View {
 public:
  explicit View(nb::handle array, bool writable = false);

  size_t size() const { return size_; }
  bool holds_doubles() const { return kind_ == 'd'; }
  bool holds_objects() const { return kind_ == 'O'; }
  // Throws InvalidArgument unless the array is of T: double, int64_t, uint64_t, uint8_t or PyObject*.
  template <typename T>
  std::span<T> As() const {
    constexpr char kKind = std::is_pointer_v<T>          ? 'O'
                           : std::is_floating_point_v<T> ? 'd'
                           : sizeof(T) == 1              ? 'B'
                           : std::is_unsigned_v<T>       ? 'L'
                                                         : 'l';
    if (kind_ != kKind) RefuseType();
    return {static_cast<T*>(buffer_->buf), size()};
  }

  // These read any array of numbers, and need the GIL if it holds objects.
  Rational At(size_t index) const;
  std::vector<Integer> Integers(size_t first, size_t count) const;
  // The same into words, without GMP. Returns false unless the objects are all Python's own integers.
  bool Words(size_t first, size_t count, IntegerVector& out) const;

 private:
  [[noreturn]] static void RefuseType();

  std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> buffer_;
  size_t size_;
  char kind_;
};

// All of an array.
std::vector<Integer> ReadIntegers(nb::handle array);
IntegerVector ReadVector(nb::handle array);
// From an array of three axes.
PolyMatrix ReadMatrix(nb::handle array);
nb::object Empty(nb::handle shape, const char* type);
// A new array of one axis.
nb::object WriteWords(std::span<const int64_t> words);

}  // namespace offcenter::python
