// A gadget preimage in integers of any size, with FLINT's products.
#include <algorithm>

#include "offcenter/peikert/gadget/plan.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {
namespace {

using Secrets = WipedNumbers<Integer>;

void Add(std::span<Integer> sum, int sign, std::span<const Integer> terms) {
  for (size_t m = 0; m < terms.size(); ++m) sign > 0 ? sum[m] += terms[m] : sum[m] -= terms[m];
}

// A 1×1 matrix stands for that multiple of I.
void MultiplyInPlace(const PolyMatrix& square, std::span<Integer> v) {
  const size_t piece = square.rows() * square.degree();
  for (size_t first = 0; first < v.size(); first += piece) {
    Secrets product(square.Times(v.subspan(first, piece)));
    std::swap_ranges(product.begin(), product.end(), &v[first]);
  }
}

}  // namespace

void ExactPreimage(const PreimagePlan& plan, const PreimageRequest& request, bool by_arb_alone,
                   IntegerVector& out) {
  const GadgetKey& key = plan.key;
  const Gadget& gadget = key.gadget();
  const size_t degree = key.degree();
  const size_t count = key.rank() * degree;
  const auto place = [&](size_t c, size_t digit) {
    return gadget.Column(key.rank(), c / degree, digit) * degree + c % degree;
  };

  Secrets x(key.preimage_size(*request.variant));
  const std::span<Integer> top = std::span(x).first(key.top_columns() * degree);
  const std::span<Integer> bottom = std::span(x).subspan(top.size(), gadget.kept() * count);
  Rng rng(*request.perturbation_key);
  plan.bottom_perturbation.SampleInteger(rng, bottom);
  const Secrets pull(key.r().Times(bottom));
  const IntegerVector center(pull);
  TopSampler::Workspace workspace;
  plan.top_perturbation.Draw({&center, 1}, {&request, 1}, {&out, 1}, workspace);
  out.CopyToIntegers(top);

  Secrets all(std::vector<Integer>(request.target.begin(), request.target.end()));
  Secrets difference(out.ToIntegers());
  Add(difference, -1, pull);
  Add(all, -1, Secrets(key.a_bar().Times(difference)));
  if (const auto& extension = request.variant->extension) {
    const std::span<Integer> further = std::span(x).subspan(key.columns() * degree);
    Rng stream = request.ExtensionStream();
    plan.extension.SampleInteger(stream, further);
    Add(all, -1, Secrets(extension->matrix().Times(further)));
  }

  Rng stream = request.DigitStream();
  Secrets z(bottom.size());
  Secrets low(count);
  for (size_t index = 0; index < gadget.blocks().size(); ++index) {
    const Gadget::Block& block = gadget.blocks()[index];
    const std::span<Integer> v = PieceOf(std::span(all), index, key.moduli());
    if (const auto& tag = request.variant->tag)
      MultiplyInPlace(PieceOf(tag->inverse(), index, key.moduli()), v);
    Integer power = 1;
    for (size_t i = 0; i < block.digits; ++i, power *= block.base) {
      for (size_t c = 0; i >= gadget.drop() && c < count; ++c)
        v[c] -= power * bottom[place(c, block.first + i)];
    }
    SecretArray<int64_t> residues(count);
    IntegerVector(v).Residues(block.q, residues);
    Secrets digits(ExactDigits(plan.steps[index], residues, stream, by_arb_alone));
    for (size_t e = digits.size(); e-- > 0;) {
      const size_t digit = block.first + e / count;
      if (digit >= gadget.drop()) {
        z[place(e % count, digit)].swap(digits[e]);
      } else {
        (low[e % count] *= block.base) += digits[e];
      }
    }
  }
  if (gadget.drop() > 0) {
    MultiplyInPlace(plan.top_perturbation.TagOf(*request.variant)->Padded(key.rank(), key.rank()), low);
    Add(top, 1, low);
  }
  Add(top, 1, Secrets(key.r().Times(z)));
  Add(bottom, 1, z);
  out.Assign(x);
}

}  // namespace offcenter::internal
