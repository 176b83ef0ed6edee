// Klein's route over a ring in doubles and in pairs of doubles, and its constants. Internal.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "offcenter/peikert/methods/klein/pair_matrix.h"
#include "offcenter/peikert/methods/klein/ring_kernels.h"

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/klein/leaves.h"

namespace offcenter::internal::klein {

// The numbers of ball_factors.h, rounded. ring_factors.h says how they lie, and how good they are.
struct FastFactors {
  size_t bytes() const {
    return leaves.bytes() + center.bytes() + feedback.bytes() + basis.bytes() + slopes.bytes();
  }

  Leaves leaves{{}};
  PairMatrix center;    // C
  PairMatrix feedback;  // -L, below the diagonal
  PairMatrix basis;
  PairMatrix slopes;
  PairMatrix roots;  // as Tree::roots
  double error = 0;  // the δ of ring_route.cc, which is 0 for Arb's factors
};

class BatchRoute {
 public:
  virtual ~BatchRoute() = default;

  // Makes the draws that it can prove right, and returns those. It may write to the others' outputs.
  virtual Requests Draw(std::span<const DrawRequest> requests, Arithmetic arithmetic) const = 0;
  virtual size_t batch_size() const = 0;
};

// For N ≥ 2, and no leaf in words. It borrows the factors.
std::unique_ptr<BatchRoute> MakeRingRoute(const LatticeParameters& parameters, const FastFactors& factors);

// The K·u of ring_route.cc, with the term of FastFactors::error.
double TreeError(const Basis& basis, Arithmetic arithmetic, double factor_error);

// As the tables of a saved sampler, which docs/reference/saved-samplers.md lists. Loading gives nothing
// unless every table is there, and throws ParseError for one that cannot be right.
void SaveFactors(const FastFactors& factors, Tables& tables);
std::optional<FastFactors> LoadFactors(const LatticeParameters& parameters, const Tables& tables);
// The same for the leaves of the dense route, none of which is in words.
void SaveDenseLeaves(const Leaves& leaves, Tables& tables);
std::optional<Leaves> LoadDenseLeaves(const LatticeParameters& parameters, const Tables& tables);

// Fills an IntegerVector with the integers nearest to computed numbers.
class IntegerWriter {
 public:
  // Of the numbers and of the center's coordinates.
  static constexpr double Limit(Arithmetic arithmetic) {
    return arithmetic == Arithmetic::kPlain ? 0x1p50 : 0x1p100;
  }

  // It subtracts the center, if that is a coset's.
  IntegerWriter(IntegerVector& out, size_t size, Arithmetic arithmetic, const Center* center = nullptr)
      : paired_(arithmetic == Arithmetic::kPaired),
        words_(out.Reset(size, paired_ ? 2 : 1).data()),
        coset_(center != nullptr && center->is_coset() ? center : nullptr) {}

  // Integer first + i comes from column i of the row, which is less than 1/4 from it.
  void Write(size_t first, size_t count, PairBlock<const double> row) const;
  // For RingKernels::write_lanes to do the same, in plain doubles.
  LaneOutput From(size_t first) const {
    return {words_ + first,
            coset_ != nullptr && first < coset_->zero_from() ? &coset_->high()[first] : nullptr};
  }

 private:
  bool paired_;
  uint64_t* words_;
  const Center* coset_;
};

}  // namespace offcenter::internal::klein
