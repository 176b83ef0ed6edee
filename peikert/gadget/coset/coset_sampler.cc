#include "offcenter/peikert/gadget/coset/coset_sampler.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "offcenter/peikert/gadget/coset/fast_digits.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/peikert/lattice/smoothing.h"

namespace offcenter {
namespace {

using internal::FastDigits;

constexpr size_t kBlock = internal::RoundingBatch::kMaxSize;

mpq_class LeastVariance(const Gadget& gadget, const GadgetOptions& options) {
  return internal::LeastGadgetVariance(gadget.base(), internal::SmoothWidth(gadget.digits(), options));
}

mpq_class CheckedVariance(const Gadget& gadget, const Width& width, const GadgetOptions& options) {
  internal::RequireGadgetWidth(width);
  mpq_class variance = internal::RationalVariance(width);
  if (variance >= LeastVariance(gadget, options)) return variance;
  const auto passes = [&](const Rational& epsilon) {
    return variance >= LeastVariance(gadget, {options.security, epsilon});
  };
  throw OutOfRange(width.Describe() + " is too small for this gadget: the least sigma is " +
                   GadgetCosetSampler::LeastSigma(gadget.moduli(), gadget.base(), options).ToDecimal() +
                   internal::SmoothingRemedy(internal::GadgetSmoothing(options), passes));
}

}  // namespace

class GadgetCosetSampler::Impl {
 public:
  Impl(const Moduli& q, int64_t base, Width given_width, GadgetOptions given_options)
      : gadget(q, base), width(std::move(given_width)), options(std::move(given_options)) {
    const mpq_class variance = CheckedVariance(gadget, width, options);
    const double sigma = width.ApproximateSigma();
    for (const Gadget::Block& block : gadget.blocks()) {
      steps_.push_back(internal::DigitSteps(block, variance));
      if (sigma <= FastDigits::kGreatestSigma && !options.slow_route)
        fast_.emplace_back(block, steps_.back(), sigma);
    }
  }

  void Sample(std::span<const int64_t> values, Rng& rng, IntegerVector& out) const {
    const Moduli& moduli = gadget.moduli();
    const size_t count = values.size() / moduli.size();
    if (count * moduli.size() != values.size()) {
      throw InvalidArgument("values in residue form are as many for each of the " +
                            std::to_string(moduli.size()) + " moduli, got " + std::to_string(values.size()) +
                            " in all");
    }
    if (fast_.empty()) {
      std::vector<Integer> digits;
      for (size_t c = 0; c < count; ++c) {
        for (size_t i = 0; i < moduli.size(); ++i) {
          const int64_t residue = moduli.arithmetic()[i].Reduce(values[i * count + c]);
          std::ranges::move(ExactDigits(steps_[i], {&residue, 1}, rng, options.slow_route),
                            std::back_inserter(digits));
        }
      }
      return out.Assign(digits);
    }
    const size_t k = gadget.digits();
    const auto workspace = workspaces_.Borrow([&] { return Workspace(k); });
    uint64_t* words = out.Reset(count * k, 1).data();
    for (size_t first = 0; first < count; first += kBlock) {
      const size_t size = std::min(kBlock, count - first);
      rng.Fill({reinterpret_cast<uint8_t*>((*workspace).leading.data()), size * k * sizeof(uint32_t)});
      for (size_t i = 0; i < moduli.size(); ++i)
        SampleBlock(i, values.subspan(i * count + first, size), rng, *workspace, words + first * k);
    }
  }

  Guarantee guarantee() const {
    return internal::GuaranteeOf(internal::GadgetSmoothing(options), 1,
                                 std::log2(internal::DigitDrawsDistance(gadget.digits())));
  }

  size_t table_bytes() const {
    size_t bytes = 0;
    for (const FastDigits& digits : fast_) bytes += digits.table_bytes();
    return bytes;
  }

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

  // The stream and the output go value by value, and the vector code step by step. The leading bytes are
  // read.
  void SampleBlock(size_t modulus, std::span<const int64_t> values, const Rng& rng, Workspace& workspace,
                   uint64_t* out) const {
    constexpr size_t kBytes = sizeof(uint32_t);
    const Gadget::Block& block = gadget.blocks()[modulus];
    const FastDigits& fast = fast_[modulus];
    const size_t k = gadget.digits();
    const size_t size = values.size();
    FastDigits::State& state = workspace.state;
    const uint64_t position = rng.position() - (size * k - block.first) * kBytes;
    const std::span<int64_t> residues = std::span(workspace.residues).first(size);
    gadget.moduli().arithmetic()[modulus].Reduce(reinterpret_cast<const uint64_t*>(values.data()), 1,
                                                 residues);
    const auto write = [&](size_t digit, const double* z) {
      for (size_t c = 0; c < size; ++c) out[c * k + block.first + digit] = static_cast<int64_t>(z[c]);
    };
    fast.Start(residues, state);
    for (size_t step = 0; step < block.digits; ++step) {
      for (size_t c = 0; c < size; ++c) state.leading[c] = workspace.leading[c * k + block.first + step];
      const double* z = fast.Step(step, {rng, position + step * kBytes, k * kBytes}, state);
      if (step > 0) write(block.digits - step, z);
    }
    write(0, fast.Finish(state));
  }

  // One for each modulus. The second is empty for the slow route.
  std::vector<std::vector<internal::DigitStep>> steps_;
  std::vector<FastDigits> fast_;
  mutable internal::Pool<Workspace> workspaces_;
};

GadgetCosetSampler::GadgetCosetSampler(const Moduli& q, int64_t base, const Width& width,
                                       const GadgetOptions& options) {
  const internal::NearestRounding nearest;
  impl_ = std::make_shared<const Impl>(q, base, width, options);
}

Rational GadgetCosetSampler::LeastSigma(const Moduli& q, int64_t base, const GadgetOptions& options) {
  return internal::SixDigitNumber(internal::SixDigitIndexOfRoot(LeastVariance(Gadget(q, base), options)));
}

void GadgetCosetSampler::Sample(std::span<const int64_t> values, Rng& rng, IntegerVector& out) const {
  const internal::NearestRounding nearest;
  impl_->Sample(StableInput(values, out.data()).values(), rng, out);
}

IntegerVector GadgetCosetSampler::Sample(int64_t value, Rng& rng) const {
  IntegerVector out;
  Sample(std::vector<int64_t>(moduli().size(), value), rng, out);
  return out;
}

const Moduli& GadgetCosetSampler::moduli() const { return impl_->gadget.moduli(); }
int64_t GadgetCosetSampler::base() const { return impl_->gadget.base(); }
size_t GadgetCosetSampler::digits() const { return impl_->gadget.digits(); }
const Width& GadgetCosetSampler::width() const { return impl_->width; }
const GadgetOptions& GadgetCosetSampler::options() const { return impl_->options; }
Guarantee GadgetCosetSampler::guarantee() const { return impl_->guarantee(); }
size_t GadgetCosetSampler::table_bytes() const { return impl_->table_bytes(); }

}  // namespace offcenter
