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

}  // namespace

TextbookSampler::TextbookSampler(const GadgetKey& key, double sigma, Fault fault)
    : key_(key.public_key()),
      slot_count_(key_.degree() / 2),
      fourier_(key_.degree()),
      r_(fourier_.Forward(std::vector<double>(key.r().coefficients().begin(), key.r().coefficients().end()))),
      sigma_(sigma),
      gadget_variance_(kEta * kEta * static_cast<double>(key_.base() * key_.base() + 1)),
      fault_(fault) {
  for (Complex& slot : r_) slot *= std::sqrt(slot_count_);
}

std::vector<double> TextbookSampler::TimesR(const std::vector<double>& bottom) const {
  const Slots slots = fourier_.Forward(bottom);
  Slots product(2 * slot_count_);
  for (size_t e = 0; e < r_.size(); ++e)
    product[e / slots.size() * slot_count_ + e % slot_count_] += r_[e] * slots[e % slots.size()];
  return fourier_.Inverse(product);
}

std::vector<double> TextbookSampler::TopNoise(Rng& rng) const {
  const double scale = 1 / (1 / gadget_variance_ - 1 / (sigma_ * sigma_));
  const auto normal = [&] { return Draw(1024, 0, rng) / 1024; };
  double excess = 0;
  for (size_t e = 0; fault_ == Fault::kDigitWidth && e < r_.size(); ++e)
    excess += (kDigitError * kDigitError - 1) * gadget_variance_ * std::norm(r_[e]) /
              static_cast<double>(r_.size());
  Slots noise(2 * slot_count_);
  for (size_t slot = 0; slot < slot_count_; ++slot) {
    double first = sigma_ * sigma_ - kEta * kEta - excess;
    double second = first;
    Complex between;
    for (size_t e = slot; e < r_.size() / 2; e += slot_count_) {
      const Complex below = r_[r_.size() / 2 + e];
      first -= scale * std::norm(r_[e]);
      second -= scale * std::norm(below);
      between -= scale * below * std::conj(r_[e]);
    }
    const Complex corner = between / std::sqrt(first);
    const Complex a = {normal(), normal()};
    const Complex b = {normal(), normal()};
    noise[slot] = std::sqrt(first) * a;
    noise[slot_count_ + slot] = std::sqrt(second - std::norm(corner)) * b;
    if (fault_ == Fault::kMissingTranspose) {
      noise[slot] += std::conj(corner) * b;
    } else {
      noise[slot_count_ + slot] += (fault_ == Fault::kConjugatedFactor ? std::conj(corner) : corner) * a;
    }
  }
  return fourier_.Inverse(noise);
}

void TextbookSampler::DrawDigits(int64_t value, Rng& rng, double* z) const {
  const auto b = static_cast<double>(key_.base());
  const auto q = static_cast<double>(key_.q());
  const auto sum = [&](size_t i) { return (std::pow(b, 2 * i) - 1) / (b * b - 1); };
  auto t = static_cast<double>(value);
  t += q * Draw(std::sqrt(gadget_variance_ * sum(key_.digits())) / q, -t / q, rng);
  for (size_t i = key_.digits() - 1; i > 0; --i) {
    const double error = fault_ == Fault::kDigitWidth && i == 5 ? kDigitError : 1;
    z[i * key_.degree()] =
        Draw(error * std::sqrt(gadget_variance_ * sum(i) / sum(i + 1)), t * std::pow(b, i) / sum(i + 1), rng);
    t -= std::pow(b, i) * z[i * key_.degree()];
  }
  z[0] = t;
}

IntegerVector TextbookSampler::Sample(const std::vector<int64_t>& target, Rng& rng) const {
  const double rest = sigma_ * sigma_ - gadget_variance_;
  std::vector<double> bottom(key_.digits() * key_.degree());
  for (double& p : bottom) p = Draw(std::sqrt(rest), 0, rng);
  const std::vector<double> pull = TimesR(bottom);
  const double gamma = fault_ == Fault::kUnpulledTop ? 0 : gadget_variance_ / rest;
  std::vector<int64_t> x;
  for (const double noise : TopNoise(rng))
    x.push_back(std::lround(Draw(kEta, noise - gamma * pull[x.size()], rng)));
  x.insert(x.end(), bottom.begin(), bottom.end());

  const std::vector<int64_t> image = key_.Image(x);
  std::vector<double> z(bottom.size());
  for (size_t m = 0; m < target.size(); ++m) DrawDigits(target[m] - image[m], rng, &z[m]);
  std::vector<double> lifted = TimesR(z);
  lifted.insert(lifted.end(), z.begin(), z.end());
  for (size_t m = 0; m < x.size(); ++m) x[m] += std::lround(lifted[m]);
  IntegerVector preimage;
  preimage.Assign(x);
  return preimage;
}

}  // namespace offcenter::testing
