// Whole draws in constant time, from the keys and the centers to the output words. Internal.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "offcenter/peikert/methods/constant_klein/plan.h"
#include "offcenter/peikert/methods/constant_time/perturbation.h"
#include "offcenter/sampler/core/pool.h"

namespace offcenter::internal::constant_klein {

// All that depends on N, k, λ, ε and W alone.
struct PublicTables {
  const OffsetTable& offsets;
  const PairMatrix& roots;
  const PerturbationIntegers& integers;
  double margin;
};

class Route {
 public:
  // It borrows the tables.
  Route(const PublicTables& tables, Factors factors, Plan plan);
  ~Route();

  // The centers are within their limit. Returns the draws that are decided, which is all that it makes
  // public.
  Requests Draw(std::span<const DrawRequest> requests) const;
  size_t batch_size() const { return variants_[1].kernels.lanes; }
  size_t table_bytes() const { return factors_.bytes(); }

 private:
  class Worker;

  // The kernels for one vector or for many, and the workers that run them.
  struct Variant {
    Variant(size_t degree, bool lane_for_each);

    Kernels kernels;
    klein::RingKernels plain;
    mutable Pool<std::unique_ptr<Worker>> workers;
  };

  PublicTables tables_;
  Factors factors_;
  Plan plan_;
  std::array<Variant, 2> variants_;
};

}  // namespace offcenter::internal::constant_klein
