#include "offcenter/peikert/methods/klein/klein.h"

#include <atomic>
#include <limits>
#include <utility>

#include "offcenter/peikert/methods/klein/ball_route.h"

namespace offcenter::internal {
namespace klein {
namespace {

Rational LeastSigma(const Basis& basis, const LatticeOptions& options) {
  return LeastSigmaAbove([&](long precision) -> std::optional<Ball> {
    const std::optional<BallFactors> factors = BallFactors::Compute(basis, precision);
    if (!factors) return std::nullopt;
    return WidthLimit(factors->squared_norms(), options, precision);
  });
}

// Whether these norms show that σ is large enough. Throws if they show that it is not.
bool AllowWidth(const LatticeParameters& parameters, const std::vector<Ball>& squared_norms, long precision) {
  const Ball limit = WidthLimit(squared_norms, parameters.options, precision);
  const Ball sigma = SigmaBall(parameters.width, precision);
  if (arb_le(sigma, limit) != 0) {
    RequireLeastSigma(parameters.width, LeastSigma(parameters.basis, parameters.options));
  }
  return arb_gt(sigma, limit) != 0;
}

class Method final : public LatticeMethod {
 public:
  explicit Method(const LatticeParameters& parameters) : parameters_(parameters), ball_(parameters) {
    ball_.Adopt(Refine(192, "orthogonalising the basis", [&](long precision) {
      std::optional<BallFactors> factors = BallFactors::Compute(parameters.basis, precision);
      if (factors && !AllowWidth(parameters, factors->squared_norms(), precision)) factors.reset();
      return factors;
    }));
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    for (const DrawRequest& request : requests) {
      ++ball_roundings_;
      const std::vector<Integer> z = ball_.Draw(*request.center, *request.rounding_key);
      if (request.coordinates != nullptr) *request.coordinates = IntegerVector(z);
      if (request.vector == nullptr) continue;
      ++flint_products_;
      std::vector<Integer> vector = parameters_.basis.Combine(z);
      const Center& center = *request.center;
      for (size_t j = 0; center.is_coset() && j < center.zero_from(); ++j) vector[j] -= center[j].numerator();
      *request.vector = IntegerVector(vector);
    }
  }

  size_t batch_size() const override { return 1; }
  // All the randomness comes from the key that depends on the center.
  std::unique_ptr<DrawnAhead> DrawAhead(const Key& /*perturbation_key*/) const override { return nullptr; }

  // The integer draws invert real numbers, so they add nothing.
  Guarantee guarantee() const override {
    return GuaranteeOf(SmoothingOf(parameters_.options), 1, -std::numeric_limits<double>::infinity());
  }
  MethodStatistics statistics() const override { return {0, ball_roundings_, flint_products_}; }
  void SaveTables(Tables& /*tables*/) const override {}

 private:
  LatticeParameters parameters_;
  BallRoute ball_;
  mutable std::atomic<uint64_t> ball_roundings_ = 0;
  mutable std::atomic<uint64_t> flint_products_ = 0;
};

class Kind final : public MethodKind {
 public:
  std::string_view name() const override { return "klein"; }
  bool has_rounding() const override { return false; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return klein::LeastSigma(basis, options);
  }
  std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters,
                                       const Tables& /*saved*/) const override {
    return std::make_unique<Method>(parameters);
  }
};

}  // namespace
}  // namespace klein

const MethodKind& KleinKind() {
  static const klein::Kind kind;
  return kind;
}

}  // namespace offcenter::internal
