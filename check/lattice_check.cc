#include "offcenter/check/lattice_check.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "offcenter/check/drift.h"
#include "offcenter/check/leakage.h"
#include "offcenter/check/low_bits.h"
#include "offcenter/check/membership.h"
#include "offcenter/check/repeats.h"
#include "offcenter/peikert/lattice/stretch.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

using internal::Printed;
using std::to_string;

// Far beyond any center, basis or width that the limits allow.
constexpr size_t kMaxBits = 4200;

// A Bloom filter of 16 MiB. Taking a new center for an old one costs a vector, and biases nothing.
class SeenCenters {
 public:
  bool Insert(const Center& center) {
    bits_.resize(size_t{1} << 27);
    bool is_new = false;
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, 4>>(center.digest())) {
      is_new = is_new || !bits_[word % bits_.size()];
      bits_[word % bits_.size()] = true;
    }
    return is_new;
  }

 private:
  std::vector<bool> bits_;
};

}  // namespace

class LatticeCheck::Impl {
 public:
  // It works on the stretched lattice.
  Impl(const Basis& basis, std::string law, const internal::Scale& scale,
       std::optional<internal::Ellipsoid> ellipsoid)
      : law_(std::move(law)),
        scale_(scale),
        geometry_(basis, scale_, std::move(ellipsoid)),
        membership_(geometry_),
        leakage_(geometry_),
        is_smooth_(leakage_.smoothness().Epsilon() < 0.5),
        // By Poisson summation, the weights of any coset sum to at least (1 - ε)·(2π)^(n/2) over the volume.
        log_likeliest_(is_smooth_ ? geometry_.log_volume -
                                        leakage_.smoothness().dimension * std::log(2 * std::numbers::pi) / 2 -
                                        std::log1p(-leakage_.smoothness().Epsilon())
                                  : 0),
        replays_(log_likeliest_),
        drift_(basis.dimension(), leakage_.smoothness()),
        // z mod 2^b is v mod 2^b·L, whose Gram-Schmidt vectors are 2^b times as long.
        low_bits_(std::lround(std::floor(geometry_.log_steps / std::numbers::ln2))),
        point_(basis.dimension()),
        offsets_(basis.dimension()) {}

  void Add(std::span<const Integer> vector, const Center& center, bool derandomized) {
    if (geometry_.basis.denominator() != 1)
      return Add(std::vector<Rational>(vector.begin(), vector.end()), center, derandomized);
    RequireSizes(vector.size(), center);
    AddStretched(vector, center, derandomized);
  }

  void Add(std::span<const Rational> vector, const Center& center, bool derandomized) {
    RequireSizes(vector.size(), center);
    std::vector<Integer> numerators;
    bool is_whole = true;
    for (const Rational& value : vector) {
      const Rational stretched = value.mpq() * geometry_.basis.denominator();
      is_whole = is_whole && stretched.IsInteger();
      numerators.push_back(stretched.Floor());
    }
    AddStretched(numerators, internal::Stretched(center, geometry_.basis), derandomized);
    if (!is_whole && stranger_.empty()) NameStranger(center);
  }

  uint64_t count() const { return count_; }

  CheckReport Report(double false_alarm_rate) const {
    if (count_ == 0) throw InvalidArgument("there are no vectors to check");
    CheckReport report;
    report.false_alarm_rate = false_alarm_rate;
    report.subject = to_string(count_) + (count_ == 1 ? " vector" : " vectors") + " of dimension " +
                     to_string(point_.size()) + " against the lattice Gaussian with " + law_;
    report.bar_title = "Variance over sigma^2 along the secret directions, by their Gram-Schmidt length";
    report.bar_axis = "length/sigma";
    report.bars = leakage_.Bars();
    report.findings = {TestMembership()};
    if (is_smooth_) {
      for (CheckReport::Finding& finding : leakage_.Test()) report.findings.push_back(std::move(finding));
      report.findings.insert(report.findings.end(), {multiplicities_.Test("vector"), replays_.Test("vector"),
                                                     drift_.Test("vector")});
    }
    if (!low_bits_.empty()) report.findings.push_back(low_bits_.Test());
    if (leakage_.count() < count_) {
      report.notes.push_back(to_string(count_ - leakage_.count()) +
                             " vectors answer a target that came before, and count for membership only.");
    }
    if (geometry_.ellipsoid && geometry_.ellipsoid->is_covariance())
      report.notes.emplace_back(
          "All is measured after whitening, which makes the covariance a sphere of width sigma.");
    internal::Conclude(Doubt(), report);
    return report;
  }

 private:
  void RequireSizes(size_t size, const Center& center) const {
    center.RequireDimension(point_.size());
    if (size != point_.size()) {
      throw InvalidArgument("a vector has " + to_string(size) +
                            " coordinates, but the lattice has dimension " + to_string(point_.size()));
    }
  }

  void NameStranger(const Center& center) {
    stranger_ =
        "vector " + to_string(count_) + " is not in " + (center.is_coset() ? "its coset" : "the lattice");
  }

  void AddStretched(std::span<const Integer> vector, const Center& center, bool derandomized) {
    const bool near = Locate(vector, center);
    const bool is_draw = !derandomized || seen_.Insert(center);
    ++count_;
    if (is_draw) AddDraw(vector, center);
    if (!near) ++too_far_;
    // One stranger settles the verdict, and proving each is slow.
    if (!near || !stranger_.empty()) return;
    const std::optional<std::vector<Integer>> z = membership_.Coordinates(point_);
    if (!z) {
      NameStranger(center);
    } else if (is_draw && !low_bits_.empty()) {
      for (const Integer& coordinate : *z) low_bits_.Add(coordinate);
    }
  }

  // Finds the lattice point that the vector stands for, and the part of (v - c)/σ in the lattice's span.
  // False if the vector is absurdly far out.
  bool Locate(std::span<const Integer> vector, const Center& center) {
    const auto offset = [&](size_t m) {
      return center.is_coset() ? Rational(vector[m]) : Rational(vector[m] - center[m].mpq());
    };
    bool near = true;
    double greatest = 0;
    for (size_t m = 0; m < vector.size(); ++m) {
      point_[m] = vector[m];
      if (center.is_coset() && m < center.zero_from()) point_[m] += center[m].numerator();
      offsets_[m] = !center.is_coset() && m < center.zero_from() ? scale_.Measure(offset(m))
                                                                 : scale_.Measure(vector[m]);
      greatest = std::max(greatest, std::abs(offsets_[m]));
      near = near && internal::BitLength(vector[m]) <= kMaxBits;
    }
    offsets_ = geometry_.Whiten(std::move(offsets_));
    for (const double value : offsets_) greatest = std::max(greatest, std::abs(value));
    if (geometry_.is_square() || !near) return near;
    if (greatest < 0x1p12) {
      offsets_ = geometry_.Project(offsets_);
      return true;
    }
    std::vector<Rational> exact;
    exact.reserve(vector.size());
    for (size_t m = 0; m < vector.size(); ++m)
      exact.push_back(m < center.zero_from() ? offset(m) : Rational(vector[m]));
    offsets_ = geometry_.Whiten(membership_.Project(exact, scale_));
    return true;
  }

  void AddDraw(std::span<const Integer> vector, const Center& center) {
    leakage_.Add(offsets_);
    if (!is_smooth_) return;
    const internal::Fingerprints prints(vector);
    const internal::Fingerprint law =
        std::bit_cast<std::array<internal::Fingerprint, 2>>(center.digest())[0] + (center.is_coset() ? 1 : 0);
    if (leakage_.count() == 1) first_law_ = law;
    if (law != first_law_) multiplicities_.MixLaws();
    multiplicities_.Add(
        prints.exact + law,
        log_likeliest_ - std::inner_product(offsets_.begin(), offsets_.end(), offsets_.begin(), 0.0) / 2);
    replays_.Add(prints);
    drift_.Add(offsets_);
  }

  CheckReport::Finding TestMembership() const {
    constexpr double kImpossible = -std::numeric_limits<double>::infinity();
    if (!stranger_.empty()) return {"membership", kImpossible, stranger_};
    if (too_far_ > 0) {
      return {"membership", kImpossible,
              "vectors with a coordinate beyond 2^" + to_string(kMaxBits) + ": " + to_string(too_far_)};
    }
    return {"membership", 0, "each vector is in the lattice or its coset, exactly"};
  }

  std::string Doubt() const {
    if (!(leakage_.smoothness().Epsilon() * static_cast<double>(leakage_.count()) < 0.5)) {
      return Printed(
          "the vectors are members, but leakage cannot be judged: sigma is %.3g times this basis's longest "
          "Gram-Schmidt vector, and 1.3 would do",
          std::exp(geometry_.log_steps));
    }
    if (leakage_.count() >= kLeastSamples) return "";
    return "the vectors are members, but too few to say anything of their law: got " +
           to_string(leakage_.count()) + (leakage_.count() < count_ ? " for distinct targets" : "") +
           ", need at least " + to_string(kLeastSamples);
  }

  std::string law_;
  internal::Scale scale_;
  internal::Geometry geometry_;
  internal::Membership membership_;
  internal::Leakage leakage_;
  bool is_smooth_;
  double log_likeliest_;  // bounds the log of any vector's probability
  internal::Fingerprint first_law_ = 0;
  internal::Multiplicities multiplicities_;
  internal::Replays replays_;
  internal::Drift drift_;
  internal::LowBits low_bits_;
  SeenCenters seen_;
  uint64_t count_ = 0;
  uint64_t too_far_ = 0;
  std::string stranger_;  // names the first vector that is no member
  std::vector<Integer> point_;
  std::vector<double> offsets_;
};

LatticeCheck::LatticeCheck(const Basis& basis, const Width& width) {
  const Width stretched = internal::Stretched(width, basis);
  RequireSigmaIn(stretched, basis.scale() == 1 ? "a check" : "a check, times the lattice's denominator,",
                 "0.1", "2^4096");
  impl_ = std::make_unique<Impl>(
      basis, width.Describe(), internal::Scale(stretched),
      basis.gram() != nullptr ? std::optional<internal::Ellipsoid>(basis) : std::nullopt);
}

LatticeCheck::LatticeCheck(const Basis& basis, const Covariance& covariance) {
  const Covariance stretched = internal::Stretched(covariance, basis);
  RequireSigmaIn(stretched.widest(), "a check", "0.1", "2^4096");
  const Basis fitted = internal::Ellipsoid::FitTo(covariance, basis);
  const internal::Scale scale(stretched.widest());
  impl_ = std::make_unique<Impl>(fitted,
                                 "a covariance whose widest coordinate has " + covariance.widest().Describe(),
                                 scale, internal::Ellipsoid(stretched, fitted, scale));
}

LatticeCheck::LatticeCheck(LatticeCheck&&) noexcept = default;
LatticeCheck& LatticeCheck::operator=(LatticeCheck&&) noexcept = default;
LatticeCheck::~LatticeCheck() = default;

void LatticeCheck::Add(std::span<const Integer> vector, const Center& center) {
  impl_->Add(vector, center, false);
}

void LatticeCheck::AddRational(std::span<const Rational> vector, const Center& center) {
  impl_->Add(vector, center, false);
}

void LatticeCheck::AddDerandomized(std::span<const Integer> vector, const Center& center) {
  impl_->Add(vector, center, true);
}

uint64_t LatticeCheck::count() const { return impl_->count(); }

CheckReport LatticeCheck::Report(double false_alarm_rate) const { return impl_->Report(false_alarm_rate); }

}  // namespace offcenter
