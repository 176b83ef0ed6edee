#include "offcenter/python/binding/arrays.h"

#include <algorithm>

#include "offcenter/sampler/core/error.h"

namespace offcenter::python {
namespace {

Py_buffer* OpenBuffer(nb::handle array, bool writable) {
  auto buffer = std::make_unique<Py_buffer>();
  const int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (writable ? PyBUF_WRITABLE : 0);
  if (PyObject_GetBuffer(array.ptr(), buffer.get(), flags) != 0) throw nb::python_error();
  return buffer.release();
}

void CloseBuffer(Py_buffer* buffer) {
  PyBuffer_Release(buffer);
  delete buffer;
}

}  // namespace

View::View(nb::handle array, bool writable)
    : buffer_(OpenBuffer(array, writable), CloseBuffer),
      size_(buffer_->len / buffer_->itemsize),
      kind_(std::string_view(buffer_->format).back()) {
  // NumPy has two names for each integer of 64 bits.
  if (kind_ == 'q') kind_ = 'l';
  if (kind_ == 'Q') kind_ = 'L';
}

void View::RefuseType() { throw InvalidArgument("the array has the wrong dtype"); }

Rational View::At(size_t index) const {
  if (holds_objects()) return ReadRational(nb::borrow(As<PyObject*>()[index]));
  return holds_doubles() ? Rational(As<double>()[index]) : Rational(As<int64_t>()[index]);
}

std::vector<Integer> View::Integers(size_t first, size_t count) const {
  if (!holds_objects()) {
    const std::span<int64_t> some = As<int64_t>().subspan(first, count);
    return {some.begin(), some.end()};
  }
  std::vector<Integer> values;
  values.reserve(count);
  for (PyObject* value : As<PyObject*>().subspan(first, count))
    values.push_back(ReadInteger(nb::borrow(value)));
  return values;
}

bool View::Words(size_t first, size_t count, IntegerVector& out) const {
  const std::span<PyObject*> objects = As<PyObject*>().subspan(first, count);
  size_t words = 1;
  for (PyObject* value : objects) {
    if (!PyLong_Check(value)) return false;
    words = std::max(words, CountWords(value));
  }
  // One huge integer must not set the size of all.
  if (words > 128) return false;
  const std::span<uint64_t> all = out.Reset(count, words);
  for (size_t i = 0; i < count; ++i) ToWords(objects[i], all.subspan(i * words, words));
  return true;
}

std::vector<Integer> ReadIntegers(nb::handle array) {
  const View view(array);
  return view.Integers(0, view.size());
}

IntegerVector ReadVector(nb::handle array) {
  const View view(array);
  IntegerVector vector;
  view.holds_objects() ? vector.Assign(ReadIntegers(array)) : vector.Assign(view.As<const int64_t>());
  return vector;
}

PolyMatrix ReadMatrix(nb::handle array) {
  const auto length = [shape = nb::object(array.attr("shape"))](int axis) {
    return nb::cast<size_t>(shape[axis]);
  };
  return {length(0), length(1), length(2), View(array).As<const int64_t>()};
}

nb::object Empty(nb::handle shape, const char* type) {
  return nb::module_::import_("numpy").attr("empty")(shape, type);
}

// NumPy takes large pages for a large array, which spares most of the time of a copy.
nb::object WriteWords(std::span<const int64_t> words) {
  nb::object array = Empty(nb::int_(words.size()), "int64");
  std::ranges::copy(words, View(array, true).As<int64_t>().begin());
  return array;
}

}  // namespace offcenter::python
