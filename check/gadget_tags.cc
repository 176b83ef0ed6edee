#include "offcenter/check/gadget_tags.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {

TagTrace::TagTrace(const ModularRing& ring, size_t rank)
    : ring_(ring), rank_(rank), slots_(std::max<size_t>(1, ring.degree() / 2)), fourier_(ring.degree()) {}

// The mean is taken off, so that a wrong σ alone does not look like this fault.
void TagTrace::Load(const GadgetTag& tag) {
  loaded_ = tag.digest();
  size_ = tag.matrix().columns();
  const IntegerVector lifted = ring_.Centered(tag.matrix().coefficients());
  const std::vector<Complex> all =
      fourier_.Forward(std::vector<double>(lifted.int64s().begin(), lifted.int64s().end()));
  std::vector<Complex> h(size_ * size_);
  QuadraticForm whole = {};
  shapes_.resize(slots_);
  for (size_t slot = 0; slot < slots_; ++slot) {
    for (size_t e = 0; e < h.size(); ++e) h[e] = all[e * slots_ + slot] * std::sqrt(slots_);
    shapes_[slot] = GramOf(h.data(), size_, size_);
    Widen(shapes_[slot], size_, 1, whole);
  }
  singular_ = std::max(singular_, 1.001 * std::sqrt(whole.greatest));

  // A slot has two real dimensions, but one at N = 1, and h·I repeats its matrix for each row.
  const double parts = (ring_.degree() == 1 ? 1.0 : 2.0) * static_cast<double>(size_ == 1 ? rank_ : 1);
  forms_ = {};
  for (std::vector<Complex>& shape : shapes_) {
    for (size_t i = 0; i < size_; ++i)
      shape[i * size_ + i] -= whole.trace / static_cast<double>(slots_ * size_);
    std::ranges::transform(shape, h.begin(), [](const Complex& entry) { return entry.real(); });
    Widen(h, size_, parts, forms_[0]);
    std::ranges::transform(shape, h.begin(), [](const Complex& entry) { return Complex(0, entry.imag()); });
    Widen(h, size_, parts, forms_[1]);
  }
  // What rounding leaves of a tag that is alike in all directions is no shape.
  if (std::max(forms_[0].greatest, forms_[1].greatest) < 1e-9 * whole.greatest) shapes_.clear();
}

void TagTrace::Add(std::span<const double> x, const std::optional<GadgetTag>& tag) {
  ++count_;
  if (tag && loaded_ != tag->digest()) Load(*tag);
  if (!tag || shapes_.empty()) return;
  const std::vector<Complex> all = fourier_.Forward(x.first(rank_ * ring_.degree()));
  for (size_t slot = 0; slot < slots_; ++slot) {
    for (size_t i = 0; i < rank_; ++i) {
      for (size_t j = 0; j < size_; ++j) {
        const Complex entry = shapes_[slot][i % size_ * size_ + j];
        const Complex product =
            ComplexDot(&all[i * slots_ + slot], &all[(i - i % size_ + j) * slots_ + slot], 1);
        totals_[0].sum += entry.real() * product.real();
        totals_[1].sum += entry.imag() * product.imag();
      }
    }
  }
  for (size_t part = 0; part < 2; ++part) {
    QuadraticForm& total = totals_[part].form;
    total.trace += forms_[part].trace;
    total.sum_of_squares += forms_[part].sum_of_squares;
    total.greatest = std::max(total.greatest, forms_[part].greatest);
  }
}

// TestForm's bound is linear in a form's trace and sum of squares, so their means serve forms that vary.
Finding TagTrace::Test(const Smoothness& smoothness) const {
  const auto n = static_cast<double>(count_);
  const std::array shapes = {"H H*, as when the perturbation forgets the dropped digits",
                             "the imaginary part of H H*, as after a wrong conjugate"};
  Finding worst = {"tag shape", 0, ""};
  for (size_t part = 0; part < 2; ++part) {
    const auto& [total, sum] = totals_[part];
    const QuadraticForm mean = {total.trace / n, total.sum_of_squares / n, -total.greatest, total.greatest};
    TestLean({mean, sum}, count_, shapes[part], 2, smoothness, worst);
  }
  if (worst.detail.empty()) worst.detail = "H H* is alike in all directions";
  return worst;
}

}  // namespace offcenter::internal
