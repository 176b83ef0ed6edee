#include "offcenter/peikert/gadget/preimage.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

#include "offcenter/peikert/pool.h"
#include "offcenter/sampler/core/parallel.h"
#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/peikert/gadget/routes/exact_route.h"
#include "offcenter/peikert/gadget/routes/fast_route.h"

namespace offcenter {
namespace {

using internal::FastPreimage;
using internal::NearestRounding;
using internal::PreimageRequest;
using internal::SecretArray;
using std::to_string;

Digest HashParameters(const GadgetKey& key, const GadgetWidths& widths, const GadgetOptions& options) {
  internal::Hasher hasher;
  hasher.Text("gadget").Bytes(key.ComputeDigest());
  for (const Width* width : {&widths.top, &widths.bottom})
    hasher.Text(width->is_s() ? "s" : "sigma").Text(width->value().ToString());
  return hasher.Word(options.security).Text(internal::GadgetSmoothing(options).ToString()).Finish();
}

std::span<int64_t> Words(IntegerVector& out, size_t size) {
  return {reinterpret_cast<int64_t*>(out.Reset(size, 1).data()), size};
}

// The fast route's first half.
struct Ahead {
  SecretArray<int64_t> p;
  FastPreimage::Shares shares;
};

}  // namespace

struct GadgetPerturbation::State {
  Digest parameters;
  uint64_t fork_count;
  Key key;
  std::optional<Ahead> ahead;
};

GadgetPerturbation::GadgetPerturbation(std::unique_ptr<State> state) : state_(std::move(state)) {}
GadgetPerturbation::GadgetPerturbation(GadgetPerturbation&&) noexcept = default;
GadgetPerturbation& GadgetPerturbation::operator=(GadgetPerturbation&&) noexcept = default;
GadgetPerturbation::~GadgetPerturbation() = default;

class GadgetPreimageSampler::Impl {
 public:
  // Where a preimage's key comes from. With a perturbation, `key` is that one's.
  struct Origin {
    const Key& key;
    std::string_view purpose;
    uint64_t index;
    const std::optional<Ahead>* perturbation = nullptr;
  };

  Impl(const GadgetKey& key, GadgetWidths given_widths, GadgetOptions given_options)
      : widths(std::move(given_widths)),
        options(std::move(given_options)),
        plan(key, widths.top, widths.bottom, options),
        digest(HashParameters(key, widths, options)) {
    if (!options.slow_route && FastPreimage::Serves(plan.widths)) fast.emplace(plan);
  }

  void Check(std::span<const int64_t> targets, size_t count, std::span<const GadgetVariant> variants,
             int threads) const {
    const GadgetPublicKey& key = plan.key.public_key();
    internal::RequireThreads(threads);
    if (targets.size() != count * key.target_size()) {
      internal::RequireCoefficients(count == 1 ? "a target" : "a batch of " + to_string(count) + " targets",
                                    targets.size(), count * key.target_size());
    }
    if (variants.size() > 1 && variants.size() != count) {
      throw InvalidArgument("expected one variant, or one for each of the " + to_string(count) +
                            " targets, got " + to_string(variants.size()));
    }
    for (const GadgetVariant& variant : variants) key.preimage_size(variant);
  }

  // `origin_of(i)` is that of preimage i.
  template <typename OriginOf>
  void DrawAll(std::span<const int64_t> targets, std::span<IntegerVector> out,
               std::span<const GadgetVariant> variants, int threads, const OriginOf& origin_of) const {
    const size_t size = plan.key.public_key().target_size();
    const GadgetVariant none;
    const auto draw = [&](size_t i) {
      Draw(targets.subspan(i * size, size), variants.empty() ? none : variants[i % variants.size()],
           origin_of(i), out[i]);
    };
    if (out.size() == 1) return draw(0);
    internal::ParallelFor(out.size(), threads, std::cref(draw));
  }

  void Draw(std::span<const int64_t> target, const GadgetVariant& variant, const Origin& origin,
            IntegerVector& out) const {
    const NearestRounding nearest;
    const auto loan = BorrowWorkspace();
    Workspace& workspace = *loan;
    const internal::Modulus modulus(plan.gadget.q);
    std::ranges::transform(target, workspace.target.begin(),
                           [&](int64_t c) { return c >= 0 && c < modulus.q() ? c : modulus.Reduce(c); });
    const Key key = KeyFor(workspace.target, variant, origin);
    const PreimageRequest request = {workspace.target, variant, origin.perturbation ? origin.key : key, key};
    if (fast && DrawFast(request, origin.perturbation, workspace.fast, out)) return;
    ++slow_preimages;
    out.Assign(ExactPreimage(plan, request, options.slow_route));
  }

  std::optional<Ahead> DrawAhead(const Key& key) const {
    if (!fast) return std::nullopt;
    const NearestRounding nearest;
    Ahead ahead = {SecretArray<int64_t>(plan.key.public_key().preimage_size()), {}};
    if (!fast->Perturb(key, ahead.p, ahead.shares, (*BorrowWorkspace()).fast)) return std::nullopt;
    return ahead;
  }

  const GadgetWidths widths;
  const GadgetOptions options;
  const internal::PreimagePlan plan;
  const Digest digest;
  std::optional<FastPreimage> fast;
  mutable std::atomic<uint64_t> slow_preimages = 0;

 private:
  struct Workspace {
    std::vector<int64_t> target;
    FastPreimage::Workspace fast;
  };

  internal::Pool<Workspace>::Loan BorrowWorkspace() const {
    const GadgetPublicKey& key = plan.key.public_key();
    return workspaces_.Borrow([&] {
      return Workspace{std::vector<int64_t>(key.target_size()), FastPreimage::Workspace(key)};
    });
  }

  // The same randomness must never serve two targets or two matrices, so all go into the key.
  Key KeyFor(std::span<const int64_t> target, const GadgetVariant& variant, const Origin& origin) const {
    internal::Hasher hasher;
    internal::Modulus(plan.gadget.q).Hash(target, hasher.Bytes(digest));
    if (variant.tag && !variant.tag->is_one()) hasher.Text("tag").Bytes(variant.tag->digest());
    if (variant.extension) hasher.Text("extension").Bytes(variant.extension->digest());
    return origin.key.Derive(origin.purpose, hasher.Finish(), origin.index);
  }

  bool DrawFast(const PreimageRequest& request, const std::optional<Ahead>* perturbation,
                FastPreimage::Workspace& workspace, IntegerVector& out) const {
    const GadgetPublicKey& key = plan.key.public_key();
    const std::span<int64_t> x = Words(out, key.preimage_size(request.variant));
    if (perturbation == nullptr) {
      return fast->Perturb(request.perturbation_key, x.first(key.preimage_size()), workspace.shares,
                           workspace) &&
             fast->Complete(request, workspace.shares, x, workspace);
    }
    if (!*perturbation) return false;
    std::ranges::copy((*perturbation)->p, x.begin());
    return fast->Complete(request, (*perturbation)->shares, x, workspace);
  }

  mutable internal::Pool<Workspace> workspaces_;
};

GadgetPreimageSampler::GadgetPreimageSampler(const GadgetKey& key, const GadgetWidths& widths,
                                             const GadgetOptions& options) {
  const NearestRounding nearest;
  impl_ = std::make_shared<const Impl>(key, widths, options);
}

Rational GadgetPreimageSampler::LeastSigma(const GadgetKey& key, const GadgetOptions& options,
                                           const std::optional<Width>& bottom) {
  const NearestRounding nearest;
  return internal::WidthRules(key.public_key(), options).Least(key, bottom);
}

Rational GadgetPreimageSampler::PublishedSigma(const GadgetPublicKey& key, const GadgetOptions& options,
                                               const std::optional<Width>& bottom) {
  const std::optional<int64_t> bound = key.singular_bound();
  if (!bound) throw InvalidArgument("this key has no singular_bound, so no width is published for it");
  return internal::WidthRules(key, options).Least(*bound, bottom);
}

void GadgetPreimageSampler::Sample(std::span<const int64_t> target, Rng& rng, IntegerVector& out,
                                   const GadgetVariant& variant) const {
  SampleEach(target, rng, {&out, 1}, {&variant, 1});
}

void GadgetPreimageSampler::SampleDerandomized(std::span<const int64_t> target, const Key& seed,
                                               IntegerVector& out, const GadgetVariant& variant) const {
  SampleEachDerandomized(target, seed, {&out, 1}, {&variant, 1});
}

void GadgetPreimageSampler::SampleEach(std::span<const int64_t> targets, Rng& rng,
                                       std::span<IntegerVector> out, std::span<const GadgetVariant> variants,
                                       int threads) const {
  impl_->Check(targets, out.size(), variants, threads);
  const Key& key = rng.key();
  const uint64_t first = rng.TakeVectors(out.size());
  impl_->DrawAll(targets, out, variants, threads, [&](size_t i) {
    return Impl::Origin{key, "vector", first + i};
  });
}

void GadgetPreimageSampler::SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed,
                                                   std::span<IntegerVector> out,
                                                   std::span<const GadgetVariant> variants,
                                                   int threads) const {
  impl_->Check(targets, out.size(), variants, threads);
  impl_->DrawAll(targets, out, variants, threads, [&](size_t) {
    return Impl::Origin{seed, "derandomized", 0};
  });
}

GadgetPerturbation GadgetPreimageSampler::Perturb(Rng& rng) const {
  const Key& source_key = rng.key();
  const Key key = source_key.Derive("perturbation", impl_->digest, rng.TakePerturbation());
  return GadgetPerturbation(std::make_unique<GadgetPerturbation::State>(
      GadgetPerturbation::State{impl_->digest, internal::WatchForks(), key, impl_->DrawAhead(key)}));
}

void GadgetPreimageSampler::Complete(std::span<const int64_t> target, GadgetPerturbation perturbation,
                                     IntegerVector& out, const GadgetVariant& variant) const {
  const std::unique_ptr<GadgetPerturbation::State> state = std::move(perturbation.state_);
  if (!state) throw InvalidArgument("this perturbation was already used; draw a new one for each target");
  if (state->parameters != impl_->digest)
    throw InvalidArgument("this perturbation belongs to another sampler");
  if (state->fork_count != internal::fork_count)
    throw InvalidArgument("this perturbation was drawn before a fork, and only the parent may use it");
  impl_->Check(target, 1, {&variant, 1}, 1);
  impl_->Draw(target, variant, {state->key, "digits", 0, &state->ahead}, out);
}

double GadgetPreimageSampler::expected_norm(const GadgetVariant& variant) const {
  const size_t top = public_key().top_columns() * public_key().degree();
  return std::hypot(
      std::sqrt(top) * widths().top.ApproximateSigma(),
      std::sqrt(public_key().preimage_size(variant) - top) * widths().bottom.ApproximateSigma());
}

// Each of under 2^28 coordinates is subgaussian, up to a factor 2, and 20σ has a chance below 2^-286.
bool GadgetPreimageSampler::FitsInt64() const {
  return 20 * std::max(widths().top.ApproximateSigma(), widths().bottom.ApproximateSigma()) < 0x1p63;
}

const GadgetKey& GadgetPreimageSampler::key() const { return impl_->plan.key; }
const GadgetWidths& GadgetPreimageSampler::widths() const { return impl_->widths; }
const GadgetOptions& GadgetPreimageSampler::options() const { return impl_->options; }
double GadgetPreimageSampler::distance_log2() const { return impl_->plan.guarantee.distance_log2; }
double GadgetPreimageSampler::ratio_log2() const { return impl_->plan.guarantee.ratio_log2; }
uint64_t GadgetPreimageSampler::slow_preimages() const { return impl_->slow_preimages; }
const Digest& GadgetPreimageSampler::digest() const { return impl_->digest; }

size_t GadgetPreimageSampler::table_bytes() const {
  const internal::PreimagePlan& plan = impl_->plan;
  return plan.top_perturbation->statistics().table_bytes + plan.bottom_perturbation.table_bytes() +
         plan.extension.table_bytes() + (impl_->fast ? impl_->fast->table_bytes() : 0);
}

}  // namespace offcenter
