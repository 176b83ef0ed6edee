#include "offcenter/peikert/methods/constant_time/constant_time.h"

#include <cmath>

#include "offcenter/peikert/methods/constant_time/secret_method.h"
#include "offcenter/peikert/methods/rounding/ball_route.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {
namespace {

class ConstantTime final : public SecretMethod {
 public:
  ConstantTime(const LatticeParameters& parameters, FactorProblem problem, int log_w, SecretRoute route)
      : SecretMethod(parameters),
        options_(parameters.options),
        problem_(std::move(problem)),
        log_w_(log_w),
        route_(std::move(route)),
        ball_(problem_, log_w) {
    const auto count = static_cast<double>(problem_.basis.coordinate_count());
    const double distance =
        route_.perturbation.distance() + std::ldexp(count, InversionDistanceLog2(options_.security));
    guarantee_ = GuaranteeOf(problem_.epsilon, 2, std::log2(distance));
    // With ideal draws, hardly ever does a vector pass one word.
    SetFallback(route_.perturbation.undecided() + count * route_.steps.undecided() + distance + 0x1p-160);
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    const auto workspace = BorrowWorkspace();
    for (const DrawRequest& request : requests) {
      if (always_falls_back() || !route_.Draw(request, PointOf(*request.center, *workspace), *workspace))
        FallBack(request);
    }
  }

  size_t batch_size() const override { return HashedTogether(problem_.basis); }
  Guarantee guarantee() const override { return guarantee_; }
  int perturbation_log2() const override { return log_w_; }

  size_t table_bytes() const override {
    return route_.perturbation.table_bytes() + route_.steps.table_bytes() + route_.rounding.table_bytes() +
           route_.product.table_bytes();
  }

 private:
  Pool<SecretRoute::Workspace>::Loan BorrowWorkspace() const {
    return workspaces_.Borrow([this] { return route_.MakeWorkspace(); });
  }

  static Center::FixedPoint PointOf(const Center& center, SecretRoute::Workspace& workspace) {
    return center.ToFixedPoint(FixedMatrix::kFractionBits, workspace.center);
  }

  // The stream's definition, in Arb and FLINT. It shares no step with the route but a wide perturbation's.
  void FallBack(const DrawRequest& request) const {
    ++ball_roundings;
    const Center& center = *request.center;
    const WipedNumbers<Integer> integers(route_.perturbation.DrawExactly(*request.perturbation_key));
    const auto round = [&](const Rational& lower, const Rational& upper, Rng& rng) {
      return InvertExactly(*options_.r, lower, upper, UncertainRounding::kLeadingBytes, options_.security,
                           rng);
    };
    const WipedNumbers<Integer> z(ball_.Round(center, integers, *request.rounding_key, round));
    if (request.coordinates != nullptr) request.coordinates->Assign(z);
    if (request.vector == nullptr) return;
    ++flint_products;
    WriteVector(problem_.basis.Combine(z), center, *request.vector);
  }

  LatticeOptions options_;
  FactorProblem problem_;
  int log_w_;
  SecretRoute route_;
  BallRoute ball_;
  Guarantee guarantee_ = {};
  mutable Pool<SecretRoute::Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<LatticeMethod> BuildConstantTime(LatticeAlgorithm algorithm,
                                                 const LatticeParameters& parameters) {
  const bool is_hybrid = algorithm == LatticeAlgorithm::kHybrid;
  const Basis& basis = parameters.basis;
  RequireConstantTimeSizes(basis.rank(), basis.columns(), basis.degree(), parameters.width,
                           parameters.options);
  const FactorProblem problem = is_hybrid ? HybridProblem(parameters) : PeikertProblem(parameters);
  Factors factors = CheckedFactors(problem);
  const PublicLimits limits = LimitsOf(parameters, factors, is_hybrid);
  return std::make_unique<ConstantTime>(
      parameters, problem, limits.log_w,
      MakeSecretRoute(parameters, problem, std::move(factors), limits, is_hybrid));
}

}  // namespace offcenter::internal
