#include "offcenter/check/correlations.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {

Correlations::Correlations(size_t rank, size_t degree)
    : rank_(rank),
      degree_(degree),
      slot_count_(std::max<size_t>(1, degree / 2)),
      products_(rank * (rank - 1) / 2 * slot_count_) {}

void Correlations::Add(std::span<const Complex> along) {
  Complex* product = products_.data();
  for (size_t i = 0; i < rank_; ++i) {
    for (size_t j = 0; j < i; ++j) {
      for (size_t slot = 0; slot < slot_count_; ++slot)
        *product++ += along[i * slot_count_ + slot] * std::conj(along[j * slot_count_ + slot]);
    }
  }
  ++count_;
}

// A product of two orthogonal parts is a form with the eigenvalues ±1/2. Two equal shares: the real and the
// imaginary part in each slot, and the real part over all slots.
Finding Correlations::Test(const Smoothness& smoothness) const {
  struct Largest {
    double sum = 0;
    size_t row = 1;
    size_t other = 0;
  };
  Largest single;
  Largest pooled;
  const Complex* product = products_.data();
  for (size_t i = 0; i < rank_; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const auto keep = [&](Largest& largest, double sum) {
        if (!(std::abs(sum) <= std::abs(largest.sum))) largest = {sum, i, j};
      };
      double total = 0;
      for (size_t slot = 0; slot < slot_count_; ++slot, ++product) {
        keep(single, product->real());
        keep(single, product->imag());
        total += product->real();
      }
      keep(pooled, total);
    }
  }
  Finding worst{"correlations", 0, ""};
  const auto test = [&](const Largest& largest, size_t terms, size_t tests, const char* where) {
    const auto products = static_cast<double>(terms);
    const double log_p = TestForm(largest.sum, count_, {0, products / 2, -0.5, 0.5}, smoothness);
    KeepWorst(worst, Bonferroni(log_p, 2 * static_cast<double>(tests)), [&] {
      return Printed("orthogonalised rows %zu and %zu have correlation %+.3g%s", largest.other + 1,
                     largest.row + 1, largest.sum / products / static_cast<double>(count_), where);
    });
  };
  const size_t pairs = products_.size() / slot_count_;
  test(pooled, degree_, pairs, "");
  if (degree_ > 1) test(single, 2, pairs * degree_, " in one slot");
  return worst;
}

}  // namespace offcenter::internal
