#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

#include <cmath>

#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/wiped_numbers.h"

#include "offcenter/peikert/methods/rounding/fast_route.h"
#include "offcenter/peikert/methods/rounding/rounding_method.h"
#include "offcenter/ring/product.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

SavedMatrix SavedBasis(const Basis& basis) {
  return {"lattice.basis", SavedMatrix::Pattern::kFull, basis.rank(), basis.columns()};
}

// What every sampler starts from, in paired doubles.
struct SetUp {
  int log_w;
  FastMatrix basis;
  RoundingMatrices rounding;
  std::optional<Factors> factors = std::nullopt;  // if the rest came from them
  bool is_from_pairs = false;
};

SetUp SetUpByArb(const FactorProblem& problem, const Transforms& transforms) {
  const FastTransform& paired = transforms.At(kPaired);
  Factors factors = CheckedFactors(problem);
  return {factors.log_w, ToFast(paired, factors.basis, Ball(1)), RoundingMatrices(paired, factors),
          std::move(factors)};
}

// Arb sees more of the zeros in the inverse of a triangular basis, and each spares every draw a product.
std::optional<SetUp> SetUpInPairs(const FactorProblem& problem, const Transforms& transforms) {
  constexpr long kBits = 128;
  const SlotLayout& layout = transforms.layout();
  if (!problem.solve_in_pairs || layout.degree() == 1) return std::nullopt;
  const PairRingMatrix basis(problem.basis, transforms);
  std::optional<PairFactors> factors = problem.solve_in_pairs(basis, transforms);
  if (!factors || !basis.IsAccurate() || !factors->center.IsAccurate() || factors->center.HidesZero() ||
      !factors->feedback.IsAccurate(1)) {
    return std::nullopt;
  }
  const std::optional<int> log_w = LogW(problem, factors->variance, kBits);
  if (!log_w) return std::nullopt;
  factors->perturbation.Scale(PairBalls(layout.n(), IntegerScale(layout.n(), *log_w, kBits)));
  // A draw of x is near W, so an error of 2^-52/W moves y by about k·2^-52, which is as good as none.
  const double harmless = std::ldexp(0x1p-52 / kPairFactorError, -*log_w);
  if (!factors->perturbation.IsAccurate(harmless)) return std::nullopt;
  return SetUp{.log_w = *log_w,
               .basis = basis.ToFast(layout),
               .rounding = {factors->center.ToFast(layout), factors->perturbation.ToFast(layout),
                            factors->feedback.ToFast(layout)},
               .is_from_pairs = true};
}

SetUp LoadOrCompute(const RoundingTask& task, const Transforms& transforms) {
  const FactorProblem& problem = task.problem;
  const Tables& saved = task.saved;
  const SlotLayout& layout = transforms.layout();
  // Either way, so that a loaded sampler has the tables of a fresh one.
  transforms.At(kPaired);
  const Table* log_w = saved.Find(kSavedLogW, 1);
  auto basis =
      log_w == nullptr ? std::nullopt : FastMatrix::Load(layout, kPaired, SavedBasis(problem.basis), saved);
  auto rounding = basis ? RoundingMatrices::Load(problem.basis, layout, kPaired, saved) : std::nullopt;
  if (rounding) {
    return {static_cast<int>(log_w->IntegerAt(0, 0, kMaxLogW)), *std::move(basis), *std::move(rounding)};
  }
  std::optional<SetUp> quick =
      task.options.extra_radius < 1 ? SetUpInPairs(problem, transforms) : std::nullopt;
  return quick ? *std::move(quick) : SetUpByArb(problem, transforms);
}

class PerturbAndRound final : public RoundingMethod {
 public:
  PerturbAndRound(const RoundingTask& task, std::shared_ptr<const Transforms> transforms, SetUp set_up)
      : RoundingMethod(task, set_up.log_w),
        transforms_(std::move(transforms)),
        fast_(task.problem, transforms_, samplers_, task.options.extra_radius, std::move(set_up.rounding),
              set_up.basis.gain(), task.saved, set_up.factors ? &*set_up.factors : nullptr),
        product_(basis_.transposed(), transforms_, std::move(set_up.basis)) {
    set_up.factors.reset();
    PrepareProduct();
    if (!set_up.is_from_pairs) return;
    make_by_arb_ = [this, problem = task.problem, options = task.options, epsilons = task.default_epsilons] {
      return std::make_unique<PerturbAndRound>(RoundingTask{problem, options, Tables(), epsilons},
                                               transforms_, SetUpByArb(problem, *transforms_));
    };
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    const auto workspace = BorrowWorkspace();
    for (const DrawRequest& request : requests) DrawOne(request, *workspace);
  }

  bool TryWithCorner(const DrawRequest& request, const FastMatrix& corner) const override {
    const auto loan = BorrowWorkspace();
    Workspace& workspace = *loan;
    workspace.center.Load(*request.center, *transforms_);
    if (!fast_.RoundWithCorner(*request.perturbation_key, corner, *request.rounding_key, workspace))
      return false;
    if (WriteDraw(request, product_, workspace)) ++flint_products;
    return true;
  }

  size_t batch_size() const override { return fast_.base() <= kPaired ? HashedTogether(basis_) : 1; }

  std::unique_ptr<DrawnAhead> DrawAhead(const Key& key) const override {
    std::optional<FastRoute::Shaped> shaped = fast_.Shape(key, *BorrowWorkspace());
    return shaped ? std::make_unique<Ahead>(*std::move(shaped)) : nullptr;
  }

  size_t table_bytes() const override { return table_bytes_; }

  // A file holds Arb's factors, which every release and machine agrees on.
  void SaveTables(Tables& tables) const override {
    if (make_by_arb_) return by_arb_.Get(std::cref(make_by_arb_))->SaveTables(tables);
    tables.Add(kSavedLogW, 1).AddInteger(log_w_);
    product_.FactorsAt(kPaired).Save(transforms_->layout(), kPaired, SavedBasis(basis_), tables);
    fast_.Save(tables);
    transforms_->Save(tables);
    RoundingMethod::SaveTables(tables);
  }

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
    // A product that needs mending anyway can take a larger error at no cost.
    if (fast_.Round(key, nullptr, key, workspace) &&
        product_.Multiply(workspace.z, 0, workspace, vector).is_mended)
      fast_.Tolerate(product_.mendable_radius());
    table_bytes_ = fast_.table_bytes() + product_.table_bytes() + sampler_bytes();
  }

  void DrawOne(const DrawRequest& request, Workspace& workspace) const {
    const auto* ahead = static_cast<const Ahead*>(request.ahead);
    workspace.center.Load(*request.center, *transforms_);
    if (!fast_.Round(*request.perturbation_key, ahead == nullptr ? nullptr : &ahead->shaped,
                     *request.rounding_key, workspace))
      return DrawExactly(request);
    if (WriteDraw(request, product_, workspace)) ++flint_products;
  }

  std::shared_ptr<const Transforms> transforms_;
  FastRoute fast_;
  Product product_;
  size_t table_bytes_ = 0;  // for draws around the origin
  mutable Pool<Workspace> workspaces_;
  // Unless this sampler has Arb's factors itself.
  std::function<std::unique_ptr<const LatticeMethod>()> make_by_arb_;
  Lazy<std::unique_ptr<const LatticeMethod>> by_arb_;
};

void RequireFactorableByArb(const Basis& basis) {
  if (basis.rank() * basis.rank() * basis.coordinate_count() <= kMaxArbWork) return;
  throw OutOfRange("a basis of rank k = " + std::to_string(basis.rank()) +
                   " at N = " + std::to_string(basis.degree()) +
                   " needs ball arithmetic here, for its condition, its width or a cross-check, and that "
                   "takes k^3 N <= 2^27");
}

// With a Gram matrix G = L·Lᵀ, the basis is L, and a center is taken to c·L first.
SlotSolver OverGram(const Basis& basis, long precision, const SlotSolver& solve) {
  return [=](size_t slot, const SlotMatrix& /*identity*/, SlotFactors& out) {
    SlotMatrix root = SlotOf(*basis.gram());
    if (root.Cholesky(precision) != Definite::kYes) return Definite::kUnknown;
    const Definite definite = solve(slot, root, out);
    if (definite == Definite::kYes) out.center = root.Times(out.center, precision);
    return definite;
  };
}

std::optional<Ball> LargestOverSlots(const Basis& basis, SquaredNorm squared_norm, long precision) {
  RequireFactorableByArb(basis);
  Ball largest;
  if (basis.gram() != nullptr) return squared_norm(SlotOf(*basis.gram()), largest, precision);
  const RingMatrix slots(basis, BallTransform(basis.degree(), precision));
  for (size_t slot = 0; slot < slots.slot_count(); ++slot) {
    ReportProgress("finding the least sigma", slot, slots.slot_count());
    const std::optional<Ball> square = squared_norm(slots.Get(slot).Gram(precision), largest, precision);
    if (!square) return std::nullopt;
    arb_max(largest, largest, *square, precision);
  }
  return largest;
}

}  // namespace

void RequireFactorableSize(size_t rank, size_t degree) {
  if (rank * degree <= kMaxDenseDimension || rank * rank * rank * degree <= kMaxArbWork) return;
  throw OutOfRange(
      "a basis of rank k = " + std::to_string(rank) + " at N = " + std::to_string(degree) +
      " is too large for the peikert and hybrid samplers, which need k N <= 4096 or k^3 N <= 2^27");
}

std::unique_ptr<LatticeMethod> MakePerturbAndRound(const FactorProblem& problem,
                                                   const LatticeOptions& options, const Tables& saved,
                                                   int default_epsilons) {
  const Basis& basis = problem.basis;
  const bool is_light = basis.rank() * basis.rank() * basis.coordinate_count() <= problem.max_arb_work;
  if (!is_light) RequireFactorableSize(basis.rank(), basis.degree());
  const RoundingTask task = {problem, options, saved, default_epsilons};
  if (IsDense(basis) && options.extra_radius < 1) {
    if (std::unique_ptr<LatticeMethod> method = MakeDenseRounding(task)) return method;
  }
  if (!is_light) RequireFactorableByArb(basis);
  const auto transforms = std::make_shared<const Transforms>(basis.degree(), saved);
  return std::make_unique<PerturbAndRound>(task, transforms, LoadOrCompute(task, *transforms));
}

Rational LeastSigmaOverSlots(const Basis& basis, const Width& r, SquaredNorm squared_norm,
                             DenseSquaredNorm densely, PairSquaredNorm in_pairs) {
  RequireFactorableSize(basis.rank(), basis.degree());
  std::optional<Ball> known;
  if (!IsDense(basis)) known = in_pairs(PairRingMatrix(basis, Transforms(basis.degree())));
  return LeastSigmaAbove([&](long precision) {
    const std::optional<size_t> planes = DensePrecision(basis, precision);
    std::optional<Ball> largest = known    ? std::exchange(known, std::nullopt)
                                  : planes ? densely(DenseGram(basis, *planes), basis.degree(), precision)
                                           : LargestOverSlots(basis, squared_norm, precision);
    if (!largest) return largest;
    arb_sqrt(*largest, *largest, precision);
    arb_mul(*largest, *largest, SigmaBall(r, precision), precision);
    return largest;
  });
}

FactorProblem SphericalProblem(const LatticeParameters& parameters, const MethodKind& kind,
                               SphericalSolver solve, DenseSphericalSolver densely,
                               PairSphericalSolver in_pairs) {
  const Basis& basis = parameters.basis;
  const Width& r = *parameters.options.r;
  const auto solver_at = [solve, basis, width = parameters.width, r](const BallTransform&, long precision) {
    const SlotSolver solver = [solve, precision, sigma_squared = VarianceOf(width, precision),
                               r_squared = VarianceOf(r, precision)](size_t /*slot*/, const SlotMatrix& rows,
                                                                     SlotFactors& out) {
      return solve(rows, sigma_squared, r_squared, precision, out);
    };
    return basis.gram() != nullptr ? OverGram(basis, precision, solver) : solver;
  };
  const auto require_margin = [parameters, &kind] {
    RequireLeastSigma(parameters.width, kind.LeastSigma(parameters.basis, parameters.options));
  };
  const auto solve_in_pairs = [in_pairs, width = parameters.width, r](const PairRingMatrix& rows,
                                                                      const Transforms& transforms) {
    const std::optional<PairOrthogonal> orthogonal = PairOrthogonal::Of(rows);
    return orthogonal ? in_pairs(*orthogonal, VariancesOf(width, transforms.layout().n()), r) : std::nullopt;
  };
  return {basis,
          r,
          SmoothingOf(parameters.options),
          solver_at,
          [parameters, densely](size_t precision) { return densely(parameters, precision); },
          FirstDensePrecision(basis, parameters.width),
          parameters.width.CeilLog2Sigma(),
          require_margin,
          false,
          solve_in_pairs};
}

Ball VarianceOf(const Width& width, long precision) {
  Ball variance = SigmaBall(width, precision);
  arb_sqr(variance, variance, precision);
  return variance;
}

}  // namespace offcenter::internal
