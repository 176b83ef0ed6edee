#include "offcenter/peikert/gadget/request.h"

#include <algorithm>

#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/batch_hasher.h"

namespace offcenter::internal {
namespace {

// As Modulus::Hash, for `size` residues in each lane.
void HashInLanes(const Modulus& modulus, const int64_t* first, size_t stride, size_t size, size_t count,
                 BatchHasher& hasher) {
  if (!modulus.HashesHalves()) {
    hasher.Each(first, stride * sizeof(int64_t), size * sizeof(int64_t));
    return;
  }
  constexpr size_t kRun = 512;
  uint32_t halves[BatchHasher::kMaxCount][kRun];
  for (size_t done = 0; done < size; done += kRun) {
    const size_t run = std::min(kRun, size - done);
    for (size_t i = 0; i < count; ++i) std::copy_n(first + i * stride + done, run, halves[i]);
    hasher.Each(halves, sizeof halves[0], run * sizeof(uint32_t));
  }
}

}  // namespace

void HashRequests(const Digest& parameters, const Moduli& moduli, std::span<const int64_t> targets,
                  std::span<const GadgetVariant> variants, std::span<Digest> out) {
  const size_t size = targets.size() / out.size();
  const size_t piece = size / moduli.size();
  for (size_t first = 0, count = 0; first < out.size(); first += count) {
    count = variants.size() == 1 ? std::min(BatchHasher::kMaxCount, out.size() - first) : 1;
    const GadgetVariant& variant = variants[variants.size() == 1 ? 0 : first];
    if (count == 1) {
      Hasher hasher;
      HashResidues(moduli, targets.subspan(first * size, size), hasher.Bytes(parameters));
      HashVariant(variant, hasher);
      out[first] = hasher.Finish();
      continue;
    }
    BatchHasher hasher(count);
    hasher.Bytes(parameters);
    for (size_t i = 0; i < moduli.size(); ++i)
      HashInLanes(moduli.arithmetic()[i], &targets[first * size + i * piece], size, piece, count, hasher);
    HashVariant(variant, hasher);
    hasher.Finish();
    for (size_t i = 0; i < count; ++i) std::ranges::copy(hasher.digest(i), out[first + i].begin());
  }
}

}  // namespace offcenter::internal
