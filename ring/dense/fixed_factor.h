// A matrix that many batches of rows are multiplied by, each at the least precision that its size allows.
// Internal.
#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "offcenter/ring/dense/sum.h"
#include "offcenter/sampler/core/fork.h"

namespace offcenter::internal::dense {

// Threads may share it.
class FixedFactor {
 public:
  // The matrix at one precision.
  class Cut {
   public:
    explicit Cut(Matrix given);
    Cut(const Cut&) = delete;
    Cut& operator=(const Cut&) = delete;

    const Factor& factor() const { return factor_; }
    size_t precision() const { return matrix_.precision(); }
    // For rows whose entries are at most 2^bits in size, these bound the error of each entry of the product,
    // and the bits of the entry itself.
    double Radius(long bits) const { return error_.Shifted(bits).ToDouble() + Sum::kSplitError; }
    long BitsOfError(long bits) const { return error_.bits() + bits; }
    long BitsOfProduct(long bits) const { return gain_.bits() + bits; }

   private:
    Matrix matrix_;
    Factor factor_;
    Bound error_;
    Bound gain_;
  };

  // make(t) is called on first need.
  explicit FixedFactor(std::function<Matrix(size_t precision)> make) : make_(std::move(make)) {}

  // By how many bits a matrix of this radius and these rows is too coarse for the budget, if that is
  // positive.
  static long Deficit(const Bound& radius, size_t rows, long bits, double budget);
  // The matrix must have no deficit. Null past the greatest precision.
  const Cut* For(long bits, double budget) const;
  // Of the cuts so far.
  size_t bytes() const { return bytes_; }

 private:
  const Cut& At(size_t precision) const;

  std::function<Matrix(size_t)> make_;
  Guarded<std::map<size_t, Cut>> cuts_;
  mutable std::atomic<size_t> bytes_ = 0;
};

}  // namespace offcenter::internal::dense
