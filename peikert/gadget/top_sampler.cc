#include "offcenter/peikert/gadget/top_sampler.h"

#include <algorithm>
#include <array>

#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

constexpr size_t kRecentTags = 16;

// With the first `count` integers last.
void Move(const IntegerVector& values, size_t count, IntegerVector& out) {
  const std::span<const uint64_t> words = values.data();
  std::ranges::rotate_copy(words, words.begin() + static_cast<std::ptrdiff_t>(count * values.words()),
                           out.Reset(values.size(), values.words()).begin());
}

}  // namespace

TopSampler::TopSampler(const GadgetKey& key, PreimageWidths widths, GadgetOptions options)
    : key_(key), widths_(std::move(widths)), options_(std::move(options)), ring_(key.degree(), key.moduli()) {
  if (key.gadget().drop() > 0) one_.reset(new Tagged{{}, {key, ring_, std::nullopt}});
  plain_ = MethodFor(one_ ? &one_->tag : nullptr);
}

std::unique_ptr<const LatticeMethod> TopSampler::MethodFor(const ShortTag* tag) const {
  return MakePerturbAndRound(TopProblem(key_, widths_, options_, tag),
                             {.security = options_.security,
                              .r = Width::Sigma(widths_.r),
                              .extra_radius = options_.slow_route ? 1.0 : 0},
                             Tables(), 4);
}

std::shared_ptr<const TopSampler::Tagged> TopSampler::Find(const GadgetVariant& variant) const {
  if (!one_ || !HasTag(variant)) return one_;
  const Digest& digest = variant.tag.value().digest();
  std::shared_ptr<const Tagged> tagged = recent_.With([&](auto& recent) {
    const auto place = std::ranges::find(recent, digest, &Tagged::digest);
    return place == recent.end() ? nullptr : *place;
  });
  if (tagged) return tagged;
  tagged.reset(new Tagged{digest, {key_, ring_, variant.tag}});
  recent_.With([&](auto& recent) {
    if (recent.size() == kRecentTags) recent.pop_back();
    recent.push_front(tagged);
  });
  return tagged;
}

std::shared_ptr<const ShortTag> TopSampler::TagOf(const GadgetVariant& variant) const {
  const std::shared_ptr<const Tagged> tagged = Find(variant);
  return {tagged, &tagged->tag};
}

void TopSampler::DrawUnder(const Tagged& tagged, std::span<const DrawRequest> requests) const {
  const std::optional<FastMatrix>& corner = tagged.corner.Get([&]() -> std::optional<FastMatrix> {
    if (options_.slow_route || tagged.tag.squares().values.empty()) return std::nullopt;
    const auto make = [&] {
      return TagCorners(key_, widths_, ring_.transforms()->layout(), plain_->perturbation_log2());
    };
    return corners_.Get(make).For(tagged.tag.squares());
  });
  while (corner && !requests.empty() && plain_->TryWithCorner(requests[0], *corner))
    requests = requests.subspan(1);
  if (!requests.empty()) tagged.method.Get([&] { return MethodFor(&tagged.tag); })->Draw(requests);
}

void TopSampler::Draw(std::span<const IntegerVector> pulls, std::span<const PreimageRequest> preimages,
                      std::span<IntegerVector> out, Workspace& workspace) const {
  const size_t count = pulls.size();
  const size_t first_block = key_.rank() * key_.degree();
  std::array<std::optional<Key>, LatticeMethod::kMaxBatch> keys;
  std::array<DrawRequest, LatticeMethod::kMaxBatch> requests;
  workspace.centers.resize(std::max(workspace.centers.size(), count));
  for (size_t i = 0; i < count; ++i) {
    if (one_) Move(pulls[i], first_block, workspace.moved);
    workspace.centers[i].AssignUnkeyed(one_ ? workspace.moved : pulls[i]);
    const Key* own = &keys[i].emplace(preimages[i].perturbation_key->Derive("gadget top", {}, 0));
    requests[i] = {&workspace.centers[i], own, own, nullptr, nullptr, &out[i]};
  }
  for (size_t start = 0, end = 0; start < count; start = end) {
    const std::shared_ptr<const Tagged> tagged = Find(*preimages[start].variant);
    end = start + 1;
    while (end < count && Find(*preimages[end].variant) == tagged) ++end;
    const std::span<const DrawRequest> alike = std::span(requests).subspan(start, end - start);
    tagged == one_ ? plain_->Draw(alike) : DrawUnder(*tagged, alike);
  }
  for (size_t i = 0; one_ && i < count; ++i) {
    Move(out[i], out[i].size() - first_block, workspace.moved);
    std::swap(out[i], workspace.moved);
  }
}

}  // namespace offcenter::internal
