// Quadratic forms that are one Hermitian matrix in each slot. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"
#include "offcenter/check/fourier.h"

namespace offcenter::internal {

// A form's law, and its sum over the vectors so far.
struct FormSum {
  QuadraticForm form = {};
  double sum = 0;
};

// Σ a·conj(b). The library's product looks for infinities, which costs several times as much.
inline Complex ComplexDot(const Complex* a, const Complex* b, size_t size) {
  double real = 0;
  double imaginary = 0;
  for (size_t i = 0; i < size; ++i) {
    real += a[i].real() * b[i].real() + a[i].imag() * b[i].imag();
    imaginary += a[i].imag() * b[i].real() - a[i].real() * b[i].imag();
  }
  return {real, imaginary};
}

// The Hermitian matrix of the products of `count` rows.
std::vector<Complex> GramOf(const Complex* rows, size_t count, size_t length);

// Adds one slot's Hermitian matrix to a form, `parts` times. Its Frobenius norm and its rows' sums both bound
// its eigenvalues.
void Widen(const std::vector<Complex>& matrix, size_t size, double parts, QuadraticForm& form);

double StandardErrors(double sum, const QuadraticForm& form, uint64_t count);

// One of so many `tests` of whether the covariance leans toward a shape.
void TestLean(const FormSum& statistic, uint64_t count, const std::string& shape, double tests,
              const Smoothness& smoothness, Finding& worst);

}  // namespace offcenter::internal
