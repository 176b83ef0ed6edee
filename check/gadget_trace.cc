#include "offcenter/check/gadget_trace.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace offcenter::internal {
namespace {

// The gadget lattice's Gram-Schmidt vectors, along which its sampler's steps draw, without their dropped
// digits. In each block the first is g's, and direction i > 0 is what b·e_(i-1) - e_i has beyond the rows
// before it.
std::vector<GadgetStep> GadgetSteps(const Gadget& gadget) {
  const auto base = static_cast<double>(gadget.base());
  std::vector<GadgetStep> steps;
  for (const Gadget::Block& block : gadget.blocks()) {
    const std::string modulus = gadget.blocks().size() == 1 ? "q" : std::to_string(block.q);
    for (size_t i = 0; i < block.digits; ++i) {
      if (i > 0 && i < gadget.drop()) continue;
      std::vector<double> u(i == 0 ? block.digits : i);
      for (size_t l = 0; l < u.size(); ++l)
        u[l] = std::pow(base, static_cast<double>(l) - static_cast<double>(u.size()));
      if (i > 0) u.push_back(-std::inner_product(u.begin(), u.end(), u.begin(), 0.0));
      u.erase(u.begin(), u.begin() + static_cast<ptrdiff_t>(gadget.drop()));
      const double length = std::sqrt(std::inner_product(u.begin(), u.end(), u.begin(), 0.0));
      for (double& part : u) part /= length;
      const std::string label = i == 0 ? "q" : std::to_string(i);
      const std::string digit = "digit " + label + (gadget.blocks().size() == 1 ? "" : " mod " + modulus);
      steps.push_back({label, i == 0 ? "multiple of " + modulus : digit, block.first, std::move(u)});
    }
  }
  return steps;
}

}  // namespace

Trace::Trace(const GadgetKey& key, double singular, const BlockSigmas& sigmas)
    : degree_(key.degree()),
      slots_(std::max<size_t>(1, degree_ / 2)),
      first_(key.gadget().drop() > 0 ? key.rank() : 0),
      top_(key.r().rows()),
      bottom_(key.r().columns()),
      digits_(key.gadget().kept()),
      base_(static_cast<double>(key.base())),
      singular_(singular * std::max(1.0, sigmas.top / sigmas.first)),
      top_sigma_(sigmas.top),
      bottom_sigma_(sigmas.bottom),
      parts_(degree_ == 1 ? 1 : 2),
      fourier_(degree_),
      r_(slots_ * top_ * bottom_),
      steps_(GadgetSteps(key.gadget())),
      top_products_(slots_ * top_ * top_) {
  for (size_t j = 0; j < bottom_; ++j)
    columns_.push_back(key.gadget().Column(key.rank(), j / digits_, j % digits_ + key.gadget().drop()));
  for (size_t row = 0; row < top_; ++row) {
    const double scale = std::sqrt(slots_) * (row < first_ ? sigmas.top / sigmas.first : 1);
    for (size_t j = 0; j < bottom_; ++j) {
      const std::span<const int64_t> entry = key.r().at(row, columns_[j]);
      const std::vector<Complex> values = fourier_.Forward(std::vector<double>(entry.begin(), entry.end()));
      for (size_t slot = 0; slot < slots_; ++slot)
        r_[(slot * top_ + row) * bottom_ + j] = values[slot] * scale;
    }
  }
  // x₁*·M·x₂ has the eigenvalues ±s/2 for each singular value s of M.
  for (FormSum& cross : cross_) cross.form = {0, 0, -singular_ / 2, singular_ / 2};
  for (const Complex& entry : r_) {
    cross_[0].form.sum_of_squares += parts_ * entry.real() * entry.real() / 2;
    cross_[1].form.sum_of_squares += parts_ * entry.imag() * entry.imag() / 2;
  }
  DescribeDigitForms();
}

// In a slot, a direction gives d vectors [R/σ₁; I/σ₂]·u, and its form has the eigenvalues of their Gram
// matrix.
void Trace::DescribeDigitForms() {
  const size_t rank = bottom_ / digits_;
  std::vector<Complex> images(rank * top_);
  for (size_t slot = 0; slot < slots_; ++slot) {
    for (GadgetStep& step : steps_) {
      for (size_t e = 0; e < images.size(); ++e)
        images[e] = step.Along(RowOf(slot, e % top_) + e / top_ * digits_) / top_sigma_;
      std::vector<Complex> gram = GramOf(images.data(), rank, top_);
      for (size_t i = 0; i < rank; ++i) gram[i * rank + i] += 1 / (bottom_sigma_ * bottom_sigma_);
      Widen(gram, rank, parts_, step.statistic.form);
    }
  }
}

void Trace::Add(std::span<const double> x) {
  const std::vector<Complex> all = fourier_.Forward(x.first((top_ + bottom_) * degree_));
  std::vector<Complex> own(top_ + bottom_);
  std::vector<Complex> by_real(bottom_);
  std::vector<Complex> by_imaginary(bottom_);
  for (size_t slot = 0; slot < slots_; ++slot) {
    for (size_t i = 0; i < own.size(); ++i)
      own[i] = all[(i < top_ ? i : top_ + columns_[i - top_]) * slots_ + slot];
    const Complex* bottom = &own[top_];
    std::ranges::fill(by_real, 0);
    std::ranges::fill(by_imaginary, 0);
    for (size_t i = 0; i < top_; ++i) {
      for (size_t j = 0; j <= i; ++j)
        top_products_[(slot * top_ + i) * top_ + j] += ComplexDot(&own[i], &own[j], 1);
      const Complex* row = RowOf(slot, i);
      const Complex turned(own[i].imag(), -own[i].real());
      for (size_t j = 0; j < bottom_; ++j) {
        by_real[j] += row[j].real() * own[i];
        by_imaginary[j] += row[j].imag() * turned;
      }
    }
    // The two add up to R*·x₁.
    cross_[0].sum += ComplexDot(by_real.data(), bottom, bottom_).real();
    cross_[1].sum += ComplexDot(by_imaginary.data(), bottom, bottom_).real();
    std::vector<Complex>& folded = by_real;
    for (size_t j = 0; j < bottom_; ++j)
      folded[j] = (by_real[j] + by_imaginary[j]) / top_sigma_ + bottom[j] / bottom_sigma_;
    for (GadgetStep& step : steps_) {
      for (size_t first = 0; first < bottom_; first += digits_)
        step.statistic.sum += std::norm(step.Along(&folded[first]));
    }
  }
  ++count_;
}

Trace::Matrix Trace::Gram(size_t slot) const { return GramOf(RowOf(slot, 0), top_, bottom_); }

// L*·L - L·L*, for the Cholesky factor L of the top perturbation's covariance at the usual σ_g.
Trace::Matrix Trace::RootFault(const Matrix& gram) const {
  const double usual = 5 * (base_ * base_ + 1) / (top_sigma_ * top_sigma_);
  const double scale = std::min(usual, 0.9 / std::max(singular_ * singular_, 1.0));
  Matrix covariance(gram.size());
  Matrix lower(gram.size());
  Matrix adjoint(gram.size());
  for (size_t e = 0; e < gram.size(); ++e) {
    const size_t i = e / top_;
    const size_t j = e % top_;
    covariance[e] = (i == j ? 1.0 : 0.0) - scale * gram[e];
    if (j > i) continue;
    const Complex rest = covariance[e] - ComplexDot(&lower[i * top_], &lower[j * top_], j);
    lower[e] = i == j ? std::sqrt(rest.real()) : rest / lower[j * top_ + j].real();
    adjoint[j * top_ + i] = std::conj(lower[e]);
  }
  Matrix fault = GramOf(adjoint.data(), top_, top_);
  for (size_t e = 0; e < fault.size(); ++e) fault[e] -= covariance[e];
  return fault;
}

void Trace::AddTopForm(size_t slot, const Matrix& matrix, FormSum& statistic) const {
  Widen(matrix, top_, parts_, statistic.form);
  statistic.form.least = -statistic.form.greatest;
  for (size_t i = 0; i < top_; ++i) {
    const Complex* products = &top_products_[(slot * top_ + i) * top_];
    statistic.sum += 2 * ComplexDot(products, &matrix[i * top_], i).real() +
                     products[i].real() * matrix[i * top_ + i].real();
  }
}

// The diagonal has each block's mean taken off, so that a wrong σ alone does not look like a leak.
Finding Trace::TestTopShape(const Smoothness& smoothness) const {
  const auto mean_of = [&](size_t first, size_t rows) {
    double sum = 0;
    for (size_t slot = 0; slot < slots_; ++slot)
      sum += ComplexDot(RowOf(slot, first), RowOf(slot, first), rows * bottom_).real();
    return sum / static_cast<double>(slots_ * rows);
  };
  std::vector<double> means(top_, mean_of(first_, top_ - first_));
  if (first_ > 0) std::fill_n(means.begin(), first_, mean_of(0, first_));
  FormSum diagonal, real, imaginary, root;
  for (size_t slot = 0; slot < slots_; ++slot) {
    const Matrix gram = Gram(slot);
    Matrix on(gram.size()), off(gram.size()), turned(gram.size());
    for (size_t e = 0; e < gram.size(); ++e) {
      const bool is_on = e / top_ == e % top_;
      (is_on ? on : off)[e] = gram[e].real() - (is_on ? means[e / top_] : 0);
      turned[e] = {0, gram[e].imag()};
    }
    AddTopForm(slot, on, diagonal);
    AddTopForm(slot, off, real);
    AddTopForm(slot, turned, imaginary);
    AddTopForm(slot, RootFault(gram), root);
  }
  Finding worst = {"top shape", 0, ""};
  TestLean(diagonal, count_, "the diagonal of R R*", 4, smoothness, worst);
  TestLean(real, count_, "the real part of R R*", 4, smoothness, worst);
  TestLean(imaginary, count_, "the imaginary part of R R*, as after a wrong conjugate", 4, smoothness, worst);
  TestLean(root, count_, "L* L - L L*, as after a wrong transpose", 4, smoothness, worst);
  if (worst.detail.empty()) worst.detail = "R R* is alike in all directions";
  return worst;
}

// For a large fault of any shape.
Finding Trace::TestTopEntries(const Smoothness& smoothness) const {
  Finding worst = {"top entries", 0, ""};
  for (size_t e = 0; e < top_products_.size(); ++e) {
    const size_t i = e / top_ % top_;
    const size_t j = e % top_;
    if (j > i) continue;
    const QuadraticForm form =
        i == j ? QuadraticForm{parts_, parts_, 0, 1} : QuadraticForm{0, parts_ / 2, -0.5, 0.5};
    const Complex sum = top_products_[e];
    const double part = i == j || std::abs(sum.real()) > std::abs(sum.imag()) ? sum.real() : sum.imag();
    // One within 3 standard errors is never the cause of a failure, and there can be millions.
    if (!worst.detail.empty() && std::abs(StandardErrors(part, form, count_)) < 3) continue;
    KeepWorst(worst, TestForm(part, count_, form, smoothness), [&] {
      return Printed("the covariance of polynomials %zu and %zu in slot %zu is %+.1f standard errors off",
                     j + 1, i + 1, e / (top_ * top_), StandardErrors(part, form, count_));
    });
  }
  worst.log_p = Bonferroni(worst.log_p, static_cast<double>(top_products_.size()));
  return worst;
}

Finding Trace::TestDigits(const Smoothness& smoothness) const {
  Finding worst = {"digits", 0, ""};
  for (const GadgetStep& step : steps_) {
    TestLean(step.statistic, count_, "the gadget sampler's " + step.name, static_cast<double>(steps_.size()),
             smoothness, worst);
  }
  return worst;
}

std::vector<Finding> Trace::Test(const Smoothness& smoothness) const {
  Finding cross = {"cross shape", 0, ""};
  TestLean(cross_[0], count_, "the real part of R, between the blocks", 2, smoothness, cross);
  TestLean(cross_[1], count_, "the imaginary part of R, between the blocks", 2, smoothness, cross);
  if (cross.detail.empty()) cross.detail = "R is zero";
  return {TestTopShape(smoothness), TestTopEntries(smoothness), cross, TestDigits(smoothness)};
}

std::vector<CheckReport::Bar> Trace::Bars() const {
  const auto n = static_cast<double>(count_);
  std::vector<CheckReport::Bar> bars;
  for (const GadgetStep& step : steps_) {
    const auto& [form, sum] = step.statistic;
    bars.push_back(
        {step.label, sum / n / form.trace, 1, std::sqrt(2 * form.sum_of_squares / n) / form.trace});
  }
  return bars;
}

}  // namespace offcenter::internal
