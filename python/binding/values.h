// Exact values between Python and C++. The package's own functions turn any other type of number into an int,
// a float, a str or a Fraction first.
#pragma once

#include <nanobind/nanobind.h>

#include <span>

#include "offcenter/catalogue/options.h"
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

// The numerator and the denominator of an int or a Fraction, if both fit.
bool ReadSmallRatio(nb::handle value, int64_t& numerator, int64_t& denominator);

Integer ReadInteger(nb::handle value);
Rational ReadRational(nb::handle value);
// A pair: the number, and whether it is s.
Width ReadWidth(nb::handle width);
std::optional<Width> ReadOptionalWidth(nb::handle width);
// These throw OutOfRange, naming the argument and its limit, for a value that the type cannot hold.
int ReadInt(nb::handle value, const char* name);
int64_t ReadInt64(nb::handle value, const char* name, int greatest_bits = 62);
// A power of two is for the library to require.
size_t ReadDegree(nb::handle value);
Key ReadSeed(const nb::bytes& key);
// By the catalogue's names. None leaves an option at its default.
catalogue::Options ReadOptions(const nb::dict& given);

nb::object Write(const Integer& value);
nb::object Write(const Rational& value);
nb::tuple Write(const Width& width);

void BindSamplers(nb::module_& module);
void BindIntegers(nb::module_& module);
void BindBases(nb::module_& module);
void BindCovariances(nb::module_& module);
void BindLattices(nb::module_& module);
void BindChecks(nb::module_& module);
void BindRing(nb::module_& module);
void BindKeys(nb::module_& module);
void BindTrapdoors(nb::module_& module);

}  // namespace offcenter::python
