#include "offcenter/python/binding/arrays.h"

#include "offcenter/python/binding/long_call.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::python {
namespace {

// Taking the GIL back from a busy thread costs 5 ms, so it is taken for this many words at a time.
constexpr size_t kWordsForGil = size_t{1} << 17;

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

nb::object FromWords(std::span<const uint64_t> words) {
  if (words.size() == 1) return Own(PyLong_FromLongLong(static_cast<int64_t>(words[0])));
#if PY_VERSION_HEX >= 0x030D0000
  return Own(PyLong_FromNativeBytes(words.data(), words.size_bytes(), Py_ASNATIVEBYTES_LITTLE_ENDIAN));
#else
  return Own(
      _PyLong_FromByteArray(reinterpret_cast<const unsigned char*>(words.data()), words.size_bytes(), 1, 1));
#endif
}

nb::object Empty(nb::handle shape, const char* type) {
  return nb::module_::import_("numpy").attr("empty")(shape, type);
}

}  // namespace

View::View(nb::handle array, bool writable)
    : buffer_(OpenBuffer(array, writable), CloseBuffer), kind_(std::string_view(buffer_->format).back()) {}

void View::Require(std::string_view kinds) const {
  if (kinds.find(kind_) == kinds.npos) throw InvalidArgument("the array has the wrong dtype");
}

Rational View::At(size_t index) const {
  if (holds_objects()) return ReadRational(nb::borrow(As<PyObject*>()[index]));
  return holds_doubles() ? Rational(As<double>()[index]) : Rational(As<int64_t>()[index]);
}

std::vector<Integer> View::Integers(size_t first, size_t count) const {
  if (!holds_objects()) return {As<int64_t>().begin() + first, As<int64_t>().begin() + first + count};
  std::vector<Integer> values;
  for (PyObject* value : As<PyObject*>().subspan(first, count))
    values.push_back(ReadInteger(nb::borrow(value)));
  return values;
}

std::vector<Integer> ReadIntegers(nb::handle array) {
  const View view(array);
  return view.Integers(0, view.size());
}

nb::object Write(std::span<const Integer> values) {
  Output output(Empty(nb::int_(values.size()), "int64"), false);
  output.Append(IntegerVector(values));
  return output.Finish();
}

Output::Output(nb::object array, bool is_callers)
    : array_(std::move(array)), view_(array_, true), is_callers_(is_callers), size_(view_.size()) {}

void Output::MayNotFit() {
  if (is_callers_)
    throw OutOfRange("coefficients may not fit int64 at this width and center; leave out= off");
  Widen();
}

void Output::RequireRoom(size_t count) const {
  if (count > size_ - done_) RequireLength(size_, done_ + count);
}

void Output::Append(const IntegerVector& values) {
  if (!is_wide_ && values.FitsInt64()) {
    return AppendInt64(values.size(), [&](std::span<int64_t> out) { values.CopyTo(out); });
  }
  if (is_callers_) throw OutOfRange("a draw does not fit int64; leave out= off to get Python integers");
  RequireRoom(values.size());
  is_wide_ = true;
  waiting_.emplace_back(done_, values);
  done_ += values.size();
  waiting_words_ += values.data().size();
  if (waiting_words_ >= kWordsForGil) WithGil([this] { MakeObjects(); });
}

void Output::MakeObjects() {
  if (!view_.holds_objects()) {
    array_ = has_int64_ ? array_.attr("astype")("object") : Empty(array_.attr("shape"), "object");
    view_ = View(array_, true);
  }
  const std::span<PyObject*> objects = view_.As<PyObject*>();
  for (const auto& [first, values] : waiting_) {
    for (size_t i = 0; i < values.size(); ++i) {
      nb::object value = FromWords(values.data().subspan(i * values.words(), values.words()));
      Py_XDECREF(std::exchange(objects[first + i], value.release().ptr()));
    }
  }
  waiting_.clear();
  waiting_words_ = 0;
}

nb::object Output::Finish() {
  RequireLength(done_, size_);
  if (is_wide_) MakeObjects();
  return array_;
}

}  // namespace offcenter::python
