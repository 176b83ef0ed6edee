#include "offcenter/peikert/methods/constant_time/secret_method.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "offcenter/peikert/methods/constant_time/fixed_matrix.h"
#include "offcenter/peikert/methods/constant_time/flush_subnormals.h"
#include "offcenter/peikert/methods/constant_time/secret_center.h"
#include "offcenter/sampler/core/batch_hasher.h"

namespace offcenter::internal {

void RequireFitProcessor() {
  if (!FlushSubnormals::IsProcessorFit())
    throw InvalidArgument("constant time needs an x86-64 processor with FMA, or a 64-bit Arm");
}

// A secret center is its words, and needs no scratch.
template <typename Use>
auto SecretMethod::WithPoint(const Center& center, const Use& use) const {
  IntegerVector unused;
  if (center.is_secret()) return use(center.ToFixedPoint(FixedMatrix::kFractionBits, unused));
  const auto scratch = scratch_.Borrow([] { return IntegerVector(); });
  return use(center.ToFixedPoint(FixedMatrix::kFractionBits, *scratch));
}

void SecretMethod::RequireCenter(const Center& center) const {
  const auto exceeds = [&](const Center::FixedPoint& point) {
    return ExceedsLimit(center, point, center_bits_);
  };
  if (!WithPoint(center, exceeds)) return;
  throw OutOfRange(std::string(center.is_coset() ? "the coset" : "the center") +
                   " has a coordinate above 2^" + std::to_string(center_bits_) +
                   " in size, the limit that center_bits sets for this constant-time sampler");
}

Digest SecretMethod::DigestOf(const Center& center) const {
  return WithPoint(center, [&](const Center::FixedPoint& point) {
    return ConstantTimeDigest(center, point, dimension_, center_bits_);
  });
}

void SecretMethod::DigestEach(std::span<const Center> centers, Digest* out) const {
  const size_t size = centers[0].zero_from();
  const auto is_alike = [&](const Center& center) {
    return center.is_secret() && center.zero_from() == size;
  };
  if (!std::ranges::all_of(centers, is_alike)) return LatticeMethod::DigestEach(centers, out);
  const auto words_of = [](const Center::FixedPoint& point) { return point.values->data().data(); };
  std::array<const uint64_t*, BatchHasher::kMaxCount> words;
  for (size_t first = 0; first < centers.size(); first += words.size()) {
    const size_t count = std::min(words.size(), centers.size() - first);
    for (size_t i = 0; i < count; ++i) words[i] = WithPoint(centers[first + i], words_of);
    ConstantTimeDigests({words.data(), count}, size, dimension_, center_bits_, out + first);
  }
}

double SecretMethod::fallback_log2() const { return always_falls_back_ ? 0 : std::log2(fallback_); }

void SecretMethod::SetFallback(double chance) {
  fallback_ = chance * 1.0001;
  if (fallback_ > 0x1p-40) throw Error("a constant-time sampler would fall back too often");
}

}  // namespace offcenter::internal
