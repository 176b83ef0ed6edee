#include "offcenter/peikert/methods/klein/klein.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "offcenter/sampler/core/fork.h"

#include "offcenter/peikert/methods/klein/ball_route.h"
#include "offcenter/peikert/methods/klein/set_up.h"

namespace offcenter::internal {
namespace klein {
namespace {

// A lattice point near a center that is too far out for the fast routes. The same digits give the same draw
// around what is left, less that point.
struct NearbyPoint {
  Digest center;
  IntegerVector z;
  IntegerVector point;
  Center rest;
};

std::vector<Integer> Sum(const IntegerVector& a, const IntegerVector& b) {
  std::vector<Integer> sum = a.ToIntegers();
  const WipedNumbers<Integer> terms(b.ToIntegers());
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += terms[i];
  return sum;
}

class Method final : public LatticeMethod {
 public:
  Method(const LatticeParameters& parameters, const Tables& saved)
      : parameters_(parameters), ball_(parameters) {
    SetUp set_up{LoadFactors(parameters, saved), std::nullopt};
    if (!set_up.fast) set_up = ComputeSetUp(parameters);
    if (set_up.fast && parameters.options.extra_radius < 1) {
      fast_ = (parameters.basis.degree() == 1 ? MakeDenseRoute : MakeRingRoute)(parameters,
                                                                                *std::move(set_up.fast));
    }
    // A trial tells whether Arb's factors are worth their memory, and raises their precision before the first
    // draw.
    const Center origin;
    const Key key = Key::FromNumber(0);
    IntegerVector z;
    if (!set_up.balls || DrawFast({&origin, &key, &key, nullptr, nullptr, &z})) return;
    ball_.Adopt(*std::move(set_up.balls));
    const WipedNumbers<Integer> trial(ball_.Draw(origin, key));
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    std::array<DrawRequest, kMaxBatch> open;
    for (const Arithmetic arithmetic : {Arithmetic::kPlain, Arithmetic::kPaired}) {
      if (!fast_ || requests.empty()) break;
      const Requests done = fast_->Draw(requests, arithmetic);
      size_t count = 0;
      for (size_t i = 0; i < requests.size(); ++i) {
        if (!done[i]) open[count++] = requests[i];
      }
      requests = {open.data(), count};
    }
    for (const DrawRequest& request : requests) {
      if (!DrawFromNearbyPoint(request)) DrawSlowly(request);
    }
  }

  size_t batch_size() const override { return fast_ ? fast_->batch_size() : 1; }
  // All the randomness comes from the key that depends on the center.
  std::unique_ptr<DrawnAhead> DrawAhead(const Key& /*perturbation_key*/) const override { return nullptr; }

  // The integer draws invert real numbers, so they add nothing.
  Guarantee guarantee() const override {
    return GuaranteeOf(SmoothingOf(parameters_.options), 1, -std::numeric_limits<double>::infinity());
  }
  size_t table_bytes() const override { return fast_ ? fast_->factors().bytes() : 0; }
  void SaveTables(Tables& tables) const override {
    if (fast_) SaveFactors(fast_->factors(), tables);
  }

 private:
  bool DrawFast(const DrawRequest& request) const {
    return fast_ && (fast_->Draw({&request, 1}, Arithmetic::kPlain).any() ||
                     fast_->Draw({&request, 1}, Arithmetic::kPaired).any());
  }

  bool DrawFromNearbyPoint(const DrawRequest& request) const {
    const std::shared_ptr<const NearbyPoint> nearby = nearby_.With([](const auto& latest) { return latest; });
    if (!nearby || nearby->center != request.center->digest()) return false;
    IntegerVector point;
    IntegerVector z;
    if (!DrawFast({&nearby->rest, request.perturbation_key, request.rounding_key, nullptr, &point, &z}))
      return false;
    if (request.coordinates != nullptr) request.coordinates->Assign(WipedNumbers<Integer>(Sum(z, nearby->z)));
    if (request.vector != nullptr) WriteVector(Sum(point, nearby->point), *request.center, *request.vector);
    return true;
  }

  void DrawSlowly(const DrawRequest& request) const {
    // It may be the product alone that was too long.
    IntegerVector coordinates;
    DrawRequest without_vector = request;
    without_vector.vector = nullptr;
    without_vector.coordinates = &coordinates;
    const bool is_fast = request.vector != nullptr && DrawFast(without_vector);
    if (!is_fast) ++ball_roundings;
    const WipedNumbers<Integer> z(is_fast ? coordinates.ToIntegers()
                                          : ball_.Draw(*request.center, *request.rounding_key));
    if (request.coordinates != nullptr) request.coordinates->Assign(z);

    const bool may_keep = fast_ && !is_fast && request.center->zero_from() > 0;
    if (request.vector == nullptr && !may_keep) return;
    ++flint_products;
    const WipedNumbers<Integer> point(parameters_.basis.Combine(z));
    if (request.vector != nullptr) WriteVector(point, *request.center, *request.vector);
    if (may_keep) KeepIfNear(*request.center, z, point);
  }

  void KeepIfNear(const Center& center, std::span<const Integer> z, std::span<const Integer> point) const {
    WipedNumbers<Rational> rest(point.size());
    for (size_t j = 0; j < rest.size(); ++j) rest[j] = center[j].mpq() - point[j];
    const auto is_near = [](const Rational& value) { return abs(value.mpq()) < 0x1p100; };
    if (!std::ranges::all_of(rest, is_near)) return;
    auto nearby = std::make_shared<const NearbyPoint>(
        NearbyPoint{center.digest(), IntegerVector(z), IntegerVector(point), Center::Around(rest)});
    nearby_.With([&](auto& latest) { latest.swap(nearby); });
  }

  LatticeParameters parameters_;
  std::unique_ptr<const BatchRoute> fast_;
  ExactRoute ball_;
  Guarded<std::shared_ptr<const NearbyPoint>> nearby_;
};

class Kind final : public MethodKind {
 public:
  std::string_view name() const override { return "klein"; }
  bool has_rounding() const override { return false; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return klein::LeastSigma(basis, options);
  }
  std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters,
                                       const Tables& saved) const override {
    return std::make_unique<Method>(parameters, saved);
  }
};

}  // namespace
}  // namespace klein

const MethodKind& KleinKind() {
  static constexpr klein::Kind kKind;
  return kKind;
}

}  // namespace offcenter::internal
