#include "offcenter/peikert/gadget/short_tag.h"

#include <algorithm>
#include <cmath>

#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/ring/gadget_product.h"
#include "offcenter/ring/unfolded.h"

namespace offcenter::internal {

ShortTag::ShortTag(const GadgetMatrix& key, const ModularRing& ring, const std::optional<GadgetTag>& tag)
    : ring_(ring), lift_(tag ? tag->matrix() : One(ring.degree())) {
  const Modulus modulus(ring.q());
  for (int64_t& c : lift_.coefficients()) c = modulus.Centered(c);
  if (IsBelow(TagSquare(key))) return;
  throw OutOfRange(
      "under dropped digits a tag must be short, and this one's greatest singular value is above "
      "the key's tag bound of " +
      key.terms().tag_bound.ToDecimal());
}

// s₁ is at least the greatest coefficient, and at most the sum of all their sizes.
bool ShortTag::IsBelow(const mpq_class& square) {
  uint64_t largest = 0;
  uint64_t sum = 0;  // which fits, if the largest is short
  for (const int64_t c : lift_.coefficients()) {
    largest = std::max<uint64_t>(largest, std::abs(c));
    sum += std::abs(c);
  }
  if (Integer(largest) * largest > square) return false;
  if (lift_.rows() == 1 && !IsDense(1, 1, ring_.degree())) FindSquares();
  if (Integer(sum) * sum < square) return true;
  if (!squares_.values.empty()) {
    if (mpq_class(squares_.greatest) + squares_.error < square) return true;
    if (mpq_class(squares_.greatest) - squares_.error > square) return false;
  }
  const TrapdoorGram gram(lift_, ring_);
  return SingularValues(gram).AreBelow(square);
}

// A slot within e of one of the size s has a square within e·(2s + e). Forming that costs 3u of it.
void ShortTag::FindSquares() {
  const Transforms& transforms = *ring_.transforms();
  const SlotLayout& layout = transforms.layout();
  FastVector slots;
  transforms.At(kPlain).Forward(transforms.Measure(lift_.words(0, 0)), slots);
  auto& [values, greatest, error] = squares_;
  values.resize(layout.n());
  for (size_t place = 0; place < layout.n(); ++place) {
    const double* parts = &slots.blocks[layout.Offset(place, 1)];
    values[place] = parts[0] * parts[0] + parts[layout.lanes()] * parts[layout.lanes()];
    greatest = std::max(greatest, values[place]);
  }
  const double e = std::get<PlainBounds>(slots.bounds).error;
  error = (e * (2 * std::sqrt(greatest) + e) + 3 * kUnitRoundoff * greatest) * kBoundSlack;
}

PolyMatrix ShortTag::Padded(size_t rank, size_t rows) const {
  PolyMatrix padded(rows, rank, ring_.degree());
  if (lift_.rows() > 1) std::ranges::copy(lift_.coefficients(), padded.coefficients().begin());
  for (size_t i = 0; lift_.rows() == 1 && i < rank; ++i)
    std::ranges::copy(lift_.coefficients(), padded.at(i, i).begin());
  return padded;
}

void ShortTag::Times(const IntegerVector& low, IntegerVector& out, std::vector<IntegerVector>& parts,
                     Product::Workspace& workspace) const {
  const Product& product = product_.Get([&] {
    return Product({std::shared_ptr<void>(), &lift_}, TransformsFor(lift_, ring_));
  });
  const size_t size = lift_.rows() * ring_.degree();
  parts.resize(low.size() / size);
  size_t width = 1;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Product::Job job = {{&low.data()[i * size * low.words()], low.words()}, &parts[i]};
    product.MultiplyEach({&job, 1}, 0, workspace);
    width = std::max(width, parts[i].words());
  }
  uint64_t* words = out.Reset(low.size(), width).data();
  for (size_t i = 0; i < parts.size(); ++i)
    CopyWords(WordsOf(parts[i]), size, {words + i * size * width, width});
}

}  // namespace offcenter::internal
