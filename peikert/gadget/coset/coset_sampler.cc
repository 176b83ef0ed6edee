#include "offcenter/peikert/gadget/coset/coset_sampler.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "offcenter/peikert/gadget/coset/fast_digits.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/peikert/lattice/smoothing.h"

namespace offcenter {
namespace {

using internal::FastDigits;
using internal::Gadget;

constexpr size_t kBlock = internal::RoundingBatch::kMaxSize;

mpq_class LeastVariance(const Gadget& gadget, const GadgetOptions& options) {
  return LeastGadgetVariance(gadget, internal::SmoothWidth(gadget.digits, options));
}

mpq_class CheckedVariance(const Gadget& gadget, const Width& width, const GadgetOptions& options) {
  internal::RequireGadgetWidth(width);
  mpq_class variance = internal::RationalVariance(width);
  if (variance >= LeastVariance(gadget, options)) return variance;
  const auto passes = [&](const Rational& epsilon) {
    return variance >= LeastVariance(gadget, {options.security, epsilon});
  };
  throw OutOfRange(width.Describe() + " is too small for this gadget: the least sigma is " +
                   GadgetCosetSampler::LeastSigma(gadget.q, gadget.base, options).ToDecimal() +
                   internal::SmoothingRemedy(internal::GadgetSmoothing(options), passes));
}

}  // namespace

class GadgetCosetSampler::Impl {
 public:
  Impl(int64_t q, int64_t base, Width given_width, GadgetOptions given_options)
      : gadget(q, base),
        width(std::move(given_width)),
        options(std::move(given_options)),
        steps_(DigitSteps(gadget, CheckedVariance(gadget, width, options))),
        modulus_(q) {
    const double sigma = width.ApproximateSigma();
    if (sigma <= FastDigits::kGreatestSigma && !options.slow_route) fast_.emplace(gadget, steps_, sigma);
  }

  void Sample(std::span<const int64_t> values, Rng& rng, IntegerVector& out) const {
    if (!fast_) {
      std::vector<Integer> digits;
      for (const int64_t value : values) {
        const int64_t residue = modulus_.Reduce(value);
        std::ranges::move(ExactDigits(steps_, {&residue, 1}, rng, options.slow_route),
                          std::back_inserter(digits));
      }
      return out.Assign(digits);
    }
    const auto workspace = workspaces_.Borrow([&] { return Workspace(gadget.digits); });
    uint64_t* words = out.Reset(values.size() * gadget.digits, 1).data();
    for (size_t first = 0; first < values.size(); first += kBlock) {
      SampleBlock(values.subspan(first, std::min(kBlock, values.size() - first)), rng, *workspace,
                  words + first * gadget.digits);
    }
  }

  Guarantee guarantee() const {
    return internal::GuaranteeOf(internal::GadgetSmoothing(options), 1,
                                 std::log2(internal::DigitDrawsDistance(gadget.digits)));
  }

  size_t table_bytes() const { return fast_ ? fast_->table_bytes() : 0; }

  const Gadget gadget;
  const Width width;
  const GadgetOptions options;

 private:
  struct Workspace {
    explicit Workspace(size_t digits) : leading(kBlock * digits) {}

    FastDigits::State state{kBlock};
    internal::SecretArray<uint32_t> leading;
    internal::SecretArray<int64_t> residues = internal::SecretArray<int64_t>(kBlock);
  };

  // The stream and the output go value by value, and the vector code step by step.
  void SampleBlock(std::span<const int64_t> values, Rng& rng, Workspace& workspace, uint64_t* out) const {
    constexpr size_t kBytes = sizeof(uint32_t);
    const size_t k = gadget.digits;
    const size_t size = values.size();
    FastDigits::State& state = workspace.state;
    rng.Fill({reinterpret_cast<uint8_t*>(workspace.leading.data()), size * k * kBytes});
    const uint64_t position = rng.position() - size * k * kBytes;
    for (size_t c = 0; c < size; ++c) workspace.residues[c] = modulus_.Reduce(values[c]);
    const auto write = [&](size_t digit, const double* z) {
      for (size_t c = 0; c < size; ++c) out[c * k + digit] = static_cast<int64_t>(z[c]);
    };
    fast_->Start(std::span(workspace.residues).first(size), state);
    for (size_t step = 0; step < k; ++step) {
      for (size_t c = 0; c < size; ++c) state.leading[c] = workspace.leading[c * k + step];
      const double* z = fast_->Step(step, {rng, position + step * kBytes, k * kBytes}, state);
      if (step > 0) write(k - step, z);
    }
    write(0, fast_->Finish(state));
  }

  std::vector<internal::DigitStep> steps_;
  internal::Modulus modulus_;
  std::optional<FastDigits> fast_;
  mutable internal::Pool<Workspace> workspaces_;
};

GadgetCosetSampler::GadgetCosetSampler(int64_t q, int64_t base, const Width& width,
                                       const GadgetOptions& options) {
  const internal::NearestRounding nearest;
  impl_ = std::make_shared<const Impl>(q, base, width, options);
}

Rational GadgetCosetSampler::LeastSigma(int64_t q, int64_t base, const GadgetOptions& options) {
  return internal::SixDigitNumber(internal::SixDigitIndexOfRoot(LeastVariance(Gadget(q, base), options)));
}

void GadgetCosetSampler::Sample(std::span<const int64_t> values, Rng& rng, IntegerVector& out) const {
  const internal::NearestRounding nearest;
  impl_->Sample(StableInput(values, out.data()).values(), rng, out);
}

IntegerVector GadgetCosetSampler::Sample(int64_t value, Rng& rng) const {
  IntegerVector out;
  Sample({&value, 1}, rng, out);
  return out;
}

int64_t GadgetCosetSampler::q() const { return impl_->gadget.q; }
int64_t GadgetCosetSampler::base() const { return impl_->gadget.base; }
size_t GadgetCosetSampler::digits() const { return impl_->gadget.digits; }
const Width& GadgetCosetSampler::width() const { return impl_->width; }
const GadgetOptions& GadgetCosetSampler::options() const { return impl_->options; }
Guarantee GadgetCosetSampler::guarantee() const { return impl_->guarantee(); }
size_t GadgetCosetSampler::table_bytes() const { return impl_->table_bytes(); }

}  // namespace offcenter
