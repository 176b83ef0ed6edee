// What the two fast forms of a rounding method share: the one through the transform, and the dense one.
// Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/rounding/ball_route.h"

namespace offcenter::internal {

inline constexpr TableId kSavedLogW = {"lattice.log_w", 1, NumberType::kInteger};

// The arguments of MakePerturbAndRound.
struct RoundingTask {
  const FactorProblem& problem;
  const LatticeOptions& options;
  const Tables& saved;
  int default_epsilons;
};

class RoundingMethod : public LatticeMethod {
 public:
  Guarantee guarantee() const final { return guarantee_; }
  void SaveTables(Tables& tables) const override { samplers_.rounding.SaveTables(tables); }
  const Cdt* rounding() const final { return &samplers_.rounding; }
  int perturbation_log2() const final { return log_w_; }

 protected:
  RoundingMethod(const RoundingTask& task, int log_w);

  // For a draw that the fast route left open.
  void DrawExactly(const DrawRequest& request) const;
  size_t sampler_bytes() const {
    return samplers_.perturbation.table_bytes() + samplers_.rounding.table_bytes();
  }

  const Basis basis_;
  const int log_w_;
  const IntegerSamplers samplers_;

 private:
  Guarantee guarantee_;
  BallRoute ball_;
};

// Null if the factors would take too much precision.
std::unique_ptr<LatticeMethod> MakeDenseRounding(const RoundingTask& task);

}  // namespace offcenter::internal
