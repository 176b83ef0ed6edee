#include "offcenter/ring/fourier/ball_transform.h"

#include <bit>

namespace offcenter::internal {
namespace {

Slots Dft(Slots values, long precision) {
  if (values.size() == 1) return values;
  Slots transformed(values.size());
  acb_dft(transformed[0], values[0], static_cast<long>(values.size()), precision);
  return transformed;
}

}  // namespace

Slots::Slots(size_t size) : balls_(_acb_vec_init(static_cast<long>(size))), size_(size) {
  CleanUpFlintAtThreadExit();
}

Slots::~Slots() {
  for (size_t slot = 0; slot < size_; ++slot) Wipe(balls_ + slot);
  if (balls_ != nullptr) _acb_vec_clear(balls_, static_cast<long>(size_));
}

void Slots::AddProduct(const Slots& a, const Slots& b, long precision) {
  if (a.empty() || b.empty()) return;
  if (empty()) *this = Slots(a.size());
  for (size_t j = 0; j < size_; ++j) acb_addmul((*this)[j], a[j], b[j], precision);
}

Slots UnitRoots(size_t degree, size_t count, long precision) {
  Slots roots(count);
  _acb_vec_unit_roots(roots[0], static_cast<long>(2 * degree), static_cast<long>(count), precision);
  return roots;
}

BallTransform::BallTransform(size_t degree, long precision)
    : degree_(degree), precision_(precision), twist_(UnitRoots(degree, SlotCount(degree), precision)) {}

// With n = N/2, each slot's point has x^n = i, so slot j is Σ (a_m + i·a_{m+n})·exp(iπm/N)·exp(2πi·jm/n).
// Arb's transform has the opposite sign in that last factor, hence the conjugations.
Slots BallTransform::Forward(std::span<const Ball> coefficients) const {
  const size_t n = twist_.size();
  Slots folded(n);
  for (size_t m = 0; m < n; ++m) {
    arb_set(acb_realref(folded[m]), coefficients[m]);
    if (degree_ > 1) arb_set(acb_imagref(folded[m]), coefficients[m + n]);
    acb_mul(folded[m], folded[m], twist_[m], precision_);
    acb_conj(folded[m], folded[m]);
  }
  folded = Dft(std::move(folded), precision_);
  for (size_t j = 0; j < n; ++j) acb_conj(folded[j], folded[j]);
  return folded;
}

Slots BallTransform::Forward(std::span<const Integer> coefficients) const {
  if (std::all_of(coefficients.begin(), coefficients.end(), [](const Integer& c) { return c == 0; }))
    return {};
  return Forward(std::vector<Ball>(coefficients.begin(), coefficients.end()));
}

std::vector<Ball> BallTransform::Inverse(const Slots& slots) const {
  std::vector<Ball> coefficients(degree_);
  if (slots.empty()) return coefficients;
  const size_t n = twist_.size();
  const int levels = std::countr_zero(n);
  Slots folded(n);
  for (size_t j = 0; j < n; ++j) acb_mul_2exp_si(folded[j], slots[j], -levels);
  folded = Dft(std::move(folded), precision_);
  for (size_t m = 0; m < n; ++m) {
    acb_conj(folded[m], folded[m]);
    acb_mul(folded[m], folded[m], twist_[m], precision_);
    arb_set(coefficients[m], acb_realref(folded[m]));
    if (degree_ > 1) arb_neg(coefficients[m + n], acb_imagref(folded[m]));
  }
  return coefficients;
}

}  // namespace offcenter::internal
