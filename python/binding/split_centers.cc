#include "offcenter/python/binding/split_centers.h"

#include <cmath>

namespace offcenter::python {
namespace {

// Towards zero, as the division of int64 and the conversion of a double go.
Integer WholePart(const Rational& value) { return value.numerator() / value.denominator(); }

}  // namespace

void SplitCenters::Read(size_t first, size_t count) {
  first_ = first;
  are_integers_ = true;
  fractions_.assign(count, 0);
  small_.assign(count, 0);
  large_.clear();
  for (size_t i = 0; i < count; ++i) ReadOne(i);
}

void SplitCenters::ReadOne(size_t index) {
  double real = NAN;
  if (centers_.holds_objects()) {
    PyObject* value = centers_.As<PyObject*>()[first_ + index];
    if (int64_t numerator = 0, denominator = 1; ReadSmallRatio(value, numerator, denominator)) {
      small_[index] = numerator / denominator;
      const int64_t remainder = numerator - small_[index] * denominator;
      fractions_[index] = static_cast<double>(remainder) / static_cast<double>(denominator);
      are_integers_ = are_integers_ && denominator == 1;
      return;
    }
    if (PyFloat_Check(value)) real = PyFloat_AS_DOUBLE(value);
  } else if (centers_.holds_doubles()) {
    real = centers_.As<double>()[first_ + index];
  } else {
    small_[index] = centers_.As<int64_t>()[first_ + index];
    return;
  }
  if (std::abs(real) < 0x1p63) {
    small_[index] = static_cast<int64_t>(real);
    fractions_[index] = real - static_cast<double>(small_[index]);
    are_integers_ = are_integers_ && fractions_[index] == 0;
    return;
  }
  const Rational center = centers_.At(first_ + index);
  Integer whole = WholePart(center);
  if (!center.IsInteger()) {
    fractions_[index] = Rational(center.mpq() - whole).ToDouble();
    are_integers_ = false;
  }
  if (whole.fits_slong_p()) {
    small_[index] = whole.get_si();
  } else {
    large_.emplace_back(index, std::move(whole));
  }
}

Rational SplitCenters::Fraction(size_t index) const {
  const Rational center = centers_.At(first_ + index);
  return center.mpq() - WholePart(center);
}

void SplitCenters::AddIntegers(IntegerVector& draws) {
  if (large_.empty() && draws.words() == 1) {
    const auto draw = [data = draws.data()](size_t i) { return static_cast<int64_t>(data[i]); };
    size_t done = 0;
    for (int64_t sum = 0; done < small_.size() && !__builtin_add_overflow(small_[done], draw(done), &sum);
         ++done) {
      small_[done] = sum;
    }
    if (done == small_.size()) return draws.Assign(small_);
    for (size_t i = 0; i < done; ++i) small_[i] -= draw(i);
  }
  sums_.resize(small_.size());
  draws.CopyToIntegers(sums_);
  for (size_t i = 0; i < sums_.size(); ++i) sums_[i] += small_[i];
  for (const auto& [index, whole] : large_) sums_[index] += whole;
  draws.Assign(sums_);
}

}  // namespace offcenter::python
