#include "offcenter/python/binding/values.h"

#include <nanobind/stl/string.h>

#include <algorithm>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::python {
namespace {

[[noreturn]] void RefuseSize(const char* name, const Integer& value, int bits) {
  throw OutOfRange(std::string(name) +
                   (value < 0 ? " must be positive" : " must be at most 2^" + std::to_string(bits)) +
                   ", got " + Rational(value).ToDecimal());
}

nb::object Converted(const char* function, nb::handle value) {
  return nb::module_::import_("offcenter._values").attr(function)(value);
}

std::string_view ReadText(nb::handle text) {
  Py_ssize_t size = 0;
  const char* data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (data == nullptr) throw nb::python_error();
  return {data, static_cast<size_t>(size)};
}

bool ReadSmall(nb::handle value, int64_t& out) {
  int overflow = 1;
  if (PyLong_Check(value.ptr())) out = PyLong_AsLongAndOverflow(value.ptr(), &overflow);
  return overflow == 0;
}

// Kept for good, as a static object would be released after the interpreter has gone.
nb::handle FractionType() {
  static nb::handle type;
  if (!type.is_valid()) type = nb::object(nb::module_::import_("fractions").attr("Fraction")).release();
  return type;
}

}  // namespace

nb::object Own(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

void RequireLength(size_t given, size_t wanted) {
  if (given == wanted) return;
  throw InvalidArgument("expected " + std::to_string(wanted) + " elements, got " + std::to_string(given));
}

#if PY_VERSION_HEX >= 0x030D0000

size_t CountWords(nb::handle value) {
  return (PyLong_AsNativeBytes(value.ptr(), nullptr, 0, Py_ASNATIVEBYTES_LITTLE_ENDIAN) + 7) / 8;
}

void ToWords(nb::handle value, std::span<uint64_t> words) {
  PyLong_AsNativeBytes(value.ptr(), words.data(), std::ssize(words) * 8, Py_ASNATIVEBYTES_LITTLE_ENDIAN);
}

nb::object FromWords(std::span<const uint64_t> words) {
  return Own(PyLong_FromNativeBytes(words.data(), words.size_bytes(), Py_ASNATIVEBYTES_LITTLE_ENDIAN));
}

#else

size_t CountWords(nb::handle value) { return _PyLong_NumBits(value.ptr()) / 64 + 1; }

void ToWords(nb::handle value, std::span<uint64_t> words) {
  _PyLong_AsByteArray(reinterpret_cast<PyLongObject*>(value.ptr()), reinterpret_cast<uint8_t*>(words.data()),
                      words.size_bytes(), 1, 1);
}

nb::object FromWords(std::span<const uint64_t> words) {
  return Own(_PyLong_FromByteArray(reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes(), 1, 1));
}

#endif

bool ReadSmallRatio(nb::handle value, int64_t& numerator, int64_t& denominator) {
  denominator = 1;
  if (!value.type().is(FractionType())) return ReadSmall(value, numerator);
  // The public names are properties, which take several times as long as these slots.
  static PyObject* const top = PyUnicode_InternFromString("_numerator");
  static PyObject* const bottom = PyUnicode_InternFromString("_denominator");
  return ReadSmall(nb::getattr(value, top, Py_None), numerator) &&
         ReadSmall(nb::getattr(value, bottom, Py_None), denominator);
}

Integer ReadInteger(nb::handle value) {
  if (!PyLong_Check(value.ptr())) return ReadInteger(Converted("whole", value));
  if (int64_t small = 0; ReadSmall(value, small)) return small;
  IntegerVector one;
  ToWords(value, one.Reset(1, CountWords(value)));
  return one[0];
}

Rational ReadRational(nb::handle value) {
  if (PyFloat_Check(value.ptr())) return PyFloat_AsDouble(value.ptr());
  if (PyLong_Check(value.ptr())) return ReadInteger(value);
  if (PyUnicode_Check(value.ptr())) return Rational::Parse(ReadText(value));
  if (!value.type().is(FractionType())) return ReadRational(Converted("exact", value));
  return {ReadInteger(value.attr("numerator")), ReadInteger(value.attr("denominator"))};
}

Width ReadWidth(nb::handle width) {
  const Rational value = ReadRational(width[0]);
  return nb::cast<bool>(width[1]) ? Width::S(value) : Width::Sigma(value);
}

std::optional<Width> ReadOptionalWidth(nb::handle width) {
  return width.is_none() ? std::nullopt : std::optional(ReadWidth(width));
}

int ReadInt(nb::handle value, const char* name) {
  const Integer whole = ReadInteger(value);
  if (!whole.fits_sint_p()) RefuseSize(name, whole, 30);
  return static_cast<int>(whole.get_si());
}

int64_t ReadInt64(nb::handle value, const char* name, int greatest_bits) {
  const Integer whole = ReadInteger(value);
  if (!whole.fits_slong_p()) RefuseSize(name, whole, greatest_bits);
  return whole.get_si();
}

size_t ReadDegree(nb::handle value) {
  const int degree = ReadInt(value, "n");
  if (degree < 1) throw InvalidArgument("n must be a power of two, got " + std::to_string(degree));
  return degree;
}

Key ReadSeed(const nb::bytes& key) {
  RequireLength(key.size(), 32);
  return Key(std::span<const uint8_t, 32>(static_cast<const uint8_t*>(key.data()), 32));
}

catalogue::Options ReadOptions(const nb::dict& given) {
  catalogue::Options options;
  for (const auto [name, value] : given) {
    if (std::ranges::count(catalogue::AllOptions(), ReadText(name), &catalogue::Option::name) == 0)
      throw nb::type_error(
          ("got an unexpected keyword argument '" + std::string(ReadText(name)) + "'").c_str());
    if (PyUnicode_Check(value.ptr())) {
      options.SetText(ReadText(name), ReadText(value));
    } else if (value.is_none()) {
      continue;
    } else if (catalogue::OptionNamed(ReadText(name)).type == catalogue::Option::Type::kSwitch) {
      options.Set(ReadText(name), nb::cast<bool>(nb::bool_(value)) ? 1 : 0);
    } else {
      options.Set(ReadText(name), ReadRational(value));
    }
  }
  return options;
}

nb::object Write(const Integer& value) {
  if (value.fits_slong_p()) return Own(PyLong_FromLong(value.get_si()));
  return FromWords(IntegerVector({&value, 1}).data());
}

nb::object Write(const Rational& value) {
  return FractionType()(Write(value.numerator()), Write(value.denominator()));
}

nb::tuple Write(const Width& width) { return nb::make_tuple(Write(width.value()), width.is_s()); }

}  // namespace offcenter::python
