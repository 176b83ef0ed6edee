#include "offcenter/peikert/methods/klein/dense_method.h"

#include <array>
#include <cmath>
#include <utility>

#include "offcenter/peikert/methods/klein/offsets.h"
#include "offcenter/peikert/methods/klein/set_up.h"

namespace offcenter::internal::klein {
namespace {

// The integer parts of wide offsets are the perturbation, so what is left of each draw is small.
class LeafRounding final : public DenseRounding {
 public:
  LeafRounding(const Leaves& leaves, const OffsetKernels& kernels)
      : steps_(leaves.pairs.size()), offsets_(leaves, kernels, Offsets::Wholes::kApart) {}

  void Start(std::span<const DrawRequest> requests) override {
    for (size_t lane = 0; lane < requests.size(); ++lane) keys_[lane] = requests[lane].rounding_key;
    offsets_.Start({keys_.data(), requests.size()}, requests.size());
  }

  const IntegerVector& Perturbation(size_t lane) const override { return offsets_.wholes(lane); }

  // Adding a rest to a middle costs less than 2^-48, beyond the room in its radius.
  void Round(dense::Range steps, double radius, DenseBatch& batch) override {
    const size_t step = steps.first;
    if (step % kWindow == 0) offsets_.MoveWindow(step, std::min(kWindow, steps_ - step));
    const double* middles = offsets_.middles() + step % kWindow * batch.lanes;
    const double* radii = offsets_.radii() + step % kWindow * batch.lanes;
    const double error = radius + Offsets::kMarginError + 0x1p-48;
    const double least_margin = std::max(error, Offsets::kSlimMargin);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      const double rest = *batch.RestAt(lane, step);
      double sum = rest + middles[lane];
      if (!(0.5 - radii[lane] - std::abs(sum - dense::Nearest(sum)) > least_margin)) [[unlikely]] {
        const Rounded rounded = batch.standing[lane] ? offsets_.Round(step, lane, {rest, 0}) : Rounded{};
        sum = rounded.value.high;
        if (!(rounded.margin > error && std::abs(sum) < 0x1p40)) batch.standing[lane] = false;
      }
      batch.Add(lane, step, dense::NearestInteger(sum));
    }
  }

 private:
  static constexpr size_t kWindow = Offsets::kMaxWindow / LatticeMethod::kMaxBatch;

  size_t steps_;
  Offsets offsets_;
  std::array<const Key*, LatticeMethod::kMaxBatch> keys_ = {};
};

}  // namespace

DenseParts MakeDenseParts(const LatticeParameters& parameters, const Tables& saved) {
  const Basis& basis = parameters.basis;
  const auto solve = [parameters](size_t precision) { return ComputeDenseSetUp(parameters, precision); };
  std::optional<Leaves> leaves = LoadDenseLeaves(parameters, saved);
  std::optional<DenseFactors> factors = leaves ? LoadDenseFactors(basis, false, true, saved) : std::nullopt;
  if (!factors) {
    std::optional<DenseSetUp> set_up =
        DenseRoute::FirstFactors(basis, FirstDensePrecision(basis, parameters.width), solve);
    leaves = set_up ? Leaves::Of(set_up->widths) : std::nullopt;
    if (!leaves) return {};
    factors = *std::move(set_up);
  }
  const auto shared = std::make_shared<const Leaves>(*std::move(leaves));
  const auto make_rounding = [shared, kernels = OffsetKernels()] {
    return std::make_unique<LeafRounding>(*shared, kernels);
  };
  return {shared, std::make_unique<DenseRoute>(
                      DenseRoute::Problem{basis, DrawOrder(basis), 1, 0, parameters.options.extra_radius,
                                          solve, make_rounding},
                      *std::move(factors))};
}

}  // namespace offcenter::internal::klein
