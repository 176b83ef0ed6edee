#include "offcenter/check/gadget_trace.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace offcenter::internal {
namespace {

// Direction i > 0 is what b·e_(i-1) - e_i has beyond the rows before it.
std::vector<std::vector<double>> GadgetDirections(double base, size_t digits) {
  std::vector<std::vector<double>> directions;
  for (size_t i = 0; i < digits; ++i) {
    const size_t end = i == 0 ? digits : i;
    std::vector<double>& u = directions.emplace_back(digits);
    for (size_t l = 0; l < end; ++l) u[l] = std::pow(base, static_cast<double>(l) - static_cast<double>(end));
    if (i > 0) u[i] = -std::inner_product(u.begin(), u.end(), u.begin(), 0.0);
    const double length = std::sqrt(std::inner_product(u.begin(), u.end(), u.begin(), 0.0));
    for (double& part : u) part /= length;
  }
  return directions;
}

// Σ a·conj(b). The library's product looks for infinities, which costs several times as much.
Complex ComplexDot(const Complex* a, const Complex* b, size_t size) {
  double real = 0;
  double imaginary = 0;
  for (size_t i = 0; i < size; ++i) {
    real += a[i].real() * b[i].real() + a[i].imag() * b[i].imag();
    imaginary += a[i].imag() * b[i].real() - a[i].real() * b[i].imag();
  }
  return {real, imaginary};
}

// The Hermitian matrix of the products of `count` rows.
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

// Adds one slot's Hermitian matrix to a form. Its Frobenius norm and its rows' sums both bound its
// eigenvalues.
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

}  // namespace

Trace::Trace(const GadgetKey& key, double singular, double top_sigma, double bottom_sigma)
    : degree_(key.r().degree()),
      slots_(std::max<size_t>(1, degree_ / 2)),
      top_(key.r().rows()),
      bottom_(key.r().columns()),
      digits_(key.public_key().digits()),
      base_(static_cast<double>(key.public_key().base())),
      singular_(singular),
      top_sigma_(top_sigma),
      bottom_sigma_(bottom_sigma),
      parts_(degree_ == 1 ? 1 : 2),
      fourier_(degree_),
      r_(slots_ * top_ * bottom_),
      directions_(GadgetDirections(base_, digits_)),
      top_products_(slots_ * top_ * top_),
      steps_(digits_) {
  for (size_t row = 0; row < top_; ++row) {
    const int64_t* first = key.r().at(row, 0).data();
    const std::vector<Complex> values =
        fourier_.Forward(std::vector<double>(first, first + bottom_ * degree_));
    for (size_t e = 0; e < values.size(); ++e)
      r_[(e % slots_ * top_ + row) * bottom_ + e / slots_] = values[e] * std::sqrt(slots_);
  }
  // x₁*·M·x₂ has the eigenvalues ±s/2 for each singular value s of M.
  for (Statistic& cross : cross_) cross.form = {0, 0, -singular / 2, singular / 2};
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
    for (size_t step = 0; step < digits_; ++step) {
      const std::vector<double>& u = directions_[step];
      for (size_t e = 0; e < images.size(); ++e) {
        const Complex* entries = RowOf(slot, e % top_) + e / top_ * digits_;
        images[e] = std::inner_product(u.begin(), u.end(), entries, Complex()) / top_sigma_;
      }
      std::vector<Complex> gram = GramOf(images.data(), rank, top_);
      for (size_t i = 0; i < rank; ++i) gram[i * rank + i] += 1 / (bottom_sigma_ * bottom_sigma_);
      Widen(gram, rank, parts_, steps_[step].form);
    }
  }
}

void Trace::Add(std::span<const double> x) {
  const std::vector<Complex> all = fourier_.Forward(x.first((top_ + bottom_) * degree_));
  std::vector<Complex> own(top_ + bottom_);
  std::vector<Complex> by_real(bottom_);
  std::vector<Complex> by_imaginary(bottom_);
  for (size_t slot = 0; slot < slots_; ++slot) {
    for (size_t i = 0; i < own.size(); ++i) own[i] = all[i * slots_ + slot];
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
    for (size_t step = 0; step < digits_; ++step) {
      const std::vector<double>& u = directions_[step];
      const auto end = step == 0 ? u.end() : u.begin() + static_cast<ptrdiff_t>(step) + 1;
      for (size_t first = 0; first < bottom_; first += digits_)
        steps_[step].sum += std::norm(std::inner_product(u.begin(), end, &folded[first], Complex()));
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

void Trace::AddTopForm(size_t slot, const Matrix& matrix, Statistic& statistic) const {
  Widen(matrix, top_, parts_, statistic.form);
  statistic.form.least = -statistic.form.greatest;
  for (size_t i = 0; i < top_; ++i) {
    const Complex* products = &top_products_[(slot * top_ + i) * top_];
    statistic.sum += 2 * ComplexDot(products, &matrix[i * top_], i).real() +
                     products[i].real() * matrix[i * top_ + i].real();
  }
}

void Trace::TestLean(const Statistic& statistic, const char* shape, double tests,
                     const Smoothness& smoothness, Finding& worst) const {
  const auto& [form, sum] = statistic;
  if (!(form.sum_of_squares > 0)) return;
  KeepWorst(worst, Bonferroni(TestForm(sum, count_, form, smoothness), tests), [&] {
    return Printed("the covariance leans %+.1f standard errors toward %s",
                   StandardErrors(statistic.sum, statistic.form, count_), shape);
  });
}

// The diagonal has its mean taken off, so that a wrong σ alone does not look like a leak.
Finding Trace::TestTopShape(const Smoothness& smoothness) const {
  const double mean = ComplexDot(r_.data(), r_.data(), r_.size()).real() / static_cast<double>(slots_ * top_);
  Statistic diagonal, real, imaginary, root;
  for (size_t slot = 0; slot < slots_; ++slot) {
    const Matrix gram = Gram(slot);
    Matrix on(gram.size()), off(gram.size()), turned(gram.size());
    for (size_t e = 0; e < gram.size(); ++e) {
      const bool is_on = e / top_ == e % top_;
      (is_on ? on : off)[e] = gram[e].real() - (is_on ? mean : 0);
      turned[e] = {0, gram[e].imag()};
    }
    AddTopForm(slot, on, diagonal);
    AddTopForm(slot, off, real);
    AddTopForm(slot, turned, imaginary);
    AddTopForm(slot, RootFault(gram), root);
  }
  Finding worst = {"top shape", 0, ""};
  TestLean(diagonal, "the diagonal of R R*", 4, smoothness, worst);
  TestLean(real, "the real part of R R*", 4, smoothness, worst);
  TestLean(imaginary, "the imaginary part of R R*, as after a wrong conjugate", 4, smoothness, worst);
  TestLean(root, "L* L - L L*, as after a wrong transpose", 4, smoothness, worst);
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
  for (size_t step = 0; step < digits_; ++step) {
    const std::string shape =
        step == 0 ? "the gadget sampler's multiple of q" : Printed("the gadget sampler's digit %zu", step);
    TestLean(steps_[step], shape.c_str(), static_cast<double>(digits_), smoothness, worst);
  }
  return worst;
}

std::vector<Finding> Trace::Test(const Smoothness& smoothness) const {
  Finding cross = {"cross shape", 0, ""};
  TestLean(cross_[0], "the real part of R, between the blocks", 2, smoothness, cross);
  TestLean(cross_[1], "the imaginary part of R, between the blocks", 2, smoothness, cross);
  if (cross.detail.empty()) cross.detail = "R is zero";
  return {TestTopShape(smoothness), TestTopEntries(smoothness), cross, TestDigits(smoothness)};
}

std::vector<CheckReport::Bar> Trace::Bars() const {
  const auto n = static_cast<double>(count_);
  std::vector<CheckReport::Bar> bars;
  for (size_t step = 0; step < digits_; ++step) {
    const auto& [form, sum] = steps_[step];
    bars.push_back({step == 0 ? "q" : std::to_string(step), sum / n / form.trace, 1,
                    std::sqrt(2 * form.sum_of_squares / n) / form.trace});
  }
  return bars;
}

}  // namespace offcenter::internal
