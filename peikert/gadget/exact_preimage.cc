// A gadget preimage in integers of any size, with FLINT's products.
#include <algorithm>

#include "offcenter/peikert/gadget/plan.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {
namespace {

using Secrets = WipedNumbers<Integer>;

void Add(std::span<Integer> sum, int sign, std::span<const Integer> terms) {
  for (size_t m = 0; m < terms.size(); ++m) sign > 0 ? sum[m] += terms[m] : sum[m] -= terms[m];
}

}  // namespace

void ExactPreimage(const PreimagePlan& plan, const PreimageRequest& request, bool by_arb_alone,
                   IntegerVector& out) {
  const GadgetPublicKey& key = plan.key.public_key();
  const size_t degree = key.degree();
  const size_t k = key.digits();
  const size_t count = key.target_size();
  const auto place = [&](size_t c, size_t digit) { return (c / degree * k + digit) * degree + c % degree; };

  Secrets x(key.preimage_size(*request.variant));
  const std::span<Integer> top = std::span(x).first(key.top_columns() * degree);
  const std::span<Integer> bottom = std::span(x).subspan(top.size(), k * count);
  Rng rng(*request.perturbation_key);
  plan.bottom_perturbation.SampleInteger(rng, bottom);
  const Secrets pull(plan.key.r().Times(bottom));
  const Center center = Center::Around(IntegerVector(pull));
  plan.DrawTop({&center, 1}, {&request, 1}, {&out, 1});
  out.CopyToIntegers(top);

  Secrets v(std::vector<Integer>(request.target.begin(), request.target.end()));
  Secrets difference(out.ToIntegers());
  Add(difference, -1, pull);
  Add(v, -1, Secrets(key.a().Times(difference)));
  if (const auto& extension = request.variant->extension) {
    const std::span<Integer> further = std::span(x).subspan(key.columns() * degree);
    Rng stream = request.ExtensionStream();
    plan.extension.SampleInteger(stream, further);
    Add(v, -1, Secrets(extension->matrix().Times(further)));
  }
  if (const auto& tag = request.variant->tag) {
    const size_t piece = tag->inverse().rows() * degree;
    for (size_t first = 0; first < count; first += piece) {
      Secrets product(tag->inverse().Times(std::span(v).subspan(first, piece)));
      std::swap_ranges(product.begin(), product.end(), &v[first]);
    }
  }
  Secrets sums(count);
  for (size_t c = 0; c < count; ++c) {
    for (size_t i = k; i-- > 0;) (sums[c] *= key.base()) += bottom[place(c, i)];
  }
  Add(v, -1, sums);
  SecretArray<int64_t> residues(count);
  IntegerVector(v).Residues(key.q(), residues);

  Rng stream = request.DigitStream();
  Secrets digits(ExactDigits(plan.steps, residues, stream, by_arb_alone));
  Secrets z(digits.size());
  for (size_t e = 0; e < z.size(); ++e) z[place(e % count, e / count)].swap(digits[e]);
  Add(top, 1, Secrets(plan.key.r().Times(z)));
  Add(bottom, 1, z);
  out.Assign(x);
}

}  // namespace offcenter::internal
