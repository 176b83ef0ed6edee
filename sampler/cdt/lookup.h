// The first step, which settles nearly every draw from p's leading bytes.
//
// With Q the inverse of F, a draw is floor(c + Q(p)) + 1. The table bounds Q at the edges of the buckets of
// p, so it needs no row for each center, and a bucket decides when both of its edges give one floor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/cdt/operands.h"
#include "offcenter/sampler/cdt/sketch.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal::cdt {

class Lookup {
 public:
  // `bytes` is 0, 1 or 2. With 0 there is one bucket, which decides nothing.
  Lookup(const Width& width, int bytes, const Tables* saved = nullptr);
  void Save(Tables& tables) const;

  Buckets buckets() const { return {edges_.data(), slack_, shift_}; }
  const std::optional<Sketch>& sketch() const { return sketch_; }

  static constexpr size_t kMaxBatch = 1024;
  struct Batch {
    const uint8_t* leading;  // as in the main stream
    const double* centers;
    int64_t* out;
    size_t size;  // at most kMaxBatch
    int64_t margin;
  };
  // Buckets::Decide for many draws. Lists the indices of those left undecided, and returns how many there
  // are.
  size_t Decide(const Batch& batch, uint16_t* undecided) const { return kernel_(*this, batch, undecided); }

  struct Range {
    int64_t least;
    int64_t greatest;
  };
  // Where the draw can lie. The first and last buckets have no outer edge, and ±reach stands in for it.
  Range Candidates(uint16_t leading, const Fraction& center, int64_t reach) const;

  size_t bytes() const { return edges_.size() * sizeof(uint32_t); }

 private:
  using Kernel = size_t (*)(const Lookup&, const Batch&, uint16_t*);
  static Kernel ChooseKernel();
  // These two fill in the slack and the edges up to the median.
  void Compute(const Width& width);
  void Load(const Table& table, int64_t reach);

  int shift_;
  int64_t slack_ = 0;
  std::vector<uint32_t> edges_;
  std::optional<Sketch> sketch_;
  Kernel kernel_ = ChooseKernel();
};

}  // namespace offcenter::internal::cdt
