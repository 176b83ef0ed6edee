#include "offcenter/python/binding/split_centers.h"

#include <algorithm>
#include <cmath>
#include <utility>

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
  large_indices_.clear();
  for (size_t i = 0; i < count; ++i) ReadOne(i);
}

void SplitCenters::ReadOne(size_t index) {
  double real = NAN;
  if (centers_.holds_objects()) {
    const nb::object value = nb::borrow(centers_.As<PyObject*>()[first_ + index]);
    if (ratio_.Read(value)) {
      if (!ratio_.is_small) return SplitLarge(index, ratio_.numerator, ratio_.denominator);
      const int64_t denominator = ratio_.small_denominator;
      small_[index] = ratio_.small_numerator / denominator;
      const int64_t remainder = ratio_.small_numerator - small_[index] * denominator;
      fractions_[index] = static_cast<double>(remainder) / static_cast<double>(denominator);
      are_integers_ = are_integers_ && denominator == 1;
      return;
    }
    if (PyFloat_Check(value.ptr())) real = PyFloat_AS_DOUBLE(value.ptr());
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
  SplitLarge(index, center.numerator(), center.denominator());
}

void SplitCenters::SplitLarge(size_t index, const Integer& numerator, const Integer& denominator) {
  if (large_.size() == large_indices_.size()) large_.emplace_back();
  Integer& whole = large_[large_indices_.size()];
  if (denominator == 1) {
    whole = numerator;
  } else {
    const mpz_ptr scaled = whole.get_mpz_t();
    mpz_mul_2exp(scaled, numerator.get_mpz_t(), 64);
    mpz_tdiv_q(scaled, scaled, denominator.get_mpz_t());
    fractions_[index] =
        static_cast<double>(mpz_sgn(scaled) * static_cast<int64_t>(mpz_getlimbn(scaled, 0) >> 11)) * 0x1p-53;
    mpz_tdiv_q_2exp(scaled, scaled, 64);
    are_integers_ = false;
  }
  if (whole.fits_slong_p()) {
    small_[index] = whole.get_si();
  } else {
    large_indices_.push_back(index);
  }
}

Rational SplitCenters::Fraction(size_t index) const {
  const Rational center = centers_.At(first_ + index);
  return center.mpq() - WholePart(center);
}

void SplitCenters::AddIntegers(IntegerVector& draws) {
  if (large_indices_.empty() && draws.words() == 1) {
    const auto draw = [data = draws.data()](size_t i) { return static_cast<int64_t>(data[i]); };
    size_t done = 0;
    for (int64_t sum = 0; done < small_.size() && !__builtin_add_overflow(small_[done], draw(done), &sum);
         ++done) {
      small_[done] = sum;
    }
    if (done == small_.size()) return draws.Assign(small_);
    for (size_t i = 0; i < done; ++i) small_[i] -= draw(i);
  }
  wholes_.Assign(std::span(large_).first(large_indices_.size()));
  const size_t words = std::max(wholes_.words(), draws.words()) + 1;
  const std::span<uint64_t> sums = sums_.Reset(small_.size(), words);
  for (size_t i = 0, next = 0; i < small_.size(); ++i) {
    const bool is_large = next < large_indices_.size() && large_indices_[next] == i;
    const auto whole =
        is_large ? WordsAt(wholes_, next++) : std::span(reinterpret_cast<const uint64_t*>(&small_[i]), 1);
    const std::span<const uint64_t> draw = WordsAt(draws, i);
    __uint128_t column = 0;
    for (size_t j = 0; j < words; ++j, column >>= 64) {
      column += __uint128_t{WordOf(whole, j)} + WordOf(draw, j);
      sums[i * words + j] = static_cast<uint64_t>(column);
    }
  }
  sums_.Narrow();
  std::swap(draws, sums_);
}

}  // namespace offcenter::python
