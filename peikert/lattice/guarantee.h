// What a sampler over a lattice promises of one vector, and so of many.
#pragma once

namespace offcenter {

struct Guarantee {
  // What Q vectors cost a scheme. An attack that succeeds with the chance p against the true law succeeds
  // with at most p + 2^distance_log2 against this one. It also does with at most (2^renyi_loss_log2·p)^(1 -
  // 1/renyi_order) + 2^draws_log2, which suits a search problem.
  struct Total {
    double distance_log2;
    int renyi_order;
    double renyi_loss_log2;
    double draws_log2;
  };
  // With the order 2λ. Throws OutOfRange unless 1 ≤ queries ≤ 2^512.
  Total Over(double queries, int security) const;

  // log₂ of the bound on the statistical distance.
  double distance_log2;
  // log₂ δ: with ideal integer draws, each probability is within a factor 1 ± δ of the true one.
  double ratio_log2;
  // log₂ of the distance between our integer draws and ideal ones, in all.
  double draws_log2;
};

}  // namespace offcenter
