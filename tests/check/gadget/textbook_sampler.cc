#include "offcenter/tests/check/gadget/textbook_sampler.h"

#include <cmath>

#include "offcenter/sampler/dynamic/dynamic.h"

namespace offcenter::testing {
namespace {

using internal::Complex;

constexpr double kEta = 2.2;
constexpr double kDigitError = 1.5;

double Draw(double sigma, double center, Rng& rng) {
  return static_cast<double>(Dynamic().SampleSigma(sigma, center, rng));
}

double SumOfSquares(const std::vector<Complex>& slots) {
  double sum = 0;
  for (const Complex& slot : slots) sum += std::norm(slot);
  return sum;
}

}  // namespace

TextbookSampler::TextbookSampler(const GadgetKey& key, const GadgetWidths& widths, Fault fault,
                                 const GadgetVariant& variant)
    : key_(key),
      variant_(variant),
      slot_count_(key.degree() / 2),
      top_(key.top_columns()),
      fourier_(key.degree()),
      r_(SlotsOf(key.r().coefficients())),
      assumed_r_(r_),
      bottom_sigma_(widths.bottom.ApproximateSigma()),
      gadget_variance_(kEta * kEta * static_cast<double>(key.base() * key.base() + 1)),
      fault_(fault) {
  for (size_t e = 0; fault == Fault::kConjugatedTrapdoor && e < r_.size(); ++e)
    assumed_r_[e] = std::conj(r_[e]);
  const Slots h = variant.tag ? SlotsOf(key.ring().Centered(variant.tag->matrix().coefficients()).int64s())
                              : Slots(slot_count_, 1);
  for (size_t i = 0; i < key.gadget().drop(); ++i) {
    for (const Complex& slot : h) low_.push_back(slot * std::pow(key.base(), i));
  }
  for (size_t slot = 0; slot < slot_count_; ++slot) factors_.push_back(Factor(Covariance(slot, widths)));
}

TextbookSampler::Slots TextbookSampler::SlotsOf(std::span<const int64_t> coefficients) const {
  Slots slots = fourier_.Forward(std::vector<double>(coefficients.begin(), coefficients.end()));
  for (Complex& slot : slots) slot *= std::sqrt(slot_count_);
  return slots;
}

std::vector<double> TextbookSampler::Times(const Slots& matrix, const std::vector<double>& vector) const {
  const Slots slots = fourier_.Forward(vector);
  Slots product(matrix.size() / slots.size() * slot_count_);
  for (size_t e = 0; e < matrix.size(); ++e)
    product[e / slots.size() * slot_count_ + e % slot_count_] += matrix[e] * slots[e % slots.size()];
  return fourier_.Inverse(product);
}

TextbookSampler::Slots TextbookSampler::Covariance(size_t slot, const GadgetWidths& widths) const {
  const double scale = 1 / (1 / gadget_variance_ - 1 / (bottom_sigma_ * bottom_sigma_));
  const double excess = fault_ == Fault::kDigitWidth ? (kDigitError * kDigitError - 1) * gadget_variance_ *
                                                           SumOfSquares(r_) / static_cast<double>(r_.size())
                                                     : 0;
  const size_t row = r_.size() / top_;
  Slots covariance(top_ * top_);
  for (size_t i = 0; i < top_; ++i) {
    const double sigma = (i == 0 ? widths.first.value_or(widths.top) : widths.top).ApproximateSigma();
    covariance[i * top_ + i] = sigma * sigma - kEta * kEta - excess;
    for (size_t j = 0; j <= i; ++j) {
      for (size_t e = slot; e < row; e += slot_count_)
        covariance[i * top_ + j] -= scale * assumed_r_[i * row + e] * std::conj(assumed_r_[j * row + e]);
    }
  }
  if (fault_ == Fault::kForgottenTag) {
    covariance[0] -= gadget_variance_ * SumOfSquares(low_) / static_cast<double>(slot_count_);
  } else if (fault_ != Fault::kForgottenDigits) {
    for (size_t e = slot; e < low_.size(); e += slot_count_)
      covariance[0] -= gadget_variance_ * std::norm(low_[e]);
  }
  return covariance;
}

TextbookSampler::Slots TextbookSampler::Factor(Slots covariance) const {
  Slots factor(covariance.size());
  for (size_t i = 0; i < top_; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      Complex& entry = covariance[i * top_ + j];
      for (size_t l = 0; l < j; ++l) entry -= covariance[i * top_ + l] * std::conj(covariance[j * top_ + l]);
      entry = i == j ? std::sqrt(entry.real()) : entry / covariance[j * top_ + j];
      const bool is_turned = fault_ == Fault::kMissingTranspose;
      factor[is_turned ? j * top_ + i : i * top_ + j] =
          is_turned || fault_ == Fault::kConjugatedFactor ? std::conj(entry) : entry;
    }
  }
  return factor;
}

std::vector<double> TextbookSampler::TopNoise(Rng& rng) const {
  const auto normal = [&] { return Draw(1024, 0, rng) / 1024; };
  Slots noise(top_ * slot_count_);
  for (size_t slot = 0; slot < slot_count_; ++slot) {
    for (size_t j = 0; j < top_; ++j) {
      const Complex white = {normal(), normal()};
      for (size_t i = 0; i < top_; ++i) noise[i * slot_count_ + slot] += factors_[slot][i * top_ + j] * white;
    }
  }
  return fourier_.Inverse(noise);
}

void TextbookSampler::DrawDigits(const Gadget::Block& block, int64_t value, Rng& rng, double* z) const {
  const auto b = static_cast<double>(block.base);
  const auto q = static_cast<double>(block.q);
  const bool is_faulty = fault_ == Fault::kDigitWidth && block.first + block.digits == key_.digits();
  const auto sum = [&](size_t i) { return (std::pow(b, 2 * i) - 1) / (b * b - 1); };
  auto t = static_cast<double>(value);
  t += q * Draw(std::sqrt(gadget_variance_ * sum(block.digits)) / q, -t / q, rng);
  for (size_t i = block.digits - 1; i > 0; --i) {
    const double error = is_faulty && i == 5 ? kDigitError : 1;
    z[i * key_.degree()] =
        Draw(error * std::sqrt(gadget_variance_ * sum(i) / sum(i + 1)), t * std::pow(b, i) / sum(i + 1), rng);
    t -= std::pow(b, i) * z[i * key_.degree()];
  }
  z[0] = t;
}

IntegerVector TextbookSampler::Sample(const std::vector<int64_t>& target, Rng& rng) const {
  const size_t degree = key_.degree();
  const double rest = bottom_sigma_ * bottom_sigma_ - gadget_variance_;
  std::vector<double> bottom(key_.gadget().kept() * degree);
  for (double& p : bottom) p = Draw(std::sqrt(rest), 0, rng);
  const std::vector<double> pull = Times(assumed_r_, bottom);
  const double gamma = fault_ == Fault::kUnpulledTop ? 0 : gadget_variance_ / rest;
  std::vector<int64_t> x;
  for (const double noise : TopNoise(rng))
    x.push_back(std::lround(Draw(kEta, noise - gamma * pull[x.size()], rng)));
  x.insert(x.end(), bottom.begin(), bottom.end());

  std::vector<int64_t> values = key_.Image(x, variant_);
  key_.ring().Subtract(target, values, values);
  if (variant_.tag) values = key_.ring().Multiply(variant_.tag->inverse().coefficients(), values);
  std::vector<double> z(key_.digits() * degree);
  for (size_t m = 0; m < values.size(); ++m) {
    const Gadget::Block& block = key_.gadget().blocks()[m / degree];
    DrawDigits(block, values[m], rng, &z[block.first * degree + m % degree]);
  }
  const auto kept = z.end() - static_cast<ptrdiff_t>(bottom.size());
  std::vector<double> lifted = Times(r_, {kept, z.end()});
  lifted.insert(lifted.end(), kept, z.end());
  if (!low_.empty()) {
    const std::vector<double> error = Times(low_, {z.begin(), kept});
    for (size_t m = 0; m < degree; ++m) lifted[m] += error[m];
  }
  for (size_t m = 0; m < x.size(); ++m) x[m] += std::lround(lifted[m]);
  IntegerVector preimage;
  preimage.Assign(x);
  return preimage;
}

}  // namespace offcenter::testing
