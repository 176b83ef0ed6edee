#include "offcenter/check/slot_forms.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {

std::vector<Complex> GramOf(const Complex* rows, size_t count, size_t length) {
  std::vector<Complex> gram(count * count);
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      gram[i * count + j] = ComplexDot(rows + i * length, rows + j * length, length);
      gram[j * count + i] = std::conj(gram[i * count + j]);
    }
  }
  return gram;
}

void Widen(const std::vector<Complex>& matrix, size_t size, double parts, QuadraticForm& form) {
  double squares = 0;
  double widest = 0;
  for (size_t i = 0; i < size; ++i) {
    double row = 0;
    for (const Complex& entry : std::span(matrix).subspan(i * size, size)) {
      squares += std::norm(entry);
      row += std::sqrt(std::norm(entry));
    }
    widest = std::max(widest, row);
    form.trace += parts * matrix[i * size + i].real();
  }
  form.sum_of_squares += parts * squares;
  form.greatest = std::max(form.greatest, std::min(widest, std::sqrt(squares)));
}

double StandardErrors(double sum, const QuadraticForm& form, uint64_t count) {
  const auto n = static_cast<double>(count);
  return (sum - n * form.trace) / std::sqrt(2 * n * form.sum_of_squares);
}

void TestLean(const FormSum& statistic, uint64_t count, const std::string& shape, double tests,
              const Smoothness& smoothness, Finding& worst) {
  if (!(statistic.form.sum_of_squares > 0)) return;
  KeepWorst(worst, Bonferroni(TestForm(statistic.sum, count, statistic.form, smoothness), tests), [&] {
    return Printed("the covariance leans %+.1f standard errors toward ",
                   StandardErrors(statistic.sum, statistic.form, count)) +
           shape;
  });
}

}  // namespace offcenter::internal
