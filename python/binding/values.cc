#include "offcenter/python/binding/values.h"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <array>
#include <bit>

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

// Null if a later Python keeps it otherwise. The public names are properties, which take several times as
// long as these slots.
nb::object PartOfFraction(nb::handle value, size_t index) {
  static const std::array<nb::handle, 2> slots = {
      nb::getattr(FractionType(), "_numerator", Py_None).release(),
      nb::getattr(FractionType(), "_denominator", Py_None).release()};
  const descrgetfunc get = Py_TYPE(slots[index].ptr())->tp_descr_get;
  if (get == nullptr) return {};
  nb::object part = Own(get(slots[index].ptr(), value.ptr(), nullptr));
  return PyLong_Check(part.ptr()) ? part : nb::object();
}

// python-flint's object, whose own calls take ten times as long as a draw. Each part is FLINT's fmpz: a small
// integer, or the bits 01 and then a quarter of an mpz's address.
struct FmpqObject {
  static bool IsSmall(int64_t part) { return part >> 62 != 1; }
  static void Read(int64_t part, Integer& out) {
    IsSmall(part) ? mpz_set_si(out.get_mpz_t(), part)
                  : mpz_set(out.get_mpz_t(), std::bit_cast<mpz_srcptr>(static_cast<uint64_t>(part) << 2));
  }

  PyObject head;
  int64_t numerator;
  int64_t denominator;
};

bool IsLaidOutAsFmpq(nb::handle type) {
  if (reinterpret_cast<PyTypeObject*>(type.ptr())->tp_basicsize != sizeof(FmpqObject)) return false;
  const nb::object probe = type(-3, uint64_t{1} << 63);
  const auto& parts = *reinterpret_cast<const FmpqObject*>(probe.ptr());
  if (!probe.type().is(type) || parts.numerator != -3 || FmpqObject::IsSmall(parts.denominator)) return false;
  Integer denominator;
  FmpqObject::Read(parts.denominator, denominator);
  return denominator == uint64_t{1} << 63;
}

// Null for any other type, and for a release that fails the probe.
const FmpqObject* AsFmpq(nb::handle value) {
  static nb::handle probed;
  static bool is_known = false;
  if (!value.type().is(probed)) {
    const std::string_view name = Py_TYPE(value.ptr())->tp_name;
    if (probed.is_valid() || !name.starts_with("flint.") || !name.ends_with(".fmpq")) return nullptr;
    is_known = IsLaidOutAsFmpq(value.type());
    probed = value.type().inc_ref();
  }
  return is_known ? reinterpret_cast<const FmpqObject*>(value.ptr()) : nullptr;
}

// From an int, into the memory that `out` has.
void ReadLong(nb::handle value, Integer& out) {
  const auto size = static_cast<mp_size_t>(CountWords(value));
  mp_limb_t* limbs = mpz_limbs_write(out.get_mpz_t(), size);
  ToWords(value, std::span(reinterpret_cast<uint64_t*>(limbs), size));
  const bool is_negative = limbs[size - 1] >> 63 != 0;
  if (is_negative) mpn_neg(limbs, limbs, size);
  mpz_limbs_finish(out.get_mpz_t(), is_negative ? -size : size);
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

bool Ratio::Read(nb::handle value) {
  if (PyLong_Check(value.ptr())) {
    small_denominator = 1;
    is_small = ReadSmall(value, small_numerator);
    if (is_small) return true;
    ReadLong(value, numerator);
    denominator = 1;
    return true;
  }
  if (!value.type().is(FractionType())) {
    const FmpqObject* fmpq = AsFmpq(value);
    if (fmpq == nullptr) return false;
    small_numerator = fmpq->numerator;
    small_denominator = fmpq->denominator;
    is_small = FmpqObject::IsSmall(small_numerator) && FmpqObject::IsSmall(small_denominator);
    if (is_small) return true;
    FmpqObject::Read(fmpq->numerator, numerator);
    FmpqObject::Read(fmpq->denominator, denominator);
    return true;
  }
  const nb::object top = PartOfFraction(value, 0);
  const nb::object bottom = PartOfFraction(value, 1);
  if (!top.is_valid() || !bottom.is_valid()) return false;
  is_small = ReadSmall(top, small_numerator) && ReadSmall(bottom, small_denominator);
  if (is_small) return small_denominator > 0;
  ReadLong(top, numerator);
  ReadLong(bottom, denominator);
  return denominator > 0;
}

Integer ReadInteger(nb::handle value) {
  if (!PyLong_Check(value.ptr())) return ReadInteger(Converted("whole", value));
  if (int64_t small = 0; ReadSmall(value, small)) return small;
  Integer large;
  ReadLong(value, large);
  return large;
}

Rational ReadRational(nb::handle value) {
  if (PyFloat_Check(value.ptr())) return PyFloat_AsDouble(value.ptr());
  if (PyLong_Check(value.ptr())) return ReadInteger(value);
  if (PyUnicode_Check(value.ptr())) return Rational::Parse(ReadText(value));
  if (Ratio ratio; ratio.Read(value)) {
    return ratio.is_small ? Rational(ratio.small_numerator, ratio.small_denominator)
                          : Rational(ratio.numerator, ratio.denominator);
  }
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

Moduli ReadModuli(nb::handle value) {
  if (!nb::isinstance<nb::tuple>(value)) return ReadInt64(value, "q");
  std::vector<int64_t> words;
  for (const nb::handle word : value) words.push_back(ReadInt64(word, "q"));
  return words;
}

nb::object Write(const Moduli& moduli) {
  if (moduli.size() == 1) return nb::int_(moduli[0]);
  nb::list words;
  for (const int64_t word : moduli.words()) words.append(word);
  return nb::tuple(words);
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
