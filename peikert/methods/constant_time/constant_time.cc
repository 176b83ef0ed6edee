#include "offcenter/peikert/methods/constant_time/constant_time.h"

#include <cmath>

#include "offcenter/peikert/methods/constant_time/secret_center.h"
#include "offcenter/peikert/methods/rounding/ball_route.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {
namespace {

constexpr double kGreatestFallback = 0x1p-40;

class ConstantTime final : public LatticeMethod {
 public:
  ConstantTime(const LatticeParameters& parameters, FactorProblem problem, int log_w, SecretRoute route)
      : options_(parameters.options),
        problem_(std::move(problem)),
        log_w_(log_w),
        route_(std::move(route)),
        ball_(problem_, log_w) {
    const auto count = static_cast<double>(problem_.basis.coordinate_count());
    const double distance =
        route_.perturbation.distance() + std::ldexp(count, InversionDistanceLog2(options_.security));
    guarantee_ = GuaranteeOf(problem_.epsilon, 2, std::log2(distance));
    // With ideal draws, hardly ever does a vector pass one word.
    fallback_ =
        (route_.perturbation.undecided() + count * route_.steps.undecided() + distance + 0x1p-160) * 1.0001;
    if (fallback_ > kGreatestFallback) throw Error("a constant-time sampler would fall back too often");
    if (options_.extra_radius > 0) fallback_ = 1;
  }

  void RequireCenter(const Center& center) const override {
    const auto workspace = BorrowWorkspace();
    if (!ExceedsLimit(center, PointOf(center, *workspace), options_.center_bits)) return;
    throw OutOfRange(std::string(center.is_coset() ? "the coset" : "the center") +
                     " has a coordinate above 2^" + std::to_string(options_.center_bits) +
                     " in size, the limit that center_bits sets for this constant-time sampler");
  }

  Digest DigestOf(const Center& center) const override {
    const auto workspace = BorrowWorkspace();
    return ConstantTimeDigest(center, PointOf(center, *workspace), problem_.basis.dimension(),
                              options_.center_bits);
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    const auto workspace = BorrowWorkspace();
    for (const DrawRequest& request : requests) {
      if (options_.extra_radius > 0 ||
          !route_.Draw(request, PointOf(*request.center, *workspace), *workspace))
        FallBack(request);
    }
  }

  size_t batch_size() const override { return 1; }
  std::unique_ptr<DrawnAhead> DrawAhead(const Key& /*key*/) const override { return nullptr; }
  Guarantee guarantee() const override { return guarantee_; }
  double fallback_log2() const override { return std::log2(fallback_); }
  int perturbation_log2() const override { return log_w_; }
  void SaveTables(Tables& /*tables*/) const override {}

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
  double fallback_ = 1;
  mutable Pool<SecretRoute::Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<LatticeMethod> BuildConstantTime(LatticeAlgorithm algorithm,
                                                 const LatticeParameters& parameters) {
  const bool is_hybrid = algorithm == LatticeAlgorithm::kHybrid;
  if (!is_hybrid && algorithm != LatticeAlgorithm::kPeikert)
    throw InvalidArgument("only the peikert and hybrid samplers have a constant-time form");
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
