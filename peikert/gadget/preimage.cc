#include "offcenter/peikert/gadget/preimage.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

#include "offcenter/peikert/gadget/singular_values.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/core/pool.h"

#include "offcenter/peikert/gadget/fast_preimage.h"

namespace offcenter {
namespace {

using internal::FastPreimage;
using internal::NearestRounding;
using internal::OptionsOf;
using internal::PreimageRequest;
using internal::SecretArray;

Digest HashParameters(const GadgetKey& key, const GadgetWidths& widths, const Width& first,
                      const GadgetOptions& options) {
  internal::Hasher hasher;
  hasher.Text("gadget").Bytes(key.ComputeDigest()).Width(widths.top).Width(widths.bottom);
  if (key.gadget().drop() > 0) hasher.Width(first);
  return hasher.Word(options.security).Text(internal::GadgetSmoothing(options).ToString()).Finish();
}

PreimageParameters ParametersOf(const GadgetWidths& widths, const GadgetOptions& options) {
  PreimageParameters parameters = {widths.top, options.security, options.smoothing};
  if (widths.bottom != widths.top) parameters.bottom_width = widths.bottom;
  parameters.first_width = widths.first;
  return parameters;
}

GadgetWidths FilledWidths(const GadgetKey& key, const PreimageParameters& parameters) {
  internal::RequireGadgetTerms(key.gadget(), {.parameters = parameters});
  if (parameters.width) return internal::WidthsOf(parameters, *parameters.width);
  const Rational published = GadgetPreimageSampler::PublishedSigma(
      key, OptionsOf(parameters), parameters.bottom_width, parameters.first_width);
  return internal::WidthsOf(parameters, Width::Sigma(published));
}

Width FirstWidth(const GadgetKey& key, const GadgetWidths& widths, const GadgetOptions& options) {
  if (key.gadget().drop() == 0) return widths.top;
  return widths.first ? *widths.first : Width::Sigma(internal::WidthRules(key, options).FirstSigma(widths));
}

// The fast route's first half.
struct Ahead : internal::DrawnAhead {
  SecretArray<int64_t> p;
  FastPreimage::Shares shares;
};

class GadgetTrapdoor final : public internal::Trapdoor {
 public:
  GadgetTrapdoor(const GadgetKey& key, GadgetWidths given_widths, GadgetOptions given_options)
      : widths(std::move(given_widths)),
        options(std::move(given_options)),
        plan(key, widths, options),
        first(FirstWidth(key, widths, options)),
        parameters_(ParametersOf(widths, options)),
        digest_(HashParameters(key, widths, first, options)) {
    if (!options.slow_route && FastPreimage::Serves(plan.widths)) fast_.emplace(plan);
  }

  // Each column of R is an LWE secret and its errors.
  TrapdoorShape shape() const override {
    const std::span<const int64_t> r = plan.key.r().coefficients();
    double square = 0;
    for (const int64_t coefficient : r) square += std::pow(coefficient, 2);
    const size_t top = key().top_columns() * degree();
    const size_t rows = key().rank() * degree();
    const std::span<const int64_t> words = moduli().words();
    return {std::accumulate(words.begin(), words.end(), 1.0L, std::multiplies<long double>()), rows,
            key().preimage_size(), top - std::min(top, rows),
            std::sqrt(square / static_cast<double>(r.size()))};
  }
  size_t degree() const override { return key().degree(); }
  size_t target_size() const override { return key().target_size(); }
  const Moduli& moduli() const override { return key().moduli(); }
  size_t preimage_size(const GadgetVariant& variant) const override { return key().preimage_size(variant); }
  void RequireVariant(const GadgetVariant& variant) const override {
    preimage_size(variant);
    if (key().gadget().drop() == 0) return;
    const NearestRounding nearest;
    plan.top_perturbation.TagOf(variant);
  }
  double expected_norm(const GadgetVariant& variant) const override {
    const size_t top = key().top_columns() * degree();
    const size_t wide = key().gadget().drop() > 0 ? target_size() : 0;
    return std::hypot(std::hypot(std::sqrt(wide) * first.ApproximateSigma(),
                                 std::sqrt(top - wide) * widths.top.ApproximateSigma()),
                      std::sqrt(preimage_size(variant) - top) * widths.bottom.ApproximateSigma());
  }
  std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant) const override {
    return key().Target(message, variant);
  }

  const PreimageParameters& parameters() const override { return parameters_; }
  PreimageParameters KeyParameters() const override {
    return ParametersOf(FilledWidths(plan.key, key().parameters()), OptionsOf(key().parameters()));
  }
  Digest SecretDigest() const override { return plan.key.ComputeDigest(); }
  const Digest& digest() const override { return digest_; }

  void Draw(std::span<const int64_t> targets, std::span<const GadgetVariant> variants,
            const internal::DrawKeys& keys, std::span<IntegerVector> out) const override {
    const auto loan = BorrowWorkspace();
    Workspace& workspace = *loan;
    workspace.targets.resize(targets.size());
    const auto target = [&](size_t i) {
      return std::span(workspace.targets).subspan(i * target_size(), target_size());
    };
    const size_t count = out.size();
    for (size_t i = 0; i < count; ++i)
      internal::ReduceResidues(moduli(), targets.subspan(i * target_size(), target_size()), target(i));
    std::array<Digest, internal::Product::kBatch> digests;
    internal::HashRequests(digest_, moduli(), workspace.targets, variants, std::span(digests).first(count));
    std::array<std::optional<Key>, internal::Product::kBatch> own;
    keys.ForEach(digests.data(), sizeof(Digest), std::span(own).first(count));

    const internal::PerturbationState* perturbation = keys.perturbation();
    std::array<PreimageRequest, internal::Product::kBatch> requests;
    for (size_t i = 0; i < count; ++i) {
      const Key* key = &*own[i];
      requests[i] = {target(i), &variants[variants.size() == 1 ? 0 : i],
                     perturbation != nullptr ? &perturbation->key : key, key};
    }
    if (!fast_) {
      ++slow_preimages;
      return ExactPreimage(plan, requests[0], options.slow_route, out[0]);
    }
    if (!fast_->streams()) return fast_->DrawEach(std::span(requests).first(count), out, workspace.fast);
    for (size_t i = 0; i < count; ++i) {
      if (!Stream(requests[i], perturbation, workspace.fast, out[i]))
        fast_->DrawEach({&requests[i], 1}, {&out[i], 1}, workspace.fast);
    }
  }
  // A stream's batch shares only the hashing, which is not worth the memory of the largest targets.
  size_t batch_size() const override {
    if (!fast_) return 1;
    return fast_->streams() && target_size() <= 1 << 18 ? internal::BatchHasher::kMaxCount
                                                        : fast_->batch_size();
  }

  Perturbation Perturb(Rng& rng) const override {
    return internal::Perturb(rng, digest_, [&](const Key& own) -> std::unique_ptr<Ahead> {
      if (!fast_ || !fast_->streams()) return nullptr;
      auto ahead = std::make_unique<Ahead>();
      ahead->p.resize(key().preimage_size());
      const GadgetVariant plain;
      if (!fast_->Perturb({{}, &plain, &own, nullptr}, ahead->p, ahead->shares, (*BorrowWorkspace()).fast))
        return nullptr;
      return ahead;
    });
  }

  Guarantee guarantee() const override { return plan.guarantee; }
  // Each of under 2^28 coordinates is subgaussian, up to a factor 2, and 20σ has a chance below 2^-286.
  bool FitsInt64() const override {
    return 20 * std::max({first.ApproximateSigma(), widths.top.ApproximateSigma(),
                          widths.bottom.ApproximateSigma()}) <
           0x1p63;
  }
  size_t table_bytes() const override {
    return plan.top_perturbation.table_bytes() + plan.bottom_perturbation.table_bytes() +
           plan.extension.table_bytes() + (fast_ ? fast_->table_bytes() : 0);
  }

  const GadgetWidths widths;
  const GadgetOptions options;
  const internal::PreimagePlan plan;
  const Width first;
  mutable std::atomic<uint64_t> slow_preimages = 0;

 private:
  struct Workspace {
    std::vector<int64_t> targets;
    FastPreimage::Workspace fast;
  };

  const GadgetKey& key() const { return plan.key; }

  internal::Pool<Workspace>::Loan BorrowWorkspace() const {
    return workspaces_.Borrow([&] { return Workspace{{}, FastPreimage::Workspace(key())}; });
  }

  bool Stream(const PreimageRequest& request, const internal::PerturbationState* perturbation,
              FastPreimage::Workspace& workspace, IntegerVector& out) const {
    const std::span<int64_t> x = out.ResetInt64(preimage_size(*request.variant));
    // Under dropped digits, what was drawn ahead is for the tag 1.
    if (perturbation == nullptr || (key().gadget().drop() > 0 && internal::HasTag(*request.variant))) {
      return fast_->Perturb(request, x.first(key().preimage_size()), workspace.shares, workspace) &&
             fast_->Complete(request, workspace.shares, x, workspace);
    }
    const auto* ahead = static_cast<const Ahead*>(perturbation->ahead.get());
    if (ahead == nullptr) return false;
    std::ranges::copy(ahead->p, x.begin());
    return fast_->Complete(request, ahead->shares, x, workspace);
  }

  const PreimageParameters parameters_;
  const Digest digest_;
  std::optional<FastPreimage> fast_;
  mutable internal::Pool<Workspace> workspaces_;
};

std::shared_ptr<const GadgetTrapdoor> Build(const GadgetKey& key, const GadgetWidths& widths,
                                            const GadgetOptions& options) {
  const NearestRounding nearest;
  return std::make_shared<const GadgetTrapdoor>(key, widths, options);
}

const GadgetTrapdoor& Inside(const internal::Trapdoor& trapdoor) {
  return static_cast<const GadgetTrapdoor&>(trapdoor);
}

}  // namespace

GadgetPreimageSampler::GadgetPreimageSampler(const GadgetKey& key)
    : GadgetPreimageSampler(With(key, key.parameters())) {}

GadgetPreimageSampler::GadgetPreimageSampler(const GadgetKey& key, const GadgetWidths& widths,
                                             const GadgetOptions& options)
    : TrapdoorSampler(Build(key, widths, options)) {}

GadgetPreimageSampler GadgetPreimageSampler::With(const GadgetKey& key,
                                                  const PreimageParameters& parameters) {
  return {key, FilledWidths(key, parameters), OptionsOf(parameters)};
}

Rational GadgetPreimageSampler::LeastSigma(const GadgetKey& key, const GadgetOptions& options,
                                           const std::optional<Width>& bottom,
                                           const std::optional<Width>& first) {
  const NearestRounding nearest;
  return internal::WidthRules(key, options).Least(key, {bottom, first});
}

Rational GadgetPreimageSampler::PublishedSigma(const GadgetMatrix& key, const GadgetOptions& options,
                                               const std::optional<Width>& bottom,
                                               const std::optional<Width>& first) {
  const std::optional<int64_t> bound = key.singular_bound();
  if (!bound)
    throw InvalidArgument("this key has no singular_bound, so its width follows only from the secret key");
  return internal::WidthRules(key, options).Least(Integer(*bound), {bottom, first});
}

Rational GadgetPreimageSampler::PublishedSigma(const GadgetKey& key, const GadgetOptions& options,
                                               const std::optional<Width>& bottom,
                                               const std::optional<Width>& first) {
  if (key.singular_bound())
    return PublishedSigma(static_cast<const GadgetMatrix&>(key), options, bottom, first);
  const NearestRounding nearest;
  const internal::SingularValues values(key.gram());
  // The estimate only saves steps.
  Integer bound = 1;
  for (const double square = values.EstimateLargest(); 2 * bound * bound < square;) bound *= 2;
  while (!IsWithin(values, bound)) bound *= 2;
  return internal::WidthRules(key, options).Least(bound, {bottom, first});
}

const GadgetKey& GadgetPreimageSampler::key() const { return Inside(trapdoor()).plan.key; }
const GadgetWidths& GadgetPreimageSampler::widths() const { return Inside(trapdoor()).widths; }
const Width& GadgetPreimageSampler::first_width() const { return Inside(trapdoor()).first; }
const GadgetOptions& GadgetPreimageSampler::options() const { return Inside(trapdoor()).options; }
uint64_t GadgetPreimageSampler::slow_preimages() const { return Inside(trapdoor()).slow_preimages; }

}  // namespace offcenter
