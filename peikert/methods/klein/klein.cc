#include "offcenter/peikert/methods/klein/klein.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "offcenter/sampler/core/fork.h"

#include "offcenter/peikert/methods/klein/ball_route.h"
#include "offcenter/peikert/methods/klein/dense_method.h"
#include "offcenter/peikert/methods/klein/limb_route.h"
#include "offcenter/peikert/methods/klein/pair_set_up.h"
#include "offcenter/peikert/methods/klein/set_up.h"

namespace offcenter::internal {
namespace klein {
namespace {

// Passes over a route that has lately failed more draws than it made, but for a probe now and then. It
// affects speed alone, so threads may race on it.
class Record {
 public:
  bool IsWorthTrying() { return debt_ < kGreatestDebt || ++passes_ % kProbeEvery == 0; }
  void Add(size_t made, size_t failed) {
    const long debt =
        std::clamp(debt_ + static_cast<long>(failed) - static_cast<long>(made), 0L, kGreatestDebt);
    if (debt != debt_) debt_ = debt;
  }

 private:
  static constexpr long kGreatestDebt = 8;
  static constexpr unsigned kProbeEvery = 32;

  std::atomic<long> debt_ = 0;
  std::atomic<unsigned> passes_ = 0;
};

class Method final : public LatticeMethod {
 public:
  Method(const LatticeParameters& parameters, const Tables& saved)
      : parameters_(parameters), ball_(parameters) {
    const Basis& basis = parameters.basis;
    const bool wants_fast = parameters.options.extra_radius < 1;
    if (wants_fast && IsDense(basis)) dense_ = MakeDenseParts(parameters, saved);
    if (dense_.route) {
      table_bytes_ = dense_.leaves->bytes() + dense_.route->table_bytes();
      return;
    }
    SetUp set_up{wants_fast && basis.degree() > 1 ? LoadFactors(parameters, saved) : std::nullopt,
                 std::nullopt};
    if (!set_up.fast && wants_fast && basis.degree() > 1) set_up.fast = FactorsInPairs(parameters);
    if (!set_up.fast) set_up = ComputeSetUp(parameters);
    factors_ = std::move(set_up.fast);
    if (factors_ && factors_->leaves.in_words.empty()) ring_ = MakeRingRoute(parameters, *factors_);
    // A trial builds what a draw around the origin needs, and tells whether Arb's factors are worth their
    // memory.
    const Center origin;
    const Key key = Key::FromNumber(0);
    IntegerVector vector;
    DrawRequest trial = {&origin, &key, &key, nullptr, &vector, nullptr};
    const bool needs_limbs = !DrawInDoubles({&trial, 1}, &trial).empty();
    std::atomic<uint64_t> unread = 0;
    if (needs_limbs && !(factors_ && limbs().Draw(trial, unread)) && set_up.balls) {
      ball_.Adopt(*std::move(set_up.balls));
      const WipedNumbers<Integer> z(ball_.Draw(origin, key));
    }
    if (factors_) table_bytes_ = factors_->bytes() + (needs_limbs ? limbs().table_bytes() : 0);
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    std::array<DrawRequest, kMaxBatch> room;
    requests = dense_.route ? dense_.route->Draw(requests, room.data(), flint_products)
                            : DrawInDoubles(requests, room.data());
    for (const DrawRequest& request : requests) {
      if (factors_ && limbs().Draw(request, flint_products)) continue;
      ++ball_roundings;
      const WipedNumbers<Integer> z(ball_.Draw(*request.center, *request.rounding_key));
      if (WriteExactly(request, parameters_.basis, z)) ++flint_products;
    }
  }

  size_t batch_size() const override {
    if (dense_.route) return dense_.route->batch_size();
    return ring_ ? ring_->batch_size() : 1;
  }
  // All the randomness comes from the key that depends on the center.
  std::unique_ptr<DrawnAhead> DrawAhead(const Key& /*perturbation_key*/) const override { return nullptr; }

  // The integer draws invert real numbers, so they add nothing.
  Guarantee guarantee() const override {
    return GuaranteeOf(SmoothingOf(parameters_.options), 1, -std::numeric_limits<double>::infinity());
  }
  size_t table_bytes() const override { return table_bytes_; }
  void SaveTables(Tables& tables) const override {
    // A file holds Arb's factors, which every release and machine agrees on.
    const auto& saved = factors_ && factors_->error > 0
                            ? arb_factors_.Get([&] { return ComputeSetUp(parameters_).fast; })
                            : factors_;
    if (saved) SaveFactors(*saved, tables);
    if (dense_.route && dense_.leaves->in_words.empty() && dense_.route->Save(tables))
      SaveDenseLeaves(*dense_.leaves, tables);
  }

 private:
  // Returns the requests that are left, in `room`.
  std::span<const DrawRequest> DrawInDoubles(std::span<const DrawRequest> requests, DrawRequest* room) const {
    for (const Arithmetic arithmetic : {Arithmetic::kPlain, Arithmetic::kPaired}) {
      Record& record = records_[static_cast<size_t>(arithmetic)];
      if (!ring_ || requests.empty() || !record.IsWorthTrying()) continue;
      const Requests done = ring_->Draw(requests, arithmetic);
      record.Add(done.count(), requests.size() - done.count());
      requests = StillOpen(requests, done, room);
    }
    return requests;
  }

  const LimbRoute& limbs() const {
    return *limbs_.Get([&] { return std::make_unique<const LimbRoute>(parameters_, *factors_); });
  }

  LatticeParameters parameters_;
  // A basis has either the first, or the next three.
  DenseParts dense_;
  std::optional<FastFactors> factors_;
  std::unique_ptr<const BatchRoute> ring_;
  Lazy<std::unique_ptr<const LimbRoute>> limbs_;
  mutable std::array<Record, 2> records_;  // of the ring route, by arithmetic
  Lazy<std::optional<FastFactors>> arb_factors_;
  ExactRoute ball_;
  size_t table_bytes_ = 0;  // for draws around the origin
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
