#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

#include <bit>
#include <cmath>

#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/wiped_numbers.h"

#include "offcenter/peikert/methods/rounding/ball_route.h"
#include "offcenter/peikert/methods/rounding/fast_route.h"
#include "offcenter/ring/product.h"

namespace offcenter::internal {
namespace {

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

constexpr TableId kSavedLogW = {"lattice.log_w", 1, NumberType::kInteger};

SavedMatrix SavedBasis(const Basis& basis) {
  return {"lattice.basis", SavedMatrix::Pattern::kFull, basis.rank(), basis.columns()};
}

// What every sampler starts from, in paired doubles.
struct SetUp {
  int log_w;
  FastMatrix basis;
  RoundingMatrices rounding;
  std::optional<Factors> factors;  // unless the rest was saved
};

SetUp LoadOrCompute(const FactorProblem& problem, const Transforms& transforms, const Tables& saved) {
  const SlotLayout& layout = transforms.layout();
  // Either way, so that a loaded sampler has the tables of a fresh one.
  const FastTransform& paired = transforms.At(kPaired);
  const Table* log_w = saved.Find(kSavedLogW, 1);
  auto basis =
      log_w == nullptr ? std::nullopt : FastMatrix::Load(layout, kPaired, SavedBasis(problem.basis), saved);
  auto rounding = basis ? RoundingMatrices::Load(problem.basis, layout, kPaired, saved) : std::nullopt;
  if (rounding) {
    return {static_cast<int>(log_w->IntegerAt(0, 0, kMaxLogW)), *std::move(basis), *std::move(rounding),
            std::nullopt};
  }
  Factors factors = CheckedFactors(problem);
  return {factors.log_w, ToFast(paired, factors.basis, Ball(1)), RoundingMatrices(paired, factors),
          std::move(factors)};
}

class PerturbAndRound final : public LatticeMethod {
 public:
  PerturbAndRound(const FactorProblem& problem, const LatticeOptions& options, const Tables& saved,
                  int default_epsilons, std::shared_ptr<const Transforms> transforms, SetUp set_up)
      : basis_(problem.basis),
        log_w_(set_up.log_w),
        transforms_(std::move(transforms)),
        samplers_(MakeIntegerSamplers(basis_.coordinate_count(), options, log_w_, saved)),
        guarantee_(GuaranteeFor(samplers_, basis_.coordinate_count(), options, default_epsilons)),
        fast_(problem, transforms_, samplers_, options.extra_radius, std::move(set_up.rounding),
              set_up.basis.gain(), saved, set_up.factors ? &*set_up.factors : nullptr),
        ball_(problem, log_w_),
        product_(basis_.transposed(), transforms_, std::move(set_up.basis)),
        checks_with_flint_(options.extra_radius >= 1) {
    set_up.factors.reset();
    PrepareProduct();
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    const auto workspace = BorrowWorkspace();
    for (const DrawRequest& request : requests) DrawOne(request, *workspace);
  }

  size_t batch_size() const override { return 1; }

  std::unique_ptr<DrawnAhead> DrawAhead(const Key& key) const override {
    std::optional<FastRoute::Shaped> shaped = fast_.Shape(key, *BorrowWorkspace());
    return shaped ? std::make_unique<Ahead>(*std::move(shaped)) : nullptr;
  }

  Guarantee guarantee() const override { return guarantee_; }

  size_t table_bytes() const override { return table_bytes_; }

  void SaveTables(Tables& tables) const override {
    tables.Add(kSavedLogW, 1).AddInteger(log_w_);
    product_.FactorsAt(kPaired).Save(transforms_->layout(), kPaired, SavedBasis(basis_), tables);
    fast_.Save(tables);
    transforms_->Save(tables);
    samplers_.rounding.SaveTables(tables);
  }

  const Cdt* rounding() const override { return &samplers_.rounding; }
  int perturbation_log2() const override { return log_w_; }

 private:
  struct Ahead : DrawnAhead {
    explicit Ahead(FastRoute::Shaped given) : shaped(std::move(given)) {}
    FastRoute::Shaped shaped;
  };

  using Workspace = FastRoute::Workspace;

  Pool<Workspace>::Loan BorrowWorkspace() const {
    return workspaces_.Borrow([this] { return fast_.MakeWorkspace(); });
  }

  // By a trial draw around the origin, so that the first true one builds no tables.
  void PrepareProduct() {
    Workspace workspace = fast_.MakeWorkspace();
    const Key key = Key::FromNumber(0);
    const Center origin;
    IntegerVector vector;
    workspace.center.Load(origin, *transforms_);
    if (fast_.Round(key, nullptr, key, workspace)) product_.Multiply(workspace.z, 0, workspace, vector);
    table_bytes_ = fast_.table_bytes() + product_.table_bytes() + samplers_.perturbation.table_bytes() +
                   samplers_.rounding.table_bytes();
  }

  void DrawOne(const DrawRequest& request, Workspace& workspace) const {
    const Center& center = *request.center;
    std::vector<IntegerRow>& z = workspace.z;
    const auto* ahead = static_cast<const Ahead*>(request.ahead);
    workspace.center.Load(center, *transforms_);
    if (!fast_.Round(*request.perturbation_key, ahead == nullptr ? nullptr : &ahead->shaped,
                     *request.rounding_key, workspace)) {
      ++ball_roundings;
      const IntegerVector all(WipedNumbers<Integer>(
          ball_.Round(center, *request.perturbation_key, *request.rounding_key, samplers_)));
      for (size_t i = 0; i < z.size(); ++i)
        z[i].Assign({&all.data()[i * basis_.degree() * all.words()], all.words()}, *transforms_);
    }
    if (request.coordinates != nullptr) Concatenate(z, *request.coordinates);
    if (request.vector == nullptr) return;
    IntegerVector& out = *request.vector;
    if (checks_with_flint_) {  // with none of the product's own steps
      ++flint_products;
      Concatenate(z, out);
      return WriteVector(basis_.Combine(WipedNumbers<Integer>(out.ToIntegers())), center, out);
    }
    const auto [words, is_by_flint] =
        product_.Multiply(z, center.is_coset() ? workspace.center.norm() : 0, workspace, out);
    if (center.is_coset()) workspace.center.SubtractFrom(words);
    if (is_by_flint) ++flint_products;
  }

  Basis basis_;
  int log_w_;
  std::shared_ptr<const Transforms> transforms_;
  IntegerSamplers samplers_;
  Guarantee guarantee_;
  FastRoute fast_;
  BallRoute ball_;
  Product product_;
  bool checks_with_flint_;
  size_t table_bytes_ = 0;  // for draws around the origin
  mutable Pool<Workspace> workspaces_;
};

}  // namespace

// Arb factors each slot in cubic time, which is half a minute at this limit.
void RequireFactorableSize(size_t rank, size_t degree) {
  if (rank * rank * rank * degree <= size_t{1} << 27) return;
  throw OutOfRange(
      "a basis of rank k = " + std::to_string(rank) + " at N = " + std::to_string(degree) +
      " is too large for the peikert and hybrid samplers, which need k^3 N <= 2^27; klein takes it");
}

std::unique_ptr<LatticeMethod> MakePerturbAndRound(const FactorProblem& problem,
                                                   const LatticeOptions& options, const Tables& saved,
                                                   int default_epsilons) {
  RequireFactorableSize(problem.basis.rank(), problem.basis.degree());
  const auto transforms = std::make_shared<const Transforms>(problem.basis.degree(), saved);
  return std::make_unique<PerturbAndRound>(problem, options, saved, default_epsilons, transforms,
                                           LoadOrCompute(problem, *transforms, saved));
}

Rational LeastSigmaOverSlots(const Basis& basis, const Width& r, SquaredNorm squared_norm) {
  RequireFactorableSize(basis.rank(), basis.degree());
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
