#include "offcenter/peikert/methods/rounding/fast_route.h"

#include <cmath>

namespace offcenter::internal {
namespace {

constexpr Precision kNone = {Precision::kMaxLimbs + 1};
// From here on, SampleUncertain could hardly ever answer.
constexpr double kMaxRadius = 0.25;
// The rests are doubles, so no precision does much better.
constexpr double kLeastRadius = 0x1p-48;

// Up to which radius of y the slots of z may follow from those of y, and still bring an error of less than
// 1/4 into a product whose factors have this gain. It is a forecast, and affects speed alone.
long double MovingRadius(size_t n, double r, long double gain) {
  const double root = std::sqrt(static_cast<double>(n));
  PlainBounds steps = PlainBounds::OfCoefficients(2 * root * (r + 1), n);
  steps.AddLevels(n);
  // As low parts, the steps cost the paired inverse some three times what they cost their own transform.
  return (0.25L / (root * gain) - 4 * steps.error) / (2 * root);
}

}  // namespace

FastRoute::FastRoute(FactorProblem problem, std::shared_ptr<const Transforms> transforms,
                     IntegerSamplers samplers, double extra_radius, RoundingMatrices paired, Gain basis_gain,
                     const Tables& saved, const Factors* factors)
    : problem_(std::move(problem)),
      transforms_(std::move(transforms)),
      samplers_(std::move(samplers)),
      extra_radius_(extra_radius),
      table_bytes_(paired.bytes()),
      basis_gain_(basis_gain.largest) {
  const RoundingMatrices* sized =
      &matrices_.Get(kPaired, [&] { return std::make_unique<RoundingMatrices>(std::move(paired)); });
  // Doubles do not show the size of a matrix that is near the ends of their range.
  if (const long double size = sized->center.gain().norm; !(size > 0x1p-400L && size < 0x1p400L))
    sized = &At(kLeastDigits, nullptr, factors);

  const SlotLayout& layout = transforms_->layout();
  Tolerate(0.5);
  const auto forecast = [&](Forecast::Input input, const FastMatrix& matrix) {
    return Forecast(layout.n(), input, matrix.gain(), Forecast::Factors::kFromArb,
                    Forecast::Factors::kFromArb);
  };
  from_center_ = forecast(Forecast::Input::kCoefficients, sized->center);
  center_fraction_bits_ = CenterFractionBits(sized->center);
  const long double x_norm = std::ldexp(std::sqrt(static_cast<long double>(layout.degree())),
                                        static_cast<int>(samplers_.perturbation.width().CeilLog2Sigma()));
  const Forecast radius = forecast(Forecast::Input::kSlots, sized->perturbation) * x_norm;
  base_ = sure_ = extra_radius_ >= kMaxRadius ? kNone : FindBase(Choose(radius, kPlain), saved, factors);
  // Now that limbs are at hand, paired doubles may fail more often.
  if (sure_ == kLeastDigits) base_ = std::min(sure_, FindBase(Choose(radius, kPaired), saved, factors));
}

void FastRoute::Tolerate(double product_radius) {
  const long double feedback_gain = At(kPaired).feedback.gain().largest / BudgetAt(kPaired);
  moving_radius_ = MovingRadius(transforms_->layout().n(), problem_.r.ApproximateSigma(),
                                std::max(basis_gain_ / (2 * product_radius), feedback_gain));
}

// A vector stays open with a chance of twice its radius for each coordinate. That costs little where the next
// precision is at hand, and otherwise a set of matrices from Arb. A plain try costs a third of a paired one.
long double FastRoute::BudgetAt(Precision precision) const {
  const bool has_next = precision == kPaired && sure_ == kLeastDigits;
  return (precision == kPlain ? 0x1p-3L
          : has_next          ? 0x1p-7L
                              : 0x1p-12L) /
         static_cast<long double>(problem_.basis.coordinate_count());
}

Precision FastRoute::Choose(const Forecast& forecast, Precision least) const {
  const Precision precision = forecast.Choose(least, BudgetAt(least));
  return precision == least ? least : forecast.Choose(precision, BudgetAt(precision));
}

// By a trial draw around the origin, since the size of z·K has no forecast. The answer affects speed alone.
Precision FastRoute::FindBase(Precision precision, const Tables& saved, const Factors* factors) const {
  if (precision > transforms_->highest()) return kNone;
  Workspace workspace = MakeWorkspace();
  const Key key = Key::FromNumber(0);
  const Center origin;
  workspace.center.Load(origin, *transforms_);
  Perturb(key, workspace);
  while (precision <= transforms_->highest()) {
    At(precision, &saved, factors);
    const long double radius = TryAt(precision, nullptr, key, 0, workspace).radius;
    if (radius <= 2 * BudgetAt(precision)) return precision;
    precision = Escalate(precision, radius, BudgetAt(precision));
  }
  return kNone;
}

RoundingMatrices FastRoute::MakeMatrices(Precision precision, const Tables* saved,
                                         const Factors* factors) const {
  const SlotLayout& layout = transforms_->layout();
  if (precision == kPlain) return At(kPaired).HighParts(layout);
  if (saved != nullptr) {
    if (auto loaded = RoundingMatrices::Load(problem_.basis, layout, precision, *saved))
      return *std::move(loaded);
  }
  const long bits = precision.total_bits() + 8;
  const FastTransform& transform = transforms_->At(precision);
  if (factors != nullptr && bits < factors->precision && AreAccurate(*factors, bits))
    return {transform, *factors};
  return {transform, ComputeFactors(problem_, bits + kGuardBits)};
}

const RoundingMatrices& FastRoute::At(Precision precision, const Tables* saved,
                                      const Factors* factors) const {
  return matrices_.Get(precision, [&] {
    auto matrices = std::make_unique<RoundingMatrices>(MakeMatrices(precision, saved, factors));
    table_bytes_ += matrices->bytes();
    return matrices;
  });
}

void FastRoute::Save(Tables& tables) const {
  At(kPaired).Save(problem_.basis, transforms_->layout(), kPaired, tables);
  if (sure_.has_digits() && sure_ != kNone)
    At(sure_).Save(problem_.basis, transforms_->layout(), sure_, tables);
}

void FastRoute::Perturb(const Key& key, Workspace& workspace) const {
  Rng rng(key);
  const size_t count = problem_.basis.coordinate_count();
  rng.Expect(count * samplers_.perturbation.leading_bytes());
  samplers_.perturbation.Sample(rng, count, workspace.integers);
}

// Plain doubles hold it as exactly as pairs would.
void FastRoute::LoadPerturbation(Precision precision, Workspace& workspace) const {
  const FastTransform& transform = transforms_->At(precision.has_digits() ? precision : kPlain);
  const size_t width = workspace.integers.words();
  for (size_t j = 0; j < workspace.x.size(); ++j)
    transform.LoadSlots({&workspace.integers.data()[j * problem_.basis.degree() * width], width},
                        workspace.x[j]);
}

std::optional<FastRoute::Shaped> FastRoute::Shape(const Key& perturbation_key, Workspace& workspace) const {
  if (base_ == kNone) return std::nullopt;
  const FastTransform& transform = transforms_->At(base_);
  Perturb(perturbation_key, workspace);
  LoadPerturbation(base_, workspace);
  const size_t rank = workspace.x.size();
  Shaped shaped = {transforms_->layout().simd(), base_, std::vector<FastVector>(rank)};
  for (size_t i = 0; i < rank; ++i) {
    workspace.terms.clear();
    At(base_).perturbation.AddTerms(
        i, i + 1, [&](size_t j) -> const FastVector& { return workspace.x[j]; }, workspace.terms);
    transform.Combine(workspace.terms, shaped.rows[i]);
  }
  return shaped;
}

bool FastRoute::RoundRow(Precision precision, Extent extent, double extra_radius, Rng& rng, IntegerRow& z,
                         Workspace& workspace) const {
  const size_t degree = problem_.basis.degree();
  const FastTransform& transform = transforms_->At(precision);
  // Rounding the radius to a double must not lower it.
  const double radius = static_cast<double>(extent.radius) * kBoundSlack;
  const auto round = [&](int64_t* out) {
    return samplers_.rounding.SampleUncertain(workspace.rest, radius + extra_radius, rng, {out, degree});
  };
  const MutableWords whole = z.Reset(degree, extent.width);
  if (precision == kPlain && extent.width == 1) {
    transforms_->plain().Unfold(workspace.sum, workspace.rest.data());
    if (!round(reinterpret_cast<int64_t*>(whole.data))) return false;
    z.Finish(*transforms_);
    return true;
  }

  transform.Split(workspace.sum, whole, workspace.rest.data());
  if (!round(workspace.steps.data())) return false;
  z.Finish(whole, workspace.steps.data(), *transforms_);
  if (precision != kPaired || extent.width > 1 || radius > moving_radius_) return true;
  transforms_->plain().MoveSlots({workspace.rest.data(), workspace.steps.data()}, radius, z.RoomForSlots(),
                                 workspace.sum);
  z.HasSlotsIn(transform);
  return true;
}

RowAttempt FastRoute::TryAt(Precision precision, const Shaped* shaped, const Key& rounding_key,
                            double extra_radius, Workspace& workspace, const FastMatrix* corner) const {
  const FastTransform& transform = transforms_->At(precision);
  const RoundingMatrices& matrices = At(precision);
  if (shaped == nullptr) LoadPerturbation(precision, workspace);
  const auto add_perturbation = [&](size_t i) {
    if (shaped != nullptr) return workspace.terms.push_back({&shaped->rows[i], &transform.one()});
    const auto x = [&](size_t j) -> const FastVector& { return workspace.x[j]; };
    const size_t kept = workspace.x.size() - (corner == nullptr ? 0 : corner->rows());
    matrices.perturbation.AddTerms(i, std::min(i + 1, kept), x, workspace.terms);
    const auto later_x = [&](size_t j) -> const FastVector& { return x(kept + j); };
    if (corner != nullptr && i >= kept) corner->AddTerms(i - kept, i - kept + 1, later_x, workspace.terms);
  };
  Rng rng = RoundingStream(rounding_key);
  rng.Expect(problem_.basis.coordinate_count() * cdt::kLeadingBytes);
  const auto round = [&](size_t i, Extent extent) {
    return extent.radius + extra_radius < kMaxRadius &&
           RoundRow(precision, extent, extra_radius, rng, workspace.z[i], workspace);
  };
  return WalkRows(*transforms_, precision, matrices.center, matrices.feedback, center_fraction_bits_,
                  workspace, add_perturbation, round);
}

bool FastRoute::RoundWithCorner(const Key& perturbation_key, const FastMatrix& corner,
                                const Key& rounding_key, Workspace& workspace) const {
  Perturb(perturbation_key, workspace);
  return TryAt(kPlain, nullptr, rounding_key, extra_radius_, workspace, &corner).is_decided;
}

bool FastRoute::Round(const Key& perturbation_key, const Shaped* shaped, const Key& rounding_key,
                      Workspace& workspace) const {
  const CenterRows& center = workspace.center;
  Precision precision = center.rows().empty() ? base_ : Choose(from_center_ * center.norm(), base_);
  bool is_perturbed = false;
  while (precision <= transforms_->highest()) {
    if (shaped != nullptr && (shaped->precision != precision || shaped->simd != transforms_->layout().simd()))
      shaped = nullptr;
    if (shaped == nullptr && !std::exchange(is_perturbed, true)) Perturb(perturbation_key, workspace);
    const RowAttempt attempt = TryAt(precision, shaped, rounding_key, extra_radius_, workspace);
    if (attempt.is_decided) return true;
    if (attempt.radius <= std::max(kLeastRadius, extra_radius_)) break;
    precision = Escalate(precision, attempt.radius, BudgetAt(precision));
  }
  return false;
}

}  // namespace offcenter::internal
