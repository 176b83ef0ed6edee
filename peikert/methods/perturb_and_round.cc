#include "offcenter/peikert/methods/perturb_and_round.h"

#include <atomic>
#include <bit>
#include <cmath>

#include "offcenter/peikert/pool.h"
#include "offcenter/sampler/core/simd.h"

#include "offcenter/peikert/routes/ball_route.h"
#include "offcenter/peikert/routes/fast_route.h"

namespace offcenter::internal {
namespace {

// Arb factors each slot in cubic time, which is half a minute at this limit.
void RequireSize(const Basis& basis) {
  if (basis.rank() * basis.rank() * basis.rank() * basis.degree() <= size_t{1} << 27) return;
  throw OutOfRange(
      "a basis of rank k = " + std::to_string(basis.rank()) + " at N = " + std::to_string(basis.degree()) +
      " is too large for the peikert and hybrid samplers, which need k^3 N <= 2^27; klein takes it");
}

// The 2kN integer draws of a vector together stay within 2^-(λ+2).
IntegerSamplers MakeIntegerSamplers(size_t count, const LatticeOptions& options, int log_w,
                                    const Tables& saved) {
  const int security = options.security + 3 + static_cast<int>(std::bit_width(count - 1));
  ZigguratOptions ziggurat;
  ziggurat.security = security;
  CdtOptions tables = options.tables;
  tables.security = security;
  return {Ziggurat(AsComponent(), Width::Sigma(Integer(Integer(1) << log_w)), ziggurat),
          Cdt(saved, options.rounding, *options.r, tables)};
}

Guarantee GuaranteeFor(const IntegerSamplers& samplers, size_t count, const LatticeOptions& options,
                       int default_epsilons) {
  const double draws = static_cast<double>(count) * (std::exp2(samplers.perturbation.distance_log2()) +
                                                     std::exp2(samplers.rounding.distance_log2()));
  const Rational epsilon = SmoothingOf(options);
  Guarantee guarantee = GuaranteeOf(epsilon, 2, std::log2(draws));
  if (!options.smoothing)
    guarantee.distance_log2 = std::log2((default_epsilons * epsilon.ToDouble() + draws) * 1.0001);
  return guarantee;
}

class PerturbAndRound final : public LatticeMethod {
 public:
  // `factors` is a Factors, or the saved tables again.
  template <typename Source>
  PerturbAndRound(const FactorProblem& problem, const LatticeOptions& options, const Tables& saved,
                  int default_epsilons, const Source& factors, int log_w)
      : basis_(problem.basis),
        log_w_(log_w),
        samplers_(MakeIntegerSamplers(basis_.coordinate_count(), options, log_w, saved)),
        guarantee_(GuaranteeFor(samplers_, basis_.coordinate_count(), options, default_epsilons)),
        fast_(factors, basis_, samplers_, options.extra_radius),
        ball_(problem, samplers_, log_w) {}

  void Draw(std::span<const DrawRequest> requests) const override {
    for (const DrawRequest& request : requests) DrawOne(request);
  }

  size_t batch_size() const override { return 1; }

  std::unique_ptr<DrawnAhead> DrawAhead(const Key& key) const override {
    if (!fast_.IsUsable()) return nullptr;
    const auto workspace = BorrowWorkspace();
    auto ahead = std::make_unique<Shaped>();
    ahead->layout = layout_;
    ahead->rows = fast_.MakeRows();
    fast_.Perturb(key, *workspace);
    fast_.Shape(*workspace, ahead->rows);
    return ahead;
  }

  Guarantee guarantee() const override { return guarantee_; }
  MethodStatistics statistics() const override {
    return {fast_.table_bytes(), ball_roundings_, flint_products_};
  }
  void SaveTables(Tables& tables) const override { fast_.Save(log_w_, tables); }
  const Cdt* rounding() const override { return &samplers_.rounding; }
  int perturbation_log2() const override { return log_w_; }

 private:
  struct Shaped : DrawnAhead {
    Simd layout;
    FastRoute::Rows rows;
  };

  Pool<FastRoute::Workspace>::Loan BorrowWorkspace() const {
    return workspaces_.Borrow([this] { return fast_.MakeWorkspace(); });
  }

  void DrawOne(const DrawRequest& request) const {
    const Center& center = *request.center;
    std::vector<Integer> z;
    if (fast_.IsUsable()) {
      const auto workspace = BorrowWorkspace();
      const auto* ahead = static_cast<const Shaped*>(request.ahead);
      const FastRoute::Rows* shaped = ahead != nullptr && ahead->layout == layout_ ? &ahead->rows : nullptr;
      if (shaped == nullptr) fast_.Perturb(*request.perturbation_key, *workspace);
      for (const Precision precision : fast_.precisions()) {
        if (!fast_.Round(center, shaped, *request.rounding_key, precision, *workspace)) continue;
        if (request.coordinates != nullptr)
          *request.coordinates = IntegerVector(fast_.Coordinates(*workspace));
        if (request.vector == nullptr || fast_.Multiply(center, *workspace, *request.vector)) return;
        if (precision == Precision::kGrid) z = fast_.Coordinates(*workspace);
      }
    }
    if (z.empty()) {
      ++ball_roundings_;
      z = ball_.Round(center, *request.perturbation_key, *request.rounding_key);
    }
    if (request.coordinates != nullptr) *request.coordinates = IntegerVector(z);
    if (request.vector == nullptr) return;
    ++flint_products_;
    std::vector<Integer> vector = basis_.Combine(z);
    for (size_t m = 0; center.is_coset() && m < vector.size(); ++m) vector[m] -= center[m].numerator();
    *request.vector = IntegerVector(vector);
  }

  Basis basis_;
  Simd layout_ = ActiveSimd();  // the order of slots in memory follows the lane count
  int log_w_;
  IntegerSamplers samplers_;
  Guarantee guarantee_;
  FastRoute fast_;
  BallRoute ball_;
  mutable Pool<FastRoute::Workspace> workspaces_;
  mutable std::atomic<uint64_t> ball_roundings_ = 0;
  mutable std::atomic<uint64_t> flint_products_ = 0;
};

}  // namespace

std::unique_ptr<LatticeMethod> MakePerturbAndRound(const FactorProblem& problem,
                                                   const LatticeOptions& options, const Tables& saved,
                                                   int default_epsilons) {
  RequireSize(problem.basis);
  if (const std::optional<int> log_w = FastRoute::SavedLogW(saved))
    return std::make_unique<PerturbAndRound>(problem, options, saved, default_epsilons, saved, *log_w);
  const Factors factors = CheckedFactors(problem);
  return std::make_unique<PerturbAndRound>(problem, options, saved, default_epsilons, factors, factors.log_w);
}

Rational LeastSigmaOverSlots(const Basis& basis, const Width& r, SquaredNorm squared_norm) {
  RequireSize(basis);
  return LeastSigmaAbove([&](long precision) -> std::optional<Ball> {
    const RingMatrix slots(basis, BallTransform(basis.degree(), precision));
    Ball largest;
    for (size_t slot = 0; slot < slots.slot_count(); ++slot) {
      const std::optional<Ball> square = squared_norm(slots.Get(slot).Gram(precision), largest, precision);
      if (!square) return std::nullopt;
      arb_max(largest, largest, *square, precision);
    }
    arb_sqrt(largest, largest, precision);
    arb_mul(largest, largest, SigmaBall(r, precision), precision);
    return largest;
  });
}

FactorProblem SphericalProblem(const LatticeParameters& parameters, const MethodKind& kind,
                               SphericalSolver solve) {
  const Width& r = *parameters.options.r;
  const auto solver_at = [solve, width = parameters.width, r](const BallTransform&, long precision) {
    return
        [solve, precision, sigma_squared = VarianceOf(width, precision),
         r_squared = VarianceOf(r, precision)](size_t /*slot*/, const SlotMatrix& basis, SlotFactors& out) {
          return solve(basis, sigma_squared, r_squared, precision, out);
        };
  };
  const auto require_margin = [parameters, &kind] {
    RequireLeastSigma(parameters.width, kind.LeastSigma(parameters.basis, parameters.options));
  };
  return {parameters.basis, r, SmoothingOf(parameters.options), solver_at, require_margin};
}

Ball VarianceOf(const Width& width, long precision) {
  Ball variance = SigmaBall(width, precision);
  arb_sqr(variance, variance, precision);
  return variance;
}

}  // namespace offcenter::internal
