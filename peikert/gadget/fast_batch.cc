// Gadget preimages in batches, in integers of any number of words.
#include <algorithm>
#include <array>

#include "offcenter/peikert/gadget/fast_preimage.h"
#include "offcenter/ring/gadget_product.h"

namespace offcenter::internal {
namespace {

// Returns the place after the sum.
MutableWords WriteSum(const IntegerVector& a, const IntegerVector& b, MutableWords out) {
  CopyWords(WordsOf(a), a.size(), out);
  AddWords(WordsOf(b), b.size(), out);
  return {out.data + a.size() * out.width, out.width};
}

}  // namespace

size_t FastPreimage::batch_size() const {
  return trapdoor_.is_dense() ? std::min(Product::kBatch, plan_.top_perturbation.batch_size()) : 1;
}

// Into the workspace's pulls.
void FastPreimage::MultiplyEach(std::span<const IntegerVector> vectors, Workspace& workspace) const {
  std::array<Product::Job, Product::kBatch> jobs;
  for (size_t i = 0; i < vectors.size(); ++i) jobs[i] = {WordsOf(vectors[i]), &workspace.pulls[i]};
  trapdoor_.MultiplyEach(std::span(jobs).first(vectors.size()), 0, workspace.trapdoor);
}

// Leaves p₁ in `drawn`, p₂ in `bottoms`, and Ā·(p₁ - R·p₂) in `outers`.
void FastPreimage::PerturbEach(std::span<const PreimageRequest> requests, Workspace& workspace) const {
  const size_t count = requests.size();
  const size_t top = key_.top_columns() * key_.degree();
  for (size_t i = 0; i < count; ++i) {
    Rng rng(*requests[i].perturbation_key);
    plan_.bottom_perturbation.Sample(rng, key_.columns() * key_.degree() - top, workspace.bottoms[i]);
  }
  MultiplyEach(std::span(workspace.bottoms).first(count), workspace);
  plan_.top_perturbation.Draw(std::span(workspace.pulls).first(count), requests, workspace.drawn,
                              workspace.top);
  long bits = 0;
  for (size_t i = 0; i < count; ++i)
    bits = std::max({bits, MagnitudeBits(workspace.drawn[i]), MagnitudeBits(workspace.pulls[i])});
  const size_t width = (bits + 1) / 64 + 1;
  workspace.differences.resize(count * top * width);
  for (size_t i = 0; i < count; ++i) {
    const MutableWords difference = {&workspace.differences[i * top * width], width};
    CopyWords(WordsOf(workspace.drawn[i]), top, difference);
    SubtractWords(WordsOf(workspace.pulls[i]), top, difference);
  }
  workspace.outers.resize(count * key_.target_size());
  outer_.Apply({workspace.differences.data(), width}, workspace.outers, workspace.modular);
}

void FastPreimage::DrawEach(std::span<const PreimageRequest> requests, std::span<IntegerVector> out,
                            Workspace& workspace) const {
  const size_t count = requests.size();
  const size_t degree = key_.degree();
  const size_t size = key_.target_size();
  const size_t own_size = key_.columns() * degree;
  for (auto* vectors :
       {&workspace.drawn, &workspace.bottoms, &workspace.pulls, &workspace.shifts, &workspace.z})
    vectors->resize(std::max(vectors->size(), count));
  PerturbEach(requests, workspace);

  workspace.shares.inner.resize(size);
  for (size_t i = 0; i < count; ++i) {
    // The extension's part waits in `out`.
    const size_t further = key_.preimage_size(*requests[i].variant) - own_size;
    out[i].Reset(0, 1);
    if (further > 0) {
      Rng rng = requests[i].ExtensionStream();
      plan_.extension.Sample(rng, further, out[i]);
    }
    GadgetTimes(key_.gadget(), degree, WordsOf(workspace.bottoms[i]), workspace.shares.inner);
    const std::span<const int64_t> v =
        Syndrome(requests[i], std::span(workspace.outers).subspan(i * size, size), workspace.shares.inner,
                 WordsOf(out[i]), workspace);
    int64_t* z = workspace.z[i].ResetInt64(workspace.bottoms[i].size()).data();
    DrawDigits(requests[i], v, workspace.shifts[i], workspace, [&](size_t column, const double* digits) {
      for (size_t m = 0; m < degree; ++m) z[column * degree + m] = dense::NearestInteger(digits[m]);
    });
  }
  MultiplyEach(std::span(workspace.z).first(count), workspace);

  for (size_t i = 0; i < count; ++i) {
    const IntegerVector& further = workspace.further = out[i];
    const IntegerVector& shift = workspace.shifts[i];
    // The digits have fewer than 51 bits.
    const long bits =
        std::max({MagnitudeBits(workspace.drawn[i]), MagnitudeBits(workspace.pulls[i]),
                  MagnitudeBits(workspace.bottoms[i]), MagnitudeBits(further), MagnitudeBits(shift), 51L});
    const size_t width = (bits + (shift.size() > 0 ? 2 : 1)) / 64 + 1;
    const MutableWords start = {out[i].Reset(own_size + further.size(), width).data(), width};
    MutableWords next = WriteSum(workspace.drawn[i], workspace.pulls[i], start);
    AddWords(WordsOf(shift), shift.size(), start);
    next = WriteSum(workspace.bottoms[i], workspace.z[i], next);
    CopyWords(WordsOf(further), further.size(), next);
  }
}

}  // namespace offcenter::internal
