// Exact values between Python and C++. The package's own functions turn any other type of number into an int,
// a float, a str or a Fraction first.
#pragma once

#include <nanobind/nanobind.h>

#include <span>

#include "offcenter/catalogue/options.h"
#include "offcenter/ring/moduli.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::python {

namespace nb = nanobind;

// For calls that keep the GIL but may take much memory from GMP or FLINT.
using Guarded = nb::call_guard<MemoryGuard>;

// Takes over a new reference, or throws the error that left it null.
nb::object Own(PyObject* result);

void RequireLength(size_t given, size_t wanted);

// Python's own integers as words of two's complement, with the least significant first.
size_t CountWords(nb::handle value);
void ToWords(nb::handle value, std::span<uint64_t> words);
nb::object FromWords(std::span<const uint64_t> words);
// Past the last word, the sign fills it.
inline uint64_t WordOf(std::span<const uint64_t> words, size_t index) {
  return index < words.size() ? words[index] : 0 - (words.back() >> 63);
}
inline std::span<const uint64_t> WordsAt(const IntegerVector& values, size_t index) {
  return values.data().subspan(index * values.words(), values.words());
}

// An int, a Fraction or python-flint's fmpq, in lowest terms. Reading one after another reuses the memory.
struct Ratio {
  // Returns false for any other type.
  bool Read(nb::handle value);

  // The first two hold it if both fit, and otherwise the other two.
  bool is_small = true;
  int64_t small_numerator = 0;
  int64_t small_denominator = 1;
  Integer numerator;
  Integer denominator;
};

Integer ReadInteger(nb::handle value);
Rational ReadRational(nb::handle value);
// A pair: the number, and whether it is s.
Width ReadWidth(nb::handle width);
std::optional<Width> ReadOptionalWidth(nb::handle width);
// These throw OutOfRange, naming the argument and its limit, for a value that the type cannot hold.
int ReadInt(nb::handle value, const char* name);
int64_t ReadInt64(nb::handle value, const char* name, int greatest_bits = 62);
// One integer, or a tuple of them.
Moduli ReadModuli(nb::handle value);
// A power of two is for the library to require.
size_t ReadDegree(nb::handle value);
Key ReadSeed(const nb::bytes& key);
// By the catalogue's names. None leaves an option at its default.
catalogue::Options ReadOptions(const nb::dict& given);

nb::object Write(const Integer& value);
nb::object Write(const Rational& value);
nb::tuple Write(const Width& width);
nb::object Write(const Moduli& moduli);

void BindSamplers(nb::module_& module);
void BindIntegers(nb::module_& module);
void BindBases(nb::module_& module);
void BindCovariances(nb::module_& module);
void BindLattices(nb::module_& module);
void BindChecks(nb::module_& module);
void BindRing(nb::module_& module);
void BindResponses(nb::module_& module);
void BindKeys(nb::module_& module);
void BindTrapdoors(nb::module_& module);

}  // namespace offcenter::python
