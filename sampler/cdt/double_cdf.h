// Lazy-CDT's estimate: the cdf summed in doubles, in time proportional to σ.
#pragma once

#include <vector>

#include "offcenter/sampler/cdt/estimate.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal::cdt {

class DoubleCdf final : public Estimate {
 public:
  explicit DoubleCdf(const Width& width);

  double Cdf(double t) const override;
  double error() const override { return error_; }
  size_t bytes() const override { return weights_.size() * sizeof(double); }

 private:
  std::vector<double> weights_;  // ρ(0), ..., ρ(K)
  int squarings_ = 0;
  double rate_;  // -1/(σ²·2^squarings)
  double error_;
};

}  // namespace offcenter::internal::cdt
