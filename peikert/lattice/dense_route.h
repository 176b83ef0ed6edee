// A batch of draws as matrix products, for every method, at N = 1 and over small rings. It either gives what
// the method's ball route would, or says that it cannot tell. Internal.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/peikert/lattice/dense_factors.h"
#include "offcenter/peikert/lattice/method.h"
#include "offcenter/ring/product.h"
#include "offcenter/sampler/core/pool.h"

namespace offcenter::internal {

// Each y so far, as an integer and a rest below 12 in size. A lane is one draw of the batch.
struct DenseBatch {
  MutableWords WholeAt(size_t lane, size_t step) { return {&wholes[(lane * stride + step) * width], width}; }
  double* RestAt(size_t lane, size_t step) { return &rests[lane * stride + step]; }
  void Add(size_t lane, size_t step, int64_t term) {
    if (width == 1) {
      wholes[lane * stride + step] += static_cast<uint64_t>(term);
    } else {
      AddWords({reinterpret_cast<const uint64_t*>(&term)}, 1, WholeAt(lane, step));
    }
  }

  size_t lanes = 0;
  size_t stride = 0;
  size_t width = 1;
  SecretArray<uint64_t> wholes;
  SecretArray<double> rests;
  Requests standing;  // the lanes whose draws are all proved so far
};

// The random half of a method. One thread uses it at a time.
class DenseRounding {
 public:
  virtual ~DenseRounding() = default;

  // The requests last until the next call.
  virtual void Start(std::span<const DrawRequest> requests) = 0;
  // x times 2^fraction_bits. It may be empty, for zero.
  virtual const IntegerVector& Perturbation(size_t lane) const = 0;
  // Turns the integers of these steps into z, or takes a lane out of those that stand. Each y is within the
  // radius, and moves by less than 2^40.
  virtual void Round(dense::Range steps, double radius, DenseBatch& batch) = 0;
};

// Needs the rounding mode "to nearest". Threads may share it.
class DenseRoute {
 public:
  struct Problem {
    Basis basis;
    std::vector<size_t> order;  // as for PutInOrder
    size_t group;
    long fraction_bits;  // of x, which is then below 32 in size if it meets an A
    double extra_radius;
    // Gives nothing if the precision is too low.
    std::function<std::optional<DenseFactors>(size_t precision)> solve;
    std::function<std::unique_ptr<DenseRounding>()> make_rounding;
  };

  // With so many bits missing, about one vector in 2^24/kN waits for better factors. Until then they are
  // not worth their time.
  static constexpr long kFirstShortfall = 10;

  // Calls solve(precision) until it gives factors, or a class that extends them, that serve usual centers
  // but for `shortfall` bits. Nothing if that would take too much precision.
  template <typename Solve>
  static auto FirstFactors(const Basis& basis, size_t precision, const Solve& solve,
                           long shortfall = kFirstShortfall) {
    for (size_t next = precision;;) {
      auto factors = IsAffordable(basis, next) ? solve(next) : std::nullopt;
      const long deficit = factors ? std::max(factors->deficit, UsualDeficit(*factors) - shortfall) : 0;
      if (factors ? deficit <= 0 : !IsAffordable(basis, next)) return factors;
      next = factors ? next + dense::DigitsOfBits(deficit) : 2 * next + 1;
    }
  }

  DenseRoute(Problem problem, DenseFactors factors);
  ~DenseRoute();

  // Makes the draws that it can prove right, and returns the others, in `room`. It counts the products that
  // FLINT had to make.
  std::span<const DrawRequest> Draw(std::span<const DrawRequest> requests, DrawRequest* room,
                                    std::atomic<uint64_t>& flint_products) const;
  // Fewer for a very long vector, whose rows would take much memory.
  size_t batch_size() const;
  size_t table_bytes() const;
  // As SaveDenseFactors.
  bool Save(Tables& tables) const;

 private:
  struct Stage;
  struct Workspace;
  class Attempt;

  static bool IsAffordable(const Basis& basis, size_t precision);
  static long UsualDeficit(const DenseFactors& factors);
  // One that is better than `stage` by these bits, or null.
  std::shared_ptr<const Stage> Improve(const Stage& stage, long deficit) const;

  Problem problem_;
  Product product_;
  std::shared_ptr<const Stage> first_;
  Guarded<std::shared_ptr<const Stage>> best_;  // null until the first does not do
  mutable Pool<Workspace> workspaces_;
};

}  // namespace offcenter::internal
