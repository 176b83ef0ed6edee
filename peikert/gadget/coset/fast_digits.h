// The steps of digit_steps.h in doubles, across many values at once. It needs rounding to nearest. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/coset/digit_kernels.h"
#include "offcenter/peikert/gadget/coset/digit_steps.h"
#include "offcenter/sampler/core/modulus.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/ladder.h"

namespace offcenter::internal {

class FastDigits {
 public:
  // Up to this σ every digit is below 2^49.
  static constexpr double kGreatestSigma = 0x1p42;

  // t can pass 64 bits. Its digits from place l up are the integer `top`, and
  // t = top·b^l + rest + j·(q mod b^l), for rest = v mod b^l. `below` is near the last two terms over b^l.
  struct State {
    explicit State(size_t capacity);

    size_t size = 0;
    SecretArray<uint32_t> leading;  // for the caller to fill before each step
    SecretArray<double> top, below, j, draws;
    SecretArray<int64_t> rest;
    SecretArray<Int128> whole;  // t itself, if the base is too large for the above
  };

  // Value c's leading bytes were at position + c·stride of the source.
  struct Source {
    const Rng& rng;
    uint64_t position;
    size_t stride;
  };

  FastDigits(const Gadget::Block& gadget, std::span<const DigitStep> steps, double sigma);

  void Start(std::span<const int64_t> residues, State& state) const;
  // Takes the steps in their order. From step 1 on, the result is digit k - step of each value.
  const double* Step(size_t step, const Source& source, State& state) const;
  // Digit 0, after the last step.
  const double* Finish(State& state) const;

  const DigitKernels& kernels() const { return kernels_; }
  size_t table_bytes() const { return plans_.size() * sizeof(Plan); }

 private:
  enum class Offsets { kCoarse, kFine, kNarrow, kNone };

  struct Plan {
    DigitStep exact;
    DoublePair sigma;
    double scale;   // of t
    int64_t unit;   // b^l while the step runs
    double radius;  // of the sum that is rounded, but for that of the offset
    Offsets offsets;
  };

  void MoveDown(int64_t from, int64_t to, State& state) const;
  void RunBatch(size_t step, size_t first, const Source& source, State& state) const;
  int64_t DrawOne(const Plan& plan, Int128 t, const Source& source, const State& state, size_t c) const;

  const DigitKernels& kernels_ = DigitKernels::Active();
  const quantile::Kernels& ladder_ = quantile::Kernels::Active();
  int64_t q_;
  bool in_doubles_;
  std::vector<Plan> plans_;
};

}  // namespace offcenter::internal
