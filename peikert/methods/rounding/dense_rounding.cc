// The rounding methods on the dense route.
#include <array>
#include <utility>

#include "offcenter/peikert/lattice/dense_route.h"
#include "offcenter/peikert/methods/rounding/rounding_method.h"
#include "offcenter/peikert/methods/rounding/unfolded_factors.h"

namespace offcenter::internal {
namespace {

// The polynomials go from the last to the first, and each from its constant term up.
std::vector<size_t> RoundingOrder(const Basis& basis) {
  std::vector<size_t> order(basis.coordinate_count());
  const size_t degree = basis.degree();
  for (size_t step = 0; step < order.size(); ++step)
    order[step] = (basis.rank() - 1 - step / degree) * degree + step % degree;
  return order;
}

struct FactorsWithLogW : DenseFactors {
  int log_w;
};

// A width exactly at its limit would stay open at every precision, and a large basis cannot afford many.
std::optional<FactorsWithLogW> SolveDensely(const FactorProblem& problem, size_t precision, bool may_refuse) {
  const Basis& basis = problem.basis;
  const long bits = dense::BitsOfDigits(precision) + 80;
  if (!FactorsDensely(basis.rank(), basis.columns(), basis.degree())) {
    const Factors factors =
        may_refuse ? CheckedFactors(problem, bits + kGuardBits) : ComputeFactors(problem, bits + kGuardBits);
    DenseFactors unfolded = Unfolded(problem, factors, precision);
    PutInOrder(RoundingOrder(basis), basis.degree(), unfolded);
    return FactorsWithLogW{std::move(unfolded), factors.log_w};
  }
  DenseSolution solution = problem.solve_densely(precision);
  if (!solution.factors.feedback) solution.factors.center_bits = problem.sigma_bits;
  if (may_refuse &&
      (solution.definite == Definite::kNo ||
       (solution.definite != Definite::kYes && bits >= (basis.coordinate_count() > 512 ? 256 : 1536))))
    problem.require_margin();
  const std::optional<int> log_w =
      solution.definite == Definite::kYes ? LogW(problem, solution.variance, bits) : std::nullopt;
  if (!log_w) return std::nullopt;
  PutInOrder(RoundingOrder(problem.basis), problem.basis.degree(), solution.factors);
  return FactorsWithLogW{std::move(solution.factors), *log_w};
}

std::optional<FactorsWithLogW> LoadDensely(const FactorProblem& problem, const Tables& saved) {
  const Table* log_w = saved.Find(kSavedLogW, 1);
  std::optional<DenseFactors> factors =
      log_w != nullptr ? LoadDenseFactors(problem.basis, true, problem.has_feedback, saved) : std::nullopt;
  if (!factors) return std::nullopt;
  return FactorsWithLogW{*std::move(factors), static_cast<int>(log_w->IntegerAt(0, 0, kMaxLogW))};
}

class CdtRounding final : public DenseRounding {
 public:
  CdtRounding(IntegerSamplers samplers, size_t count) : samplers_(std::move(samplers)), steps_(count) {}

  void Start(std::span<const DrawRequest> requests) override {
    requests_ = requests;
    for (size_t lane = 0; lane < requests.size(); ++lane) {
      Rng rng(*requests[lane].perturbation_key);
      samplers_.perturbation.Sample(rng, steps_.size(), x_[lane]);
    }
  }

  const IntegerVector& Perturbation(size_t lane) const override { return x_[lane]; }

  void Round(dense::Range steps, double radius, DenseBatch& batch) override {
    const std::span<int64_t> drawn = std::span(steps_).first(steps.size());
    // Each lane keeps a source only if it will be back.
    const bool is_whole = steps.size() == steps_.size();
    if (!is_whole && sources_.size() < batch.lanes) sources_.resize(batch.lanes);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      std::optional<Rng>& source = sources_[is_whole ? 0 : lane];
      if (steps.first == 0) source.emplace(RoundingStream(*requests_[lane].rounding_key));
      if (!samplers_.rounding.SampleUncertain({batch.RestAt(lane, steps.first), drawn.size()}, radius,
                                              *source, drawn))
        batch.standing[lane] = false;
      if (drawn.size() == 1) {
        batch.Add(lane, steps.first, drawn[0]);
      } else {
        AddWords({reinterpret_cast<const uint64_t*>(drawn.data())}, drawn.size(),
                 batch.WholeAt(lane, steps.first));
      }
      if (steps.end == steps_.size()) source.reset();
    }
  }

 private:
  IntegerSamplers samplers_;
  std::span<const DrawRequest> requests_;
  std::array<IntegerVector, LatticeMethod::kMaxBatch> x_;
  std::vector<std::optional<Rng>> sources_{1};
  SecretArray<int64_t> steps_;
};

class DenseMethod final : public RoundingMethod {
 public:
  DenseMethod(const RoundingTask& task, FactorsWithLogW factors)
      : RoundingMethod(task, factors.log_w),
        route_({basis_, RoundingOrder(basis_), basis_.degree(), log_w_, task.options.extra_radius,
                [problem = task.problem](size_t precision) -> std::optional<DenseFactors> {
                  return SolveDensely(problem, precision, false);
                },
                [this] { return std::make_unique<CdtRounding>(samplers_, basis_.coordinate_count()); }},
               std::move(factors)),
        table_bytes_(route_.table_bytes() + sampler_bytes()) {}

  void Draw(std::span<const DrawRequest> requests) const override {
    std::array<DrawRequest, kMaxBatch> room;
    for (const DrawRequest& request : route_.Draw(requests, room.data(), flint_products))
      DrawExactly(request);
  }

  size_t batch_size() const override { return route_.batch_size(); }
  // The whole draw is made once the center is known.
  std::unique_ptr<DrawnAhead> DrawAhead(const Key& /*perturbation_key*/) const override { return nullptr; }
  size_t table_bytes() const override { return table_bytes_; }
  void SaveTables(Tables& tables) const override {
    if (route_.Save(tables)) tables.Add(kSavedLogW, 1).AddInteger(log_w_);
    RoundingMethod::SaveTables(tables);
  }

 private:
  DenseRoute route_;
  size_t table_bytes_;  // for draws around the origin
};

}  // namespace

std::unique_ptr<LatticeMethod> MakeDenseRounding(const RoundingTask& task) {
  std::optional<FactorsWithLogW> factors = LoadDensely(task.problem, task.saved);
  if (!factors)
    factors = DenseRoute::FirstFactors(
        task.problem.basis, task.problem.dense_precision,
        [&](size_t precision) { return SolveDensely(task.problem, precision, true); });
  return factors ? std::make_unique<DenseMethod>(task, *std::move(factors)) : nullptr;
}

}  // namespace offcenter::internal
